// The inner loops of the scores. A matrix is a flat array of columns, each `stride` long.

/** So many rows of a few dozen columns stay in the processor's nearest cache. */
export const ROWS_AT_ONCE = 256;

/**
 * Adds the products of every pair of columns, over the rows from `from` to `to`, to `gram[i * width + j]` for j ≥ i.
 * Three columns meet three at a time, so that nine products cost six reads. `width` is a multiple of three.
 */
export function addColumnProducts(
  matrix: Float64Array,
  stride: number,
  from: number,
  to: number,
  width: number,
  gram: Float64Array,
): void {
  for (let i = 0; i < width; i += 3) {
    for (let j = i; j < width; j += 3)
      addNineProducts(matrix, stride, i * stride + from, (j - i) * stride, to - from, gram, i * width + j, width);
  }
}

/** The width that `addColumnProducts` needs. The columns that it adds must exist, and may hold anything. */
export function paddedWidth(columns: number): number {
  return 3 * Math.ceil(columns / 3);
}

// prettier-ignore
function addNineProducts(
  matrix: Float64Array, stride: number, start: number, apart: number, count: number,
  gram: Float64Array, at: number, width: number,
): void {
  let s00 = 0, s01 = 0, s02 = 0, s10 = 0, s11 = 0, s12 = 0, s20 = 0, s21 = 0, s22 = 0;
  const twice = (2 * stride) | 0;
  for (let a = start, end = start + count; a < end; a++) {
    const b = (a + apart) | 0;
    const b0 = matrix[b], b1 = matrix[(b + stride) | 0], b2 = matrix[(b + twice) | 0];
    const a0 = matrix[a];
    s00 += a0 * b0; s01 += a0 * b1; s02 += a0 * b2;
    const a1 = matrix[(a + stride) | 0];
    s10 += a1 * b0; s11 += a1 * b1; s12 += a1 * b2;
    const a2 = matrix[(a + twice) | 0];
    s20 += a2 * b0; s21 += a2 * b1; s22 += a2 * b2;
  }
  gram[at] += s00; gram[at + 1] += s01; gram[at + 2] += s02;
  at += width;
  gram[at] += s10; gram[at + 1] += s11; gram[at + 2] += s12;
  at += width;
  gram[at] += s20; gram[at + 1] += s21; gram[at + 2] += s22;
}

export function dot(a: Float64Array, b: Float64Array, count = a.length): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

export function addMultiple(into: Float64Array, factor: number, other: Float64Array): void {
  for (let i = 0; i < into.length; i++) into[i] += factor * other[i];
}

/** Adds the matrix times `weights` to `into`. Eight columns to a pass save most of the reading and writing of `into`. */
export function addCombination(into: Float64Array, columns: readonly Float64Array[], weights: Float64Array): void {
  let k = 0;
  for (; k + 8 <= columns.length; k += 8) addEightMultiples(into, columns.slice(k, k + 8), weights.subarray(k));
  for (; k < columns.length; k++) addMultiple(into, weights[k], columns[k]);
}

// prettier-ignore
function addEightMultiples(into: Float64Array, columns: readonly Float64Array[], w: Float64Array): void {
  const a = columns[0], b = columns[1], c = columns[2], d = columns[3];
  const e = columns[4], f = columns[5], g = columns[6], h = columns[7];
  const wa = w[0], wb = w[1], wc = w[2], wd = w[3], we = w[4], wf = w[5], wg = w[6], wh = w[7];
  for (let i = 0; i < into.length; i++) {
    into[i] += wa * a[i] + wb * b[i] + (wc * c[i] + wd * d[i]) + (we * e[i] + wf * f[i] + (wg * g[i] + wh * h[i]));
  }
}

/**
 * Column j of the triangular R with RᵀR = the matrix, and for j ≥ size the solution of Rᵀx = that column. A pivot at or
 * below `least` gives `undefined`, unless its column is all zeros.
 */
export function cholesky(
  entry: (i: number, j: number) => number,
  size: number,
  columns: number,
  least: number,
): Float64Array[] | undefined {
  const factor: Float64Array[] = [];
  for (let j = 0; j < columns; j++) {
    const column = new Float64Array(size);
    for (let i = 0; i < Math.min(j, size); i++) {
      if (factor[i][i] !== 0) column[i] = (entry(i, j) - dot(factor[i], column, i)) / factor[i][i];
    }
    if (j < size && entry(j, j) !== 0) {
      const pivot = entry(j, j) - dot(column, column, j);
      if (pivot <= least) return undefined;
      column[j] = Math.sqrt(pivot);
    }
    factor.push(column);
  }
  return factor;
}

/** Solves Rx = b in place, for a triangular R given by its columns. */
export function solveTriangular(factor: readonly Float64Array[], b: Float64Array): void {
  for (let j = factor.length - 1; j >= 0; j--) {
    b[j] /= factor[j][j];
    for (let i = 0; i < j; i++) b[i] -= b[j] * factor[j][i];
  }
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
