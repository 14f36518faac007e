// Models are written once, as functions of TensorFlow.js tensors. An engine runs them on arrays.
import { sizeOf } from '../../math/totals.js';
import type { Settings } from '../estimator.js';
import { type Arrays, type Shape, type Tensors } from './tensors.js';

export interface Engine {
  /**
   * `compute` must depend on its inputs alone, for it may be called only once: feed it random numbers and whatever
   * changes from step to step. The same inputs give the same outputs, bit for bit.
   */
  compile(compute: (inputs: Tensors) => Tensors, shapes: Shapes): Promise<Compiled>;
  /** Releases all that was compiled. */
  dispose(): Promise<void>;
}

export type Shapes = Readonly<Record<string, Shape>>;

export interface Compiled {
  /** The outputs are the caller's to keep. */
  run(inputs: Readonly<Arrays>): Promise<Arrays>;
  dispose(): Promise<void>;
}

export async function openEngine({ engine, threads }: Pick<Settings, 'engine' | 'threads'>): Promise<Engine> {
  if (engine === 'onnx') return (await import('./onnx-engine.js')).openOnnxEngine(threads);
  return (await import('./eager-engine.js')).openTensorFlowEngine(threads);
}

export function checkInputs(inputs: Readonly<Arrays>, shapes: Shapes): void {
  for (const name in shapes) {
    if (inputs[name]?.length === sizeOf(shapes[name])) continue;
    throw new Error(
      `Input '${name}' has shape [${shapes[name].join()}], but got ${inputs[name]?.length ?? 0} numbers.`,
    );
  }
}
