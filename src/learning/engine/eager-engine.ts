// Runs a function operation by operation, on a backend of TensorFlow.js itself.
import { createRequire } from 'node:module';
import path from 'node:path';
import { InputError } from '../../model/input-error.js';
import { checkInputs, type Engine } from './engine.js';
import { constant, mapValues, type Arrays } from './tensors.js';
import { onBackend } from './trace.js';

const PACKAGE = '@tensorflow/tfjs-node';

/** On the user's own @tensorflow/tfjs-node: beside Untangle, or in the project of the working folder. */
export function openTensorFlowEngine(threads: number): Engine {
  process.env.TF_NUM_INTRAOP_THREADS ??= String(threads);
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  const require = createRequire(import.meta.url);
  try {
    require(require.resolve(PACKAGE, { paths: [import.meta.dirname, path.resolve()] }));
  } catch (error) {
    const cause = (error as Error).message.split('\n')[0];
    throw new InputError(
      `--engine tensorflow needs ${PACKAGE}, which did not load (${cause}). ` +
        `Run 'npm install ${PACKAGE}' in this folder, or leave the option out to train on ONNX Runtime.`,
      'usage',
    );
  }
  return eagerEngine('tensorflow');
}

export function eagerEngine(backend: string): Engine {
  const dispose = () => Promise.resolve();
  return {
    dispose,
    compile: (compute, shapes) =>
      Promise.resolve({
        dispose,
        run: async (inputs) => {
          checkInputs(inputs, shapes);
          // As on ONNX Runtime, signals and messages get their turn between steps.
          await new Promise(setImmediate);
          let outputs!: Arrays;
          onBackend(backend, () => {
            const results = compute(mapValues(shapes, (shape, name) => constant({ shape, data: inputs[name] })));
            outputs = mapValues(results, (result) => new Float32Array(result.dataSync()));
          });
          return outputs;
        },
      }),
  };
}
