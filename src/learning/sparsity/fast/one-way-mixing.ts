// Where one latent has all the neighbours of another, adding the other to it changes no edge. Only the independence
// of the latents' noise settles that mixing.
import { correlation, inverse, Matrix, SingularValueDecomposition, solve } from 'ml-matrix';
import { consistencyMask } from '../../../analysis/sparsity/mask.js';
import { bitsFromRows, getBit } from '../../../math/bit-matrix.js';
import { range } from '../../../math/partition.js';
import type { Graphs } from '../../estimator.js';
import { covarianceRoot } from '../../training/covariance-root.js';

const LARGEST_CHANCE_CORRELATION = 0.15;

/** The centred latents at both ends of some sequences. */
export interface Ends {
  readonly first: Matrix;
  readonly last: Matrix;
}

/**
 * The map that regresses such mixing out. Faint noise drowns in the fit's own errors, so the first step serves in place
 * of the residuals where it is a fresh start, and uncorrelated wherever the graph lets that be seen.
 */
export function unmixing({ time, action }: Graphs, residuals: Matrix, ends?: Ends): Matrix {
  const mask = consistencyMask(bitsFromRows(time), bitsFromRows(action));
  const latents = range(residuals.columns);
  const isUncorrelated = (rows: Matrix) => {
    const correlations = correlation(rows);
    const isOpen = (i: number, j: number) => getBit(mask, i, j) || getBit(mask, j, i);
    return latents.every((i) =>
      latents.every((j) => isOpen(i, j) || Math.abs(correlations.get(i, j)) < LARGEST_CHANCE_CORRELATION),
    );
  };
  const rows = ends && isFreshStart(ends) && isUncorrelated(ends.first) ? ends.first : typicalRows(residuals);

  const map = Matrix.eye(latents.length);
  for (const i of latents) {
    const others = latents.filter((j) => getBit(mask, j, i) && !getBit(mask, i, j));
    if (others.length === 0) continue;
    const slopes = solve(rows.subMatrixColumn(others), rows.subMatrixColumn([i]));
    others.forEach((j, k) => map.set(i, j, -slopes.get(k, 0)));
  }
  return map;
}

/** Whether the covariance changes along the sequences, as it would not if they were cut from a running process. */
function isFreshStart({ first, last }: Ends): boolean {
  const stretches = new SingularValueDecomposition(solve(covarianceRoot(first), covarianceRoot(last))).diagonal;
  const chance = 0.05 + 2 * Math.sqrt(first.columns / first.rows);
  return stretches.some((stretch) => Math.abs(Math.log(stretch)) > chance);
}

/** Without the longest fifth. */
function typicalRows(rows: Matrix): Matrix {
  const white = rows.mmul(inverse(covarianceRoot(rows)).transpose());
  const lengths = white.to2DArray().map((row) => Math.hypot(...row));
  return rows.subMatrixRow(
    range(rows.rows)
      .sort((a, b) => lengths[a] - lengths[b])
      .slice(0, 0.8 * rows.rows),
  );
}
