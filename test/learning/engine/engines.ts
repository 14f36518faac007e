import '@tensorflow/tfjs-backend-cpu';
import { expect } from 'vitest';
import { eagerEngine } from '../../../src/learning/engine/eager-engine.js';
import { onnxEngine } from '../../../src/learning/engine/onnx-engine.js';
import { loadRuntime, loadWebAssembly } from '../../../src/learning/engine/onnx-runtime.js';

/** vitest.config.mjs runs the engine's tests on each provider. */
const { PROVIDER = 'cpu' } = process.env;
export const compiledEngine = onnxEngine(await (PROVIDER === 'wasm' ? loadWebAssembly : loadRuntime)(1), PROVIDER, 1);
/** The oracle: TensorFlow.js's own kernels in plain JavaScript. */
export const oracleEngine = eagerEngine('cpu');

/** WebGPU lets a sine be off by 2^-11. */
const TOLERANCE = PROVIDER === 'webgpu' ? 1e-3 : 1e-4;

export function expectClose(actual, expected, tolerance = TOLERANCE) {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(expected).sort());
  for (const name in expected) {
    expect(actual[name].length, name).toBe(expected[name].length);
    const errors = Array.from(expected[name], (value, i) => Math.abs(actual[name][i] - value) / (1 + Math.abs(value)));
    expect(Math.max(...errors), name).toBeLessThan(tolerance);
  }
}
