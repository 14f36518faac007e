// Models are written once, as functions of TensorFlow.js tensors. An engine runs them on arrays.
import { sizeOf } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import type { Settings } from '../estimator.js';
import { loadRuntime } from './onnx-runtime.js';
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

export type Machine = Pick<Settings, 'engine' | 'threads' | 'device'>;

export async function openEngine(machine: Machine): Promise<Engine> {
  if (machine.engine === 'onnx') return (await import('./onnx-engine.js')).openOnnxEngine(machine);
  if (machine.device === 'gpu') throw new InputError('--device gpu works only with --engine onnx.', 'usage');
  return (await import('./eager-engine.js')).openTensorFlowEngine(machine.threads);
}

/** Refuses an engine or a device that this machine lacks, and notes one that is slower than the user expects. */
export async function checkEngine(machine: Machine, note: (text: string) => void): Promise<void> {
  await (await openEngine(machine)).dispose();
  const fallback = machine.engine === 'onnx' && (await loadRuntime()).fallback;
  if (fallback) note(`${fallback}, so this run uses WebAssembly, which is slower.`);
}

export function checkInputs(inputs: Readonly<Arrays>, shapes: Shapes): void {
  for (const name in shapes) {
    if (inputs[name]?.length === sizeOf(shapes[name])) continue;
    throw new Error(
      `Input '${name}' has shape [${shapes[name].join()}], but got ${inputs[name]?.length ?? 0} numbers.`,
    );
  }
}
