import { EigenvalueDecomposition, type Matrix } from 'ml-matrix';

/** Of a symmetric matrix, largest first. The axes are columns. */
export function eigenOf(matrix: Matrix): { axes: Matrix; values: number[] } {
  const { eigenvectorMatrix, realEigenvalues } = new EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  return { axes: eigenvectorMatrix.flipRows(), values: realEigenvalues.toReversed() };
}
