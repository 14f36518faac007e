// What is asked of every array that is trained on.
import { createHash, type Hash } from 'node:crypto';
import { formatShape, type NumericData } from '../../formats/arrays/numeric-array.js';
import { InputError } from '../../model/input-error.js';
import { bytePieces } from '../../workspace/write-whole.js';
import { columnScales } from '../column-scales.js';
import type { NamedArray } from './data-files.js';

type Described = Pick<NamedArray, 'name' | 'shape'>;

const LEAST_EXAMPLES = 100;

export function requireEnough({ name }: Pick<Described, 'name'>, examples: number): void {
  if (examples >= LEAST_EXAMPLES) return;
  throw new InputError(`${name} holds ${examples} examples, and training needs at least ${LEAST_EXAMPLES}.`);
}

export function wrongShape({ name, shape }: Described, expected: string, hint: string): InputError {
  return new InputError(`${name} has the shape ${formatShape(shape)}, but must be ${expected}. ${hint}`);
}

export function allTheSame({ name }: Described): InputError {
  return new InputError(`Every observation in ${name} is the same, at least in single precision.`);
}

export function firstNotFinite(data: NumericData): number | undefined {
  if (!(data instanceof Float32Array || data instanceof Float64Array)) return undefined;
  for (let at = 0; at < data.length; at++) if (data[at] * 0 !== 0) return at;
  return undefined;
}

/** `data` may be a piece of the array, which begins at `start`. */
export function requireFinite({ name, shape, data }: NamedArray, start = 0, isImage = false): void {
  const found = firstNotFinite(data);
  if (found === undefined) return;
  let rest = start + found;
  const index = shape.toReversed().map((length) => {
    const position = rest % length;
    rest = Math.floor(rest / length);
    return position + 1;
  });
  const [row, ...within] = index.reverse();
  const step = within.length > 1 ? `, step ${within[0]}` : '';
  const place = isImage ? `image ${row}, at ${formatShape(within)}` : `row ${row}${step}, column ${within.at(-1) ?? 1}`;
  throw new InputError(`${name} holds ${data[found]} in ${place}, counting from 1. Every value must be finite.`);
}

/** Refuses a column whose variation would be lost to rounding. */
export function singlePrecision({ name, data }: NamedArray, width: number): Float32Array {
  if (data instanceof Float32Array) return data;
  const single = new Float32Array(data);
  if (data.BYTES_PER_ELEMENT < 4) return single;
  const { deviations } = columnScales(data, width);
  for (let at = 0; at < data.length; at++) {
    const column = at % width;
    if (Number.isFinite(single[at]) && Math.abs(single[at] - data[at]) <= 0.01 * deviations[column]) continue;
    throw new InputError(
      `${width > 1 ? `Column ${column + 1} of ` : ''}${name} holds values like ${data[at]}, whose differences are ` +
        'lost in single precision. Standardise it first.',
    );
  }
  return single;
}

/** A table that has these names in another order is read in theirs. */
export function inOrder(array: NamedArray | undefined, names: readonly string[] = []): NamedArray | undefined {
  const from = names.map((name) => array?.columnNames?.indexOf(name) ?? -1);
  if (array?.columnNames?.length !== names.length || from.includes(-1)) return array;
  const data = array.data.map((_, at) => array.data[at - (at % names.length) + from[at % names.length]]);
  return { ...array, data, columnNames: names };
}

/** A hash of an array's layout and numbers, which may come in pieces. */
export class Fingerprint {
  private readonly hash: Hash;

  constructor(layout: readonly number[] = []) {
    this.hash = createHash('sha256').update(layout.join());
  }

  add(data: ArrayBufferView): this {
    for (const piece of bytePieces(data)) this.hash.update(piece);
    return this;
  }

  text(): string {
    return this.hash.digest('hex');
  }
}
