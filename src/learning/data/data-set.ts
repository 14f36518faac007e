// Checks that arrays make a data set, and parts what an estimator may see from the truth.
import { createHash } from 'node:crypto';
import { formatShape, type NumericArray } from '../../formats/arrays/numeric-array.js';
import { InputError } from '../../model/input-error.js';
import { columnScales } from '../column-scales.js';
import type { Observations } from '../estimator.js';
import { bytePieces } from '../write-whole.js';
import type { DataArrays, NamedArray } from './data-files.js';

export interface DataSet {
  readonly observations: Observations;
  /** The true latents, [samples · steps, width]: for scores only. */
  readonly truth?: NumericArray;
  /** The shape of `x` without its last axis. */
  readonly frameShape: readonly number[];
  /** The header of a table of actions. */
  readonly actionNames?: readonly string[];
  /** A hash of each array's numbers. */
  readonly fingerprints: Readonly<Record<string, string>>;
}

const LEAST_EXAMPLES = 100;

/** `declared` are a model's names. A table that has the same ones in another order is read in theirs. */
export function dataSetOf(
  arrays: DataArrays<NamedArray>,
  declared: Partial<DataArrays<readonly string[]>> = {},
): DataSet {
  const [x, z, a] = [arrays.x, inOrder(arrays.z, declared.z), inOrder(arrays.a, declared.a)];
  if (x.shape.length < 2 || x.shape.length > 3 || x.shape.includes(0)) {
    throw wrongShape(x, '[samples, observed] or [samples, steps, observed]', 'Flatten each observation into one axis.');
  }
  const [samples, observed, frameShape] = [x.shape[0], x.shape.at(-1)!, x.shape.slice(0, -1)];
  const steps = frameShape[1] ?? 1;
  const actions = a ? actionCount(a, x, steps) : 0;
  if (z && z.shape.slice(0, -1).join() !== frameShape.join()) {
    throw wrongShape(z, `[${frameShape.join(', ')}, latents]`, `That is to match ${x.name}, ${formatShape(x.shape)}.`);
  }
  for (const array of [x, z, a]) if (array) requireFinite(array);
  if (steps === 1 && actions === 0) {
    throw new InputError(`There is no mechanism to learn: ${x.name} holds single steps, and there are no actions.`);
  }
  const examples = samples * Math.max(1, steps - 1);
  if (examples < LEAST_EXAMPLES) {
    throw new InputError(`${x.name} holds ${examples} examples, and training needs at least ${LEAST_EXAMPLES}.`);
  }

  const observations = {
    ...{ samples, steps, observed, actions },
    x: singlePrecision(x, observed),
    a: a ? singlePrecision(a, actions) : new Float32Array(),
  };
  if (observations.x.every((value, i, all) => value === all[i % observed])) {
    throw new InputError(`Every observation in ${x.name} is the same, at least in single precision.`);
  }
  return {
    observations,
    truth: z && { shape: [samples * steps, z.shape.at(-1)!], data: z.data, columnNames: z.columnNames },
    frameShape,
    actionNames: a?.columnNames,
    fingerprints: {
      x: fingerprint([samples, steps], observations.x),
      ...(actions > 0 && { a: fingerprint([], observations.a) }),
      ...(z && { z: fingerprint([], z.data) }),
    },
  };
}

function inOrder(array: NamedArray | undefined, names: readonly string[] = []): NamedArray | undefined {
  const from = names.map((name) => array?.columnNames?.indexOf(name) ?? -1);
  if (array?.columnNames?.length !== names.length || from.includes(-1)) return array;
  const data = array.data.map((_, at) => array.data[at - (at % names.length) + from[at % names.length]]);
  return { ...array, data, columnNames: names };
}

function actionCount(a: NamedArray, x: NamedArray, steps: number): number {
  const [samples, moves] = [x.shape[0], Math.max(1, steps - 1)];
  // An axis of length 1 may be left out where that leaves no doubt.
  const fits = a.shape.length === 3 ? a.shape[1] === moves : a.shape.length < 3 && moves === 1;
  if (fits && a.shape[0] === samples) return a.data.length / (samples * moves);
  const hint =
    steps > 1 && a.shape.length === 3 && a.shape[1] === steps
      ? 'The action at step t acts on step t + 1: keep a[:, :-1] if that is so for yours, and a[:, 1:] if it acts on step t.'
      : `That is to match ${x.name}, ${formatShape(x.shape)}.`;
  throw wrongShape(a, steps === 1 ? `[${samples}, actions]` : `[${samples}, ${moves}, actions]`, hint);
}

function wrongShape({ name, shape }: NamedArray, expected: string, hint: string): InputError {
  return new InputError(`${name} has the shape ${formatShape(shape)}, but must be ${expected}. ${hint}`);
}

function requireFinite({ name, shape, data }: NamedArray): void {
  let at = 0;
  while (at < data.length && Number.isFinite(data[at])) at++;
  if (at === data.length) return;
  const [width, steps] = [shape.length > 1 ? shape.at(-1)! : 1, shape.length > 2 ? shape[1] : 1];
  const frame = Math.floor(at / width);
  const step = shape.length > 2 ? `, step ${(frame % steps) + 1}` : '';
  const place = `row ${Math.floor(frame / steps) + 1}${step}, column ${(at % width) + 1}`;
  throw new InputError(`${name} holds ${data[at]} in ${place}, counting from 1. Every value must be finite.`);
}

/** Refuses a column whose variation would be lost to rounding. */
function singlePrecision({ name, data }: NamedArray, width: number): Float32Array {
  if (data instanceof Float32Array) return data;
  const single = new Float32Array(data);
  const { deviations } = columnScales(data, width);
  for (let at = 0; at < data.length; at++) {
    const column = at % width;
    if (Number.isFinite(single[at]) && Math.abs(single[at] - data[at]) <= 0.01 * deviations[column]) continue;
    throw new InputError(
      `Column ${column + 1} of ${name} holds values like ${data[at]}, whose differences are lost in single precision. ` +
        'Standardise it first.',
    );
  }
  return single;
}

function fingerprint(layout: readonly number[], data: ArrayBufferView): string {
  const hash = createHash('sha256').update(layout.join());
  for (const piece of bytePieces(data)) hash.update(piece);
  return hash.digest('hex');
}
