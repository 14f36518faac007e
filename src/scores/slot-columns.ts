import { mean } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import { dot } from './products.js';
import type { Samples } from './samples.js';

/** The columns of one slot. */
export type Slot = readonly Float64Array[];

/** Kernel regression costs more than linear time, and the score has long settled by here. */
const MAX_SLOT_SAMPLES = 20_000;

/** Past the limit, one row from each of that many equal stretches, at a place that follows no period of the data. */
export function sampledColumns(
  { name, rows, columns, data }: Samples,
  slots: readonly (readonly number[])[],
  most = MAX_SLOT_SAMPLES,
): Slot[] {
  const used = slots.flat();
  if (
    slots.length === 0 ||
    slots.some((slot) => slot.length === 0) ||
    !used.every((column) => column in data && column < columns)
  ) {
    throw new InputError(`Each slot needs some of the ${columns} columns of ${name}.`, 'usage');
  }
  const count = Math.min(rows, most);
  const start = (i: number) => Math.floor((i * rows) / count);
  const chosen = new Float64Array(count).map(
    (_, i) => start(i) + Math.floor(((i * Math.SQRT2) % 1) * (start(i + 1) - start(i))),
  );
  return slots.map((slot) => slot.map((column) => chosen.map((row) => data[row * columns + column])));
}

/** A constant column becomes zeros. */
export function standardised(column: Float64Array): Float64Array {
  const values = centred(column);
  const deviation = Math.sqrt(dot(values, values) / values.length);
  return values.map((value) => (deviation > 0 ? value / deviation : 0));
}

/** The first 80% of the rows are fitted, and the rest are scored. */
export function fittedRows(rows: number): number {
  return Math.floor((4 * rows) / 5);
}

/** The mean over a slot's columns. A constant column counts 0. */
export function heldOutR2(slot: Slot, predictions: Slot): number {
  const from = fittedRows(slot[0].length);
  return mean(
    slot.map((column, k) => {
      const spread = centred(column.subarray(from));
      const errors = spread.map((_, i) => column[from + i] - predictions[k][from + i]);
      return dot(spread, spread) > 0 ? 1 - dot(errors, errors) / dot(spread, spread) : 0;
    }),
  );
}

function centred(column: Float64Array): Float64Array {
  const [origin] = column;
  const offset = column.reduce((sum, value) => sum + (value - origin), 0) / column.length;
  return column.map((value) => value - origin - offset);
}
