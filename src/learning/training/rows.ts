// Functions of single rows, applied to any number of rows.
import type { Random } from '../../math/random.js';
import type { Engine } from '../engine/engine.js';
import { mapValues, type HostTensors, type Tensors, type tf } from '../engine/tensors.js';

/** `fixed` holds the arrays that all rows share, with the shapes that it had when the function was compiled. */
export type RowFunction = (rows: Float32Array, fixed?: HostTensors) => Promise<Float32Array>;

/** Few enough for a batch's Jacobians to stay in the processor's cache. */
const BATCH = 512;

export async function compileRows(
  engine: Engine,
  width: number,
  shared: HostTensors,
  compute: (rows: tf.Tensor, fixed: Tensors) => tf.Tensor,
  batch = BATCH,
): Promise<RowFunction> {
  const shapes = { ...mapValues(shared, ({ shape }) => shape), rows: [batch, width] };
  const compiled = await engine.compile(({ rows, ...fixed }) => ({ result: compute(rows, fixed) }), shapes);
  return async (all, fixed = shared) => {
    const count = all.length / width;
    const inputs = { ...mapValues(fixed, ({ data }) => data), rows: new Float32Array(batch * width) };
    let results = new Float32Array(0);
    for (let start = 0; start < count; start += batch) {
      const rows = Math.min(batch, count - start);
      inputs.rows.set(all.subarray(start * width, (start + rows) * width));
      const { result } = await compiled.run(inputs);
      const resultWidth = result.length / batch;
      if (start === 0) results = new Float32Array(count * resultWidth);
      results.set(result.subarray(0, rows * resultWidth), start * resultWidth);
    }
    return results;
  };
}

/** The rows at the given positions. */
export function gather(values: Float32Array, width: number, positions: readonly number[]): Float32Array {
  const rows = new Float32Array(positions.length * width);
  positions.forEach((position, row) => {
    for (let j = 0; j < width; j++) rows[row * width + j] = values[position * width + j];
  });
  return rows;
}

/** `count` different numbers below `limit`, in random order. */
export function shuffled(limit: number, count: number, random: Random): number[] {
  const order = Int32Array.from({ length: limit }, (_, i) => i);
  for (let i = 0; i < count; i++) {
    const j = i + random.index(limit - i);
    [order[i], order[j]] = [order[j], order[i]];
  }
  return Array.from(order.subarray(0, count));
}
