// Ranks and null spaces in any arithmetic. Matrices are arrays of rows.
import { range } from '../partition.js';
import { dot, subtractProduct, type Arithmetic } from './arithmetic.js';

export type Matrix<T> = readonly (readonly T[])[];

/** A basis of the row space in which `rows[k]` has a one in column `pivots[k]` and zeros in the other pivot columns. */
export interface Echelon<T> {
  readonly rows: T[][];
  readonly pivots: number[];
}

/** The reduced form; the rank is the number of pivots. Throws `Imprecise` if the rank is in doubt. */
export function reduce<T>(field: Arithmetic<T>, matrix: Matrix<T>): Echelon<T> {
  const { rows, pivots, rest } = eliminate(field, matrix);
  for (const row of rest) for (const entry of row) field.sign(entry);
  for (let k = rows.length - 1; k > 0; k--) for (let j = 0; j < k; j++) clear(field, rows[j], rows[k], pivots[k]);
  return { rows, pivots };
}

/** The rows and columns of a submatrix that is certainly invertible, as large as it gets without judging any zero. */
export function invertiblePart<T>(field: Arithmetic<T>, matrix: Matrix<T>): { sources: number[]; pivots: number[] } {
  return eliminate(field, matrix);
}

/** A basis of the vectors that every row annihilates. Each has a support within which no smaller one lies. */
export function nullSpace<T>(field: Arithmetic<T>, matrix: Matrix<T>, columns: number): T[][] {
  const { rows, pivots } = reduce(field, matrix);
  const free = range(columns).filter((column) => !pivots.includes(column));
  return free.map((column) => {
    const vector = unitVector(field, columns, column);
    pivots.forEach((pivot, k) => (vector[pivot] = field.negate(rows[k][column])));
    return vector;
  });
}

/** The inverse of a square matrix, or `undefined` if it is not certainly invertible. */
export function invert<T>(field: Arithmetic<T>, matrix: Matrix<T>): T[][] | undefined {
  const size = matrix.length;
  const augmented = matrix.map((row, i) => [...row, ...unitVector(field, size, i)]);
  const { rows, pivots } = eliminate(field, augmented, size);
  if (pivots.length < size) return undefined;
  for (let k = size - 1; k > 0; k--) for (let j = 0; j < k; j++) clear(field, rows[j], rows[k], pivots[k]);
  return range(size).map((column) => rows[pivots.indexOf(column)].slice(size));
}

/** The sign of a square matrix's determinant, or 0 where it is not certain. */
export function determinantSign<T>(field: Arithmetic<T>, matrix: Matrix<T>): number {
  const { sources, pivots, pivotSigns } = eliminate(field, matrix);
  if (pivots.length < matrix.length) return 0;
  let sign = pivotSigns;
  for (let k = 0; k < pivots.length; k++) {
    for (let j = 0; j < k; j++) if (sources[j] > sources[k] !== pivots[j] > pivots[k]) sign = -sign;
  }
  return sign;
}

/** A basis of those vectors in the span of `basis` that `row` annihilates, or `undefined` if it annihilates them all. */
export function annihilatedBy<T>(field: Arithmetic<T>, basis: Matrix<T>, row: readonly T[]): T[][] | undefined {
  const products = basis.map((vector) => dot(field, vector, row));
  const certain = [...products.keys()].filter((i) => field.isCertainlyNonzero(products[i]));
  if (certain.length === 0) {
    for (const product of products) field.sign(product);
    return undefined;
  }
  const pivot = certain.reduce((a, b) => (field.relativeError(products[b]) < field.relativeError(products[a]) ? b : a));
  return withoutDirection(
    field,
    basis,
    products.map((product) => field.divide(product, products[pivot])),
    pivot,
  );
}

/** Each vector but the one at `pivot`, less its multiple of that one. */
export function withoutDirection<T>(
  field: Arithmetic<T>,
  basis: Matrix<T>,
  multiples: readonly T[],
  pivot: number,
): T[][] {
  return basis.flatMap((vector, i) =>
    i === pivot ? [] : [vector.map((entry, j) => subtractProduct(field, entry, multiples[i], basis[pivot][j]))],
  );
}

export function identity<T>(field: Arithmetic<T>, size: number): T[][] {
  return range(size).map((position) => unitVector(field, size, position));
}

function unitVector<T>(field: Arithmetic<T>, size: number, position: number): T[] {
  return Array.from({ length: size }, (_, i) => (i === position ? field.one : field.zero));
}

export function transpose<T>(matrix: Matrix<T>): T[][] {
  return (matrix[0] ?? []).map((_, column) => matrix.map((row) => row[column]));
}

/** The log2 sizes to divide rows and then columns by, so that the largest entry of each is 1. */
export function equilibrate<T>(
  field: Arithmetic<T>,
  matrix: Matrix<T>,
): { rowScales: number[]; columnScales: number[] } {
  const columnScales = (matrix[0] ?? []).map(() => -Infinity);
  const rowScales = matrix.map((row) => {
    const sizes = row.map((entry) => (field.isCertainlyNonzero(entry) ? field.log2Size(entry) : -Infinity));
    const scale = sizes.reduce((a, b) => Math.max(a, b), -Infinity);
    if (scale > -Infinity) sizes.forEach((size, j) => (columnScales[j] = Math.max(columnScales[j], size - scale)));
    return scale;
  });
  return { rowScales, columnScales };
}

/** Forward elimination, with pivots from the first `width` columns, until no certainly nonzero entry is left there. */
function eliminate<T>(field: Arithmetic<T>, matrix: Matrix<T>, width = matrix[0]?.length ?? 0) {
  const scales = field.isExact ? undefined : equilibrate(field, matrix);
  const work = matrix.map((row) => [...row]);
  let open = range(work.length);
  const sources: number[] = [];
  const pivots: number[] = [];
  let pivotSigns = 1;
  while (pivots.length < width) {
    let [source, pivot, best] = [-1, -1, -Infinity];
    for (const i of open) {
      for (let j = 0; j < width; j++) {
        if (!field.isCertainlyNonzero(work[i][j])) continue;
        const size = scales ? field.log2Size(work[i][j]) - scales.rowScales[i] - scales.columnScales[j] : 0;
        if (source < 0 || size > best) [source, pivot, best] = [i, j, size];
      }
      if (source >= 0 && !scales) break;
    }
    if (source < 0) break;
    const divisor = work[source][pivot];
    work[source] = work[source].map((entry, j) => (j === pivot ? field.one : field.divide(entry, divisor)));
    open = open.filter((i) => i !== source);
    for (const i of open) clear(field, work[i], work[source], pivot);
    pivotSigns *= field.sign(divisor);
    sources.push(source);
    pivots.push(pivot);
  }
  return { rows: sources.map((i) => work[i]), rest: open.map((i) => work[i]), sources, pivots, pivotSigns };
}

/** Subtracts the multiple of `pivotRow`, which has a one in `column`, that leaves a zero there. */
function clear<T>(field: Arithmetic<T>, row: T[], pivotRow: readonly T[], column: number): void {
  const factor = row[column];
  if (factor === field.zero) return;
  for (let j = 0; j < row.length; j++)
    row[j] = j === column ? field.zero : subtractProduct(field, row[j], factor, pivotRow[j]);
}
