// Checks that arrays make a data set for learning a graph: sequences, or single steps with actions.
import { formatShape } from '../../formats/arrays/numeric-array.js';
import { InputError } from '../../model/input-error.js';
import type { Observations } from '../estimator.js';
import type { DataArrays, NamedArray } from './data-files.js';
import type { DataSet } from './data-set.js';
import {
  allTheSame,
  Fingerprint,
  inOrder,
  requireEnough,
  requireFinite,
  singlePrecision,
  wrongShape,
} from './value-checks.js';

export interface SequenceData extends DataSet<Observations> {
  /** The header of a table of actions. */
  readonly actionNames?: readonly string[];
}

/** `declared` are a model's names. A table that has the same ones in another order is read in theirs. */
export function sequenceData(
  arrays: DataArrays<NamedArray>,
  declared: Partial<DataArrays<readonly string[]>> = {},
): SequenceData {
  const [x, z, a] = [arrays.x, inOrder(arrays.z, declared.z), inOrder(arrays.a, declared.a)];
  if (x.shape.length < 2 || x.shape.length > 3 || x.shape.includes(0)) {
    const hint = 'Flatten each observation into one axis, or learn the objects of images with --slots.';
    throw wrongShape(x, '[samples, observed] or [samples, steps, observed]', hint);
  }
  const [samples, observed, frameShape] = [x.shape[0], x.shape.at(-1)!, x.shape.slice(0, -1)];
  const steps = frameShape[1] ?? 1;
  const actions = a ? actionCount(a, x, steps) : 0;
  if (z && z.shape.slice(0, -1).join() !== frameShape.join()) {
    throw wrongShape(z, `[${frameShape.join(', ')}, latents]`, `That is to match ${x.name}, ${formatShape(x.shape)}.`);
  }
  for (const array of [x, z, a]) if (array) requireFinite(array);
  if (steps === 1 && actions === 0) {
    throw new InputError(
      `There is no mechanism to learn: ${x.name} holds single steps, and there are no actions. To learn slots, give --slots.`,
    );
  }
  requireEnough(x, samples * Math.max(1, steps - 1));

  const input = {
    ...{ samples, steps, observed, actions },
    x: singlePrecision(x, observed),
    a: a ? singlePrecision(a, actions) : new Float32Array(),
  };
  if (input.x.every((value, i, all) => value === all[i % observed])) throw allTheSame(x);
  return {
    input,
    truth: z && { shape: [samples * steps, z.shape.at(-1)!], data: z.data, columnNames: z.columnNames },
    frameShape,
    actionNames: a?.columnNames,
    fingerprints: {
      x: new Fingerprint([samples, steps]).add(input.x).text(),
      ...(actions > 0 && { a: new Fingerprint().add(input.a).text() }),
      ...(z && { z: new Fingerprint().add(z.data).text() }),
    },
  };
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
