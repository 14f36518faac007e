import type { Budget } from '../budget.js';
import type { Arithmetic } from './arithmetic.js';
import { equilibrate, type Matrix } from './elimination.js';

/** Covers the error of passing through logarithms of sizes, and that of the factorisation, for each unit of size. */
const SLACK = 16 * Number.EPSILON;

/**
 * Whether the columns are certainly independent, because the least singular value exceeds the norm of all errors.
 * False decides nothing. Error bounds grow at every step of an elimination; these do not, and plain doubles are quick.
 */
export function certifiesFullRank<T>(field: Arithmetic<T>, matrix: Matrix<T>, budget: Budget): boolean {
  const { rowScales, columnScales } = equilibrate(field, matrix);
  const used = [...matrix.keys()].filter((i) => rowScales[i] > -Infinity);
  if (used.length < columnScales.length || columnScales.includes(-Infinity)) return false;
  let squaredError = 0;
  const columns = columnScales.map((columnScale, j) =>
    Float64Array.from(used, (i) => {
      const entry = matrix[i][j];
      if (entry === field.zero) return 0;
      const log2Size = field.log2Size(entry);
      const size = 2 ** (log2Size - rowScales[i] - columnScale);
      const slack = SLACK * (Math.abs(log2Size) + Math.abs(rowScales[i]) + columnScales.length);
      squaredError += (size * (field.relativeError(entry) + slack)) ** 2;
      return field.isCertainlyNonzero(entry) ? field.sign(entry) * size : 0;
    }),
  );
  // The least singular value of the triangular factor is at least one over the Frobenius norm of its inverse.
  return 4 * squaredError * squaredNormOfInverse(triangularFactor(columns, budget)) < 1;
}

/** R of the QR factorisation by modified Gram-Schmidt, column by column. Overwrites the columns. */
function triangularFactor(columns: Float64Array[], budget: Budget): Float64Array[] {
  return columns.map((column, j) => {
    budget.spend((j * column.length) / 20);
    const factor = new Float64Array(j + 1);
    for (let k = 0; k < j; k++) {
      const unit = columns[k];
      const along = (factor[k] = innerProduct(unit, column));
      if (along !== 0) for (let i = 0; i < column.length; i++) column[i] -= along * unit[i];
    }
    factor[j] = Math.sqrt(innerProduct(column, column));
    for (let i = 0; i < column.length; i++) column[i] /= factor[j];
    return factor;
  });
}

function squaredNormOfInverse(columns: readonly Float64Array[]): number {
  let sum = 0;
  columns.forEach((_, j) => {
    const solution = new Float64Array(j + 1).fill(1, j);
    for (let k = j; k >= 0; k--) {
      const entry = solution[k] / columns[k][k];
      for (let i = 0; i < k; i++) solution[i] -= entry * columns[k][i];
      sum += entry * entry;
    }
  });
  return sum;
}

function innerProduct(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
