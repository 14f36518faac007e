import { toSamples, type Samples } from './samples.js';

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** Twice each value's rank in its column, which correlates alike. Ties share the mean of their ranks. */
export function toRanks(samples: Samples): Samples {
  const { rows, columns, data, means, scales } = samples;
  const ranks = new Uint32Array(data.length);
  const values = new Float64Array(rows);
  const keys = new Uint32Array(rows);
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      values[row] = data[row * columns + column];
      // The value's place in its column's range, to 31 bits. Values that share a key are told apart afterwards.
      keys[row] = ((values[row] - means[column]) * scales[column] + 1.5) * 2 ** 30;
    }
    const order = orderByKey(keys);
    forEachRun(order, keys, (from, to) => {
      if (to - from > 1) order.subarray(from, to).sort((a, b) => values[a] - values[b]);
    });
    forEachRun(order, values, (from, to) => {
      for (let at = from; at < to; at++) ranks[order[at] * columns + column] = from + to;
    });
  }
  return toSamples({ shape: samples.shape, data: ranks }, samples.name);
}

/** A radix sort: sorting positions with a comparison takes several times as long. */
function orderByKey(keys: Uint32Array): Uint32Array {
  let order = keys.map((_, at) => at);
  let sorted = new Uint32Array(keys.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const starts = new Uint32Array(DIGIT_MASK + 2);
    for (let at = 0; at < keys.length; at++) starts[((keys[at] >>> shift) & DIGIT_MASK) + 1]++;
    for (let digit = 0; digit <= DIGIT_MASK; digit++) starts[digit + 1] += starts[digit];
    for (let at = 0; at < keys.length; at++) sorted[starts[(keys[order[at]] >>> shift) & DIGIT_MASK]++] = order[at];
    [order, sorted] = [sorted, order];
  }
  return order;
}

/** Visits each stretch of `order` over which the values are equal. */
function forEachRun(
  order: Uint32Array,
  values: Uint32Array | Float64Array,
  visit: (from: number, to: number) => void,
): void {
  for (let from = 0, to = 1; from < order.length; from = to++) {
    const value = values[order[from]];
    while (to < order.length && values[order[to]] === value) to++;
    visit(from, to);
  }
}
