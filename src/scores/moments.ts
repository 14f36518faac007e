import { addColumnProducts, addMultiple, cholesky, dot, paddedWidth, ROWS_AT_ONCE } from './products.js';
import { copyCentred, type Samples } from './samples.js';

/** Below this share of a column's variance, products of columns no longer resolve what the others leave of it. */
const LEAST_PIVOT = 1e-6;

/** The centred second moments of learned and true columns, from one pass, which serve MCC, R and R_con alike. */
export class Moments {
  private readonly width: number;
  private readonly gram: Float64Array;
  /** The learned columns, then the true ones, then a column of ones that finds what rounding left of the means. */
  private readonly ones: number;

  constructor(
    private readonly truth: Samples,
    private readonly learned: Samples,
  ) {
    this.ones = learned.columns + truth.columns;
    this.width = paddedWidth(this.ones + 1);
    this.gram = new Float64Array(this.width ** 2);
    this.forEachBlock((block, count) => addColumnProducts(block, ROWS_AT_ONCE, 0, count, this.width, this.gram));
  }

  /** Row = true column, column = learned column. A constant column correlates 0 with everything. */
  correlations(): number[][] {
    const { columns } = this.learned;
    return Array.from({ length: this.truth.columns }, (_, i) =>
      Array.from({ length: columns }, (_, j) => this.correlation(j, columns + i)),
    );
  }

  /**
   * Every standardised column as a short vector, in an orthonormal basis that spans the learned columns. Least squares
   * on these vectors gives the same answers as on the samples.
   */
  coordinates(): { truth: Float64Array[]; learned: Float64Array[] } {
    const { columns } = this.learned;
    const vectors = cholesky((i, j) => this.correlation(i, j), columns, this.ones, LEAST_PIVOT) ?? this.reflect();
    return { learned: vectors.slice(0, columns), truth: vectors.slice(columns) };
  }

  /** Householder's QR over the samples again: slower than products, but accurate for nearly collinear columns. */
  private reflect(): Float64Array[] {
    const size = this.learned.columns;
    const vectors = Array.from({ length: this.ones }, () => new Float64Array(size));
    this.forEachBlock((block, count) => {
      const below = vectors.map((_, j) => {
        const [offset, scale] = [
          this.sum(j) / this.truth.rows,
          this.covariance(j, j) > 0 ? this.covariance(j, j) ** -0.5 : 0,
        ];
        const column = block.subarray(j * ROWS_AT_ONCE, j * ROWS_AT_ONCE + count);
        for (let i = 0; i < count; i++) column[i] = (column[i] - offset) * scale;
        return column;
      });
      for (let k = 0; k < size; k++) {
        const [top, squares] = [vectors[k][k], dot(below[k], below[k])];
        if (squares < 1e-200) continue;
        const length = (top > 0 ? -1 : 1) * Math.sqrt(top * top + squares);
        const head = top - length;
        vectors[k][k] = length;
        for (let j = k + 1; j < vectors.length; j++) {
          const factor = (head * vectors[j][k] + dot(below[k], below[j])) / (length * head);
          vectors[j][k] += factor * head;
          addMultiple(below[j], factor, below[k]);
        }
      }
    });
    return vectors;
  }

  private forEachBlock(visit: (block: Float64Array, count: number) => void): void {
    const { truth, learned } = this;
    const block = new Float64Array(this.width * ROWS_AT_ONCE).fill(1, this.ones * ROWS_AT_ONCE);
    for (let from = 0; from < truth.rows; from += ROWS_AT_ONCE) {
      const count = Math.min(ROWS_AT_ONCE, truth.rows - from);
      for (let j = 0; j < learned.columns; j++) copyCentred(learned, j, from, count, block, j * ROWS_AT_ONCE);
      for (let i = 0; i < truth.columns; i++)
        copyCentred(truth, i, from, count, block, (learned.columns + i) * ROWS_AT_ONCE);
      visit(block, count);
    }
  }

  private sum(column: number): number {
    return this.gram[column * this.width + this.ones];
  }

  /** For i ≤ j, and not divided by the number of samples. */
  private covariance(i: number, j: number): number {
    return this.gram[i * this.width + j] - (this.sum(i) * this.sum(j)) / this.truth.rows;
  }

  private correlation(i: number, j: number): number {
    const variances = this.covariance(i, i) * this.covariance(j, j);
    return variances > 0 ? Math.max(-1, Math.min(1, this.covariance(i, j) / Math.sqrt(variances))) : 0;
  }
}
