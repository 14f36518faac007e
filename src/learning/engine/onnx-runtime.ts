// The one place that loads ONNX Runtime: its native binary where the package has one that works, or else WebAssembly.
import { InputError } from '../../model/input-error.js';

export interface Runtime extends Pick<typeof import('onnxruntime-node'), 'InferenceSession' | 'Tensor'> {
  /** Only on WebAssembly: why the native binary is not used. */
  readonly fallback?: string;
}

let loaded: Promise<Runtime> | undefined;

/**
 * Call it on the main thread of a process that may crash. WebAssembly has one pool of threads for the whole process,
 * which the first call sizes.
 */
export function loadRuntime(threads = 1): Promise<Runtime> {
  return (loaded ??= loadNative().catch(async (error: NodeJS.ErrnoException) => {
    const fallback = error.code?.endsWith('MODULE_NOT_FOUND')
      ? `This package has no native ONNX Runtime for ${process.platform}-${process.arch}`
      : `The native ONNX Runtime does not load here (${error.message.split('\n')[0]})`;
    const runtime = await loadWebAssembly(threads).catch(() => {
      throw new InputError(`${fallback}. Install the universal package, which trains on WebAssembly.`, 'usage');
    });
    return { ...runtime, fallback };
  }));
}

async function loadNative(): Promise<Runtime> {
  // Otherwise it keeps an identifier of the machine, and reports every session to its maker.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  return { InferenceSession, Tensor };
}

export async function loadWebAssembly(threads: number): Promise<Runtime> {
  const { InferenceSession, Tensor, env } = await import('onnxruntime-web');
  env.wasm.numThreads = threads;
  return { InferenceSession, Tensor };
}
