// Runs the networks that a run exported.
import { loadRuntime } from '../../engine/onnx-runtime.js';

/** One array for each sample. */
export type Rows = readonly ArrayLike<number>[];
export type RunNetwork = (inputs: Rows) => Promise<Float32Array[]>;

/** Numbers in and out of one pass, which bounds the memory of the layers between. */
const PASS = 2 ** 17;

/** Opens networks of one input and one output, and releases them together. */
export class OpenNetworks {
  private readonly sessions: { release(): Promise<void> }[] = [];

  constructor(private readonly observed: number) {}

  async open(bytes: Uint8Array): Promise<RunNetwork> {
    const runtime = await loadRuntime(1);
    const session = await runtime.InferenceSession.create(bytes, { intraOpNumThreads: 1, logSeverityLevel: 3 });
    this.sessions.push(session);
    const batch = Math.ceil(PASS / this.observed);
    return async (inputs) => {
      const outputs: Float32Array[] = [];
      for (let start = 0; start < inputs.length; start += batch) {
        const [rows, width] = [inputs.slice(start, start + batch), inputs[0].length];
        const flat = new Float32Array(rows.length * width);
        rows.forEach((row, i) => flat.set(row, i * width));
        const results = await session.run({ [session.inputNames[0]]: new runtime.Tensor(flat, [rows.length, width]) });
        outputs.push(...split(results[session.outputNames[0]].data as Float32Array, rows.length));
      }
      return outputs;
    };
  }

  async release(): Promise<void> {
    for (const session of this.sessions) await session.release();
  }
}

/** Into equal pieces, which share its memory. */
export function split(data: Float32Array, count: number): Float32Array[] {
  const size = data.length / count;
  return Array.from({ length: count }, (_, i) => data.subarray(i * size, (i + 1) * size));
}
