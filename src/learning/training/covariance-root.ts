import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** L such that L L' is the mean of the rows' outer products. */
export function covarianceRoot(rows: Matrix): Matrix {
  const covariance = rows.transpose().mmul(rows).div(rows.rows);
  const ridge = Matrix.eye(rows.columns).mul(1e-9 * covariance.trace() + 1e-20);
  return new CholeskyDecomposition(covariance.add(ridge)).lowerTriangularMatrix;
}
