// Where one latent has all the neighbours of another, adding the other to it changes no edge. Only the independence
// of the latents' noise settles that mixing.
import { CholeskyDecomposition, correlation, inverse, Matrix, solve } from 'ml-matrix';
import { consistencyMask } from '../../../analysis/sparsity/mask.js';
import { bitsFromRows, getBit } from '../../../math/bit-matrix.js';
import { range } from '../../../math/partition.js';
import type { Graphs } from '../../estimator.js';

/** Residual lengths whose mean square is so many times their median square are errors of the fit, not noise. */
const HEAVY_TAILS = 1.4;
const LARGEST_CHANCE_CORRELATION = 0.15;

/**
 * The map that regresses such mixing out of the residuals. Where the noise is too faint to show in them, the latents
 * at the `first` step serve, if they are uncorrelated wherever the graph lets that be seen.
 */
export function unmixing({ time, action }: Graphs, residuals: Matrix, first?: Matrix): Matrix {
  const mask = consistencyMask(bitsFromRows(time), bitsFromRows(action));
  const latents = range(residuals.columns);
  const white = residuals.mmul(inverse(covarianceRoot(residuals)).transpose());
  const lengths = white.to2DArray().map((row) => Math.hypot(...row));
  const order = range(residuals.rows).sort((a, b) => lengths[a] - lengths[b]);
  const isNoise = latents.length < HEAVY_TAILS * lengths[order[order.length >> 1]] ** 2;
  const isUncorrelated = (rows: Matrix) => {
    const correlations = correlation(rows);
    const isFixed = (i: number, j: number) => !getBit(mask, i, j) && !getBit(mask, j, i);
    return latents.every((i) =>
      latents.every((j) => !isFixed(i, j) || Math.abs(correlations.get(i, j)) < LARGEST_CHANCE_CORRELATION),
    );
  };
  if (process.env.verbose)
    console.log('tails', latents.length / lengths[order[order.length >> 1]] ** 2, first && isUncorrelated(first));
  const rows =
    first && !isNoise && isUncorrelated(first) ? first : residuals.subMatrixRow(order.slice(0, 0.8 * order.length));

  const map = Matrix.eye(latents.length);
  for (const i of latents) {
    const others = latents.filter((j) => getBit(mask, j, i) && !getBit(mask, i, j));
    if (others.length === 0) continue;
    const slopes = solve(rows.subMatrixColumn(others), rows.subMatrixColumn([i]));
    others.forEach((j, k) => map.set(i, j, -slopes.get(k, 0)));
  }
  return map;
}

/** L such that L L' is the mean of the rows' outer products. */
export function covarianceRoot(rows: Matrix): Matrix {
  const covariance = rows.transpose().mmul(rows).div(rows.rows);
  const ridge = Matrix.eye(rows.columns).mul(1e-9 * covariance.trace() + 1e-20);
  return new CholeskyDecomposition(covariance.add(ridge)).lowerTriangularMatrix;
}
