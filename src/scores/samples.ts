import { agreeing, listed } from '../analysis/wording.js';
import { formatShape, type NumericArray, type NumericData } from '../formats/arrays/numeric-array.js';
import { sizeOf } from '../math/totals.js';
import { InputError } from '../model/input-error.js';

/** Latents to score, with the last axis as columns. `name` is what messages call them, such as their file. */
export interface Latents extends NumericArray {
  readonly name?: string;
}

/** One sample a row, all finite, with what it takes to centre and scale each column without losing digits. */
export interface Samples {
  readonly name: string;
  readonly shape: readonly number[];
  readonly rows: number;
  readonly columns: number;
  readonly data: NumericData;
  readonly means: Float64Array;
  /** One over the column's range, and 0 for a constant column. */
  readonly scales: Float64Array;
}

const MAX_COLUMNS = 2048;

export function columnCount({ shape }: Latents): number {
  return shape.length > 1 ? shape.at(-1)! : 1;
}

/** The steps of sequences shaped [N, T, d] are samples of their own. */
export function toSamples({ shape, data, name }: Latents, defaultName: string): Samples {
  name ??= defaultName;
  if (sizeOf(shape) !== data.length) {
    throw new InputError(`${name} has ${data.length} numbers, which does not fit the shape ${formatShape(shape)}.`);
  }
  const columns = columnCount({ shape, data });
  const rows = data.length / columns;
  if (!(rows >= 2)) {
    throw new InputError(
      `${name} has the shape ${formatShape(shape)}. Scores need one sample a row, and at least two.`,
    );
  }
  if (columns > MAX_COLUMNS) {
    throw new InputError(
      `${name} has the shape ${formatShape(shape)}, and the limit is ${MAX_COLUMNS} columns. Scores need one sample a row: is it transposed?`,
    );
  }
  const sums = new Float64Array(columns);
  const least = Float64Array.from(data.subarray(0, columns));
  const most = least.slice();
  for (let at = 0; at < data.length; at += 1024 * columns) {
    summarise(data, at, Math.min(data.length, at + 1024 * columns), sums, least, most);
  }
  const means = sums.map((sum, column) => data[column] + sum / rows);
  if (!means.every(Number.isFinite)) throw notFinite(name, shape, data, columns);
  const scales = most.map((value, column) => (value - least[column] > 1e-300 ? 1 / (value - least[column]) : 0));
  return { name, shape, rows, columns, data, means, scales };
}

/** Sums are taken from the first row, so that a large offset does not swallow the digits that vary. */
function summarise(
  data: NumericData,
  from: number,
  to: number,
  sums: Float64Array,
  least: Float64Array,
  most: Float64Array,
): void {
  const columns = sums.length;
  for (let column = 0; column < columns; column++) {
    const origin = data[column];
    let sum = 0;
    let low = least[column];
    let high = most[column];
    for (let at = from + column; at < to; at += columns) {
      const value = data[at];
      sum += value - origin;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    sums[column] += sum;
    least[column] = low;
    most[column] = high;
  }
}

function notFinite(name: string, shape: readonly number[], data: NumericData, columns: number): InputError {
  const at = data.findIndex((value) => !Number.isFinite(value));
  if (at < 0) return new InputError(`${name} has numbers so large that their sum is not finite. Scale them down.`);
  const row = Math.floor(at / columns);
  const place =
    shape.length === 3 ? `row ${Math.floor(row / shape[1]) + 1}, step ${(row % shape[1]) + 1}` : `row ${row + 1}`;
  return new InputError(
    `${name}, ${place}, column ${(at % columns) + 1} (counting from 1): ${data[at]} is not a finite number.`,
  );
}

export function requireSameSamples(a: Samples, b: Samples): void {
  const leading = ({ shape }: Samples) => shape.slice(0, -1).filter((length) => length > 1);
  const bothSequences = leading(a).length > 1 && leading(b).length > 1;
  if (a.rows === b.rows && (!bothSequences || leading(a).join() === leading(b).join())) return;
  const hint =
    a.rows === b.columns || a.columns === b.rows
      ? ' Is one of them transposed?'
      : Math.abs(a.rows - b.rows) === 1
        ? ' Does one of them have a header of numbers?'
        : '';
  throw new InputError(
    `${a.name} has the shape ${formatShape(a.shape)} and ${b.name} has ${formatShape(b.shape)}, but they must hold the same samples in the same order.${hint}`,
  );
}

/** A note on them, if there are any. */
export function constantColumns({ name, scales }: Samples): string[] {
  const numbers = [...scales.keys()].filter((column) => scales[column] === 0).map((column) => String(column + 1));
  if (numbers.length === 0) return [];
  const [noun, verbs] = [
    agreeing(numbers, 'Column', 'Columns'),
    agreeing(numbers, 'is constant, and correlates', 'are constant, and correlate'),
  ];
  return [`${noun} ${listed(numbers, 12)} of ${name} ${verbs} 0 with everything.`];
}

/** Writes `count` centred and scaled values of a column, starting at row `from`. */
export function copyCentred(
  samples: Samples,
  column: number,
  from: number,
  count: number,
  into: Float64Array,
  at: number,
): void {
  const { data, columns } = samples;
  const mean = samples.means[column];
  const scale = samples.scales[column];
  for (let i = 0, source = from * columns + column; i < count; i++, source += columns) {
    into[at + i] = (data[source] - mean) * scale;
  }
}
