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
  // Two sums, so that each addition need not wait for the last.
  let even = 0;
  let odd = count & 1 ? a[count - 1] * b[count - 1] : 0;
  for (let i = 1; i < count; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd;
}

export function addMultiple(into: Float64Array, factor: number, other: Float64Array): void {
  for (let i = 0; i < into.length; i++) into[i] += factor * other[i];
}

/**
 * Adds the matrix times `weights[t]` to each `into[t]`. Four columns meet four sums at a time, so that the matrix,
 * which is too large for the processor's caches, is read once for every four sums.
 */
export function addCombinations(
  into: readonly Float64Array[],
  columns: readonly Float64Array[],
  weights: readonly Float64Array[],
): void {
  const [sums, terms] = [into.length & ~3, columns.length & ~3];
  for (let t = 0; t < sums; t += 4) {
    for (let k = 0; k < terms; k += 4) {
      addSixteenMultiples(into.slice(t, t + 4), columns.slice(k, k + 4), weights.slice(t, t + 4), k);
    }
  }
  into.forEach((sum, t) => {
    for (let k = t < sums ? terms : 0; k < columns.length; k++) addMultiple(sum, weights[t][k], columns[k]);
  });
}

// prettier-ignore
function addSixteenMultiples(into: Float64Array[], columns: Float64Array[], w: Float64Array[], k: number): void {
  const p = into[0], q = into[1], r = into[2], s = into[3];
  const as = columns[0], bs = columns[1], cs = columns[2], ds = columns[3];
  const pa = w[0][k], pb = w[0][k + 1], pc = w[0][k + 2], pd = w[0][k + 3];
  const qa = w[1][k], qb = w[1][k + 1], qc = w[1][k + 2], qd = w[1][k + 3];
  const ra = w[2][k], rb = w[2][k + 1], rc = w[2][k + 2], rd = w[2][k + 3];
  const sa = w[3][k], sb = w[3][k + 1], sc = w[3][k + 2], sd = w[3][k + 3];
  for (let i = 0; i < p.length; i++) {
    const a = as[i], b = bs[i], c = cs[i], d = ds[i];
    p[i] += pa * a + pb * b + (pc * c + pd * d);
    q[i] += qa * a + qb * b + (qc * c + qd * d);
    r[i] += ra * a + rb * b + (rc * c + rd * d);
    s[i] += sa * a + sb * b + (sc * c + sd * d);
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
