import { toSamples, type Samples } from './samples.js';

const KEY_BITS = 24;
const DIGIT_BITS = 8;
const DIGITS = 1 << DIGIT_BITS;
/** Up to this many values are sorted by insertion. */
const FEW = 48;
/** Values that span many orders of magnitude need a round for every few of those, so the rounds are limited. */
const MAX_ROUNDS = 4;

/** Twice each value's rank in its column, which correlates alike. Ties share the mean of their ranks. */
export function toRanks({ rows, columns, data, shape, name }: Samples): Samples {
  const ranks = new Uint32Array(data.length);
  const column = new ColumnRanks(rows);
  for (let at = 0; at < columns; at++) column.rank(data, ranks, at, columns);
  return toSamples({ shape, data: ranks }, name);
}

/** A radix sort by each value's place in the range of all, repeated on values that share a place. */
class ColumnRanks {
  private readonly values: Float64Array;
  /** Pairs of a key and a row. Moving the two together keeps every pass reading memory in order. */
  private readonly pairs: Int32Array;
  private readonly spare: Int32Array;
  private readonly ranks: Uint32Array;

  constructor(private readonly rows: number) {
    this.values = new Float64Array(rows);
    this.pairs = new Int32Array(2 * rows);
    this.spare = new Int32Array(2 * rows);
    this.ranks = new Uint32Array(rows);
  }

  rank(data: Samples['data'], into: Uint32Array, first: number, stride: number): void {
    const { rows, values, pairs, ranks } = this;
    for (let row = 0; row < rows; row++) {
      values[row] = data[first + row * stride];
      pairs[2 * row + 1] = row;
    }
    this.rankByKeys(0, rows, 1);
    for (let row = 0; row < rows; row++) into[first + row * stride] = ranks[row];
  }

  private rankByKeys(from: number, to: number, round: number): void {
    const { pairs, spare, ranks } = this;
    if (to - from <= FEW || round > MAX_ROUNDS || !this.writeKeys(from, to)) return this.rankByValues(from, to);
    sortByDigit(spare, pairs, from, to, 0);
    sortByDigit(pairs, spare, from, to, DIGIT_BITS);
    sortByDigit(spare, pairs, from, to, 2 * DIGIT_BITS);
    for (let start = from, end = from + 1; start < to; start = end++) {
      while (end < to && pairs[2 * end] === pairs[2 * start]) end++;
      if (end - start === 1) ranks[pairs[2 * start + 1]] = start + end;
      else this.rankByKeys(start, end, round + 1);
    }
  }

  /** Writes the pairs to `spare`, unless the values are too close together to have keys. */
  private writeKeys(from: number, to: number): boolean {
    const { values, pairs, spare } = this;
    let least = Infinity;
    let most = -Infinity;
    for (let at = from; at < to; at++) {
      const value = values[pairs[2 * at + 1]];
      if (value < least) least = value;
      if (value > most) most = value;
    }
    const scale = (2 ** KEY_BITS - 1) / (most - least);
    if (scale === Infinity) return false;
    for (let at = from; at < to; at++) {
      const row = pairs[2 * at + 1];
      spare[2 * at] = (values[row] - least) * scale;
      spare[2 * at + 1] = row;
    }
    return true;
  }

  private rankByValues(from: number, to: number): void {
    const { values, pairs, spare, ranks } = this;
    // The rows alone, in the part of `spare` that belongs to them.
    const [first, last] = [2 * from, from + to];
    let isSorted = true;
    for (let at = first; at < last; at++) {
      const row = pairs[2 * (at - from) + 1];
      let place = at;
      if (to - from > FEW) isSorted &&= at === first || values[spare[at - 1]] <= values[row];
      else for (; place > first && values[spare[place - 1]] > values[row]; place--) spare[place] = spare[place - 1];
      spare[place] = row;
    }
    if (!isSorted) spare.subarray(first, last).sort((a, b) => values[a] - values[b]);
    for (let start = first, end = first + 1; start < last; start = end++) {
      while (end < last && values[spare[end]] === values[spare[start]]) end++;
      for (let at = start; at < end; at++) ranks[spare[at]] = start + end - first;
    }
  }
}

const starts = new Int32Array(DIGITS);

function sortByDigit(source: Int32Array, target: Int32Array, from: number, to: number, shift: number): void {
  starts.fill(0);
  for (let at = from; at < to; at++) starts[(source[2 * at] >>> shift) & (DIGITS - 1)]++;
  for (let digit = 0, sum = from; digit < DIGITS; digit++) {
    const count = starts[digit];
    starts[digit] = sum;
    sum += count;
  }
  for (let at = from; at < to; at++) {
    const key = source[2 * at];
    const place = starts[(key >>> shift) & (DIGITS - 1)]++;
    target[2 * place] = key;
    target[2 * place + 1] = source[2 * at + 1];
  }
}
