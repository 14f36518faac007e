// MCC, R and R_con, and where the fitted mixing leaves the mask.
import { onesInRow, type BitMatrix } from '../math/bit-matrix.js';

import { bestMatching, matchCorrelations, matchedFirst, type Matching } from './matching.js';
import { Moments } from './moments.js';
import { toRanks } from './ranks.js';
import { multipleCorrelations, Regression } from './regression.js';
import type { Samples } from './samples.js';

export type Correlation = 'pearson' | 'spearman';

export interface LinearScores {
  readonly mcc: number;
  readonly matching: Matching;
  /** Row = true column, column = learned column, like `mixing`. */
  readonly correlations: number[][];
  /** Least-squares weights of the standardised learned columns in each standardised true one. */
  readonly mixing: number[][];
  /** For each true column. */
  readonly r: number[];
  readonly masked?: MaskedScores;
  /** Where the mixing leaves the mask under `matching`, but fits it under another. */
  readonly rematched?: MaskedScores;
}

export interface MaskedScores {
  readonly matching: Matching;
  readonly rCon: number[];
  readonly violations: readonly { readonly truth: number; readonly learned: number }[];
}

/** A latent counts as mixed when the mask costs it more than this much multiple correlation. */
export const MIXED_GAP = 0.02;
const NOTABLE_WEIGHT = 0.1;
/** Weights on what float32 rounding leaves of a redundant column would be huge and mean nothing. */
const COLLINEAR_FOR_WEIGHTS = 1e-6;

export function linearScores(truth: Samples, learned: Samples, method: Correlation, mask?: BitMatrix): LinearScores {
  const moments = new Moments(truth, learned);
  const correlations = (method === 'spearman' ? new Moments(toRanks(truth), toRanks(learned)) : moments).correlations();
  const { mcc, matching } = matchCorrelations(correlations);
  const vectors = moments.coordinates();
  const order = matchedFirst(matching, learned.columns);
  const [full, stable] = [undefined, COLLINEAR_FOR_WEIGHTS].map((limit) =>
    new Regression(vectors.learned, limit).use(order),
  );
  const r = vectors.truth.map((target) => full.multipleCorrelation(target));
  const mixing = vectors.truth.map((target) => stable.weights(target));
  if (!mask) return { mcc, matching, correlations, mixing, r };

  const underMask = (matching: Matching): MaskedScores => {
    const allowed = r.map((_, i) => onesInRow(mask, i).flatMap((j) => matching[j] ?? []));
    const rCon = multipleCorrelations(vectors.truth, vectors.learned, allowed).map((value, i) => Math.min(r[i], value));
    const violations = mixing.flatMap((weights, i) =>
      r[i] - rCon[i] > MIXED_GAP ? weightsOutside(weights, allowed[i]).map((learned) => ({ truth: i, learned })) : [],
    );
    return { matching, rCon, violations };
  };
  const masked = underMask(matching);
  const other = masked.violations.length > 0 ? underMask(matchingThatFits(mask, mixing)) : undefined;
  return {
    mcc,
    matching,
    correlations,
    mixing,
    r,
    masked,
    rematched: other?.violations.length === 0 ? other : undefined,
  };
}

/** The notable weights outside the allowed columns, or the largest if none is. */
function weightsOutside(weights: readonly number[], allowed: readonly number[]): number[] {
  const inside = new Set(allowed);
  const outside = [...weights.keys()].filter((j) => !inside.has(j));
  const least = Math.min(NOTABLE_WEIGHT, Math.max(...outside.map((j) => Math.abs(weights[j]))));
  return outside.filter((j) => Math.abs(weights[j]) >= least);
}

/** Mixing that the mask allows can be strong enough to mislead correlations. This matching puts the most weight inside. */
function matchingThatFits(mask: BitMatrix, mixing: readonly (readonly number[])[]): Matching {
  const gains = mixing.map((weights) => weights.map(() => 0));
  mixing.forEach((weights, i) => {
    for (const j of onesInRow(mask, i)) weights.forEach((weight, column) => (gains[j][column] += weight ** 2));
  });
  return bestMatching(gains);
}
