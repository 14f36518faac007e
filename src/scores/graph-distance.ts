import { countOnes, getBit, onesInRow, type BitMatrix } from '../math/bit-matrix.js';
import { InputError } from '../model/input-error.js';
import type { Matching } from './matching.js';

/** Row = child, column = parent. */
export interface Graphs {
  readonly time?: BitMatrix;
  readonly action?: BitMatrix;
}

export interface GraphErrors {
  readonly missing: number;
  readonly extra: number;
}

/** The wrong entries of the learned graphs that are given. An unmatched latent's edges are all wrong. */
export function graphErrors(
  truth: Required<Graphs>,
  learned: Graphs,
  matching: Matching,
  learnedLatents: number,
): GraphErrors {
  let [missing, extra] = [0, 0];
  for (const kind of ['time', 'action'] as const) {
    const [expected, found] = [truth[kind], learned[kind]];
    if (!found) continue;
    const parents = kind === 'time' ? learnedLatents : expected.columns;
    if (found.rows !== learnedLatents || found.columns !== parents) {
      throw new InputError(
        `The learned ${kind} graph is ${found.rows} × ${found.columns}, but must be ${learnedLatents} × ${parents}: a row for each learned latent and a column for each ${kind === 'time' ? 'as a parent' : "of the model's actions"}.`,
      );
    }
    let shared = 0;
    matching.forEach((row, child) => {
      for (const parent of onesInRow(expected, child)) {
        const column = kind === 'time' ? matching[parent] : parent;
        if (row !== null && column !== null && getBit(found, row, column)) shared++;
      }
    });
    missing += countOnes(expected) - shared;
    extra += countOnes(found) - shared;
  }
  return { missing, extra };
}
