import { mean, medianOf } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import type { Correlation } from './linear-scores.js';
import { matchCorrelations } from './matching.js';
import { Moments } from './moments.js';
import { toRanks } from './ranks.js';
import { constantColumns, requireSameSamples, toSamples, type Latents } from './samples.js';

/** UDR: how well runs with different seeds agree, which needs no truth. */
export interface Agreement {
  /** Of the MCC of all pairs of runs. */
  readonly median: number;
  readonly mean: number;
  readonly runs: readonly string[];
  /** The MCC of each run with each. */
  readonly matrix: readonly (readonly number[])[];
  /** On constant columns. */
  readonly notes: readonly string[];
}

export function scoreAgreement(runs: readonly Latents[], method: Correlation = 'pearson'): Agreement {
  if (runs.length < 2) throw new InputError('UDR compares runs with each other, so it needs at least two.', 'usage');
  const values = runs.map((run, i) => toSamples(run, `run ${i + 1}`));
  for (const run of values) requireSameSamples(values[0], run);
  const samples = method === 'spearman' ? values.map(toRanks) : values;
  const matrix = runs.map(() => runs.map(() => 1));
  const pairs: number[] = [];
  samples.forEach((a, i) => {
    for (let j = 0; j < i; j++) {
      pairs.push((matrix[i][j] = matrix[j][i] = matchCorrelations(new Moments(a, samples[j]).correlations()).mcc));
    }
  });
  const notes = values.flatMap((run) => constantColumns(run));
  return { median: medianOf(pairs), mean: mean(pairs), runs: values.map(({ name }) => name), matrix, notes };
}
