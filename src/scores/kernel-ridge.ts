import { range } from '../math/partition.js';
import { Random } from '../math/random.js';
import { kernelSeries, type KernelFactor } from './kernel-series.js';
import {
  addColumnProducts,
  addCombinations,
  addMultiple,
  cholesky,
  dot,
  paddedWidth,
  ROWS_AT_ONCE,
  solveTriangular,
} from './products.js';

/** The factor is complete when the trace that it leaves out is this small a share of the kernel's. */
const TRACE_LEFT = 1e-3;
const MAX_RANK = 420;
const PIVOTS_AT_ONCE = 4;
/** Conjugate gradients stop at this residual, relative to the target. */
const RESIDUAL = 2e-3;
const MAX_ITERATIONS = 100;

/**
 * Kernel ridge regression (RBF, γ = 1/dimension, ridge 1) from one slot, fitted on its first `fitted` rows. The kernel
 * of a few dimensions is close to a low-rank LLᵀ, which is found once and serves every target. Where it is not, that
 * factor preconditions conjugate gradients on the kernel itself, which is never stored.
 */
export class KernelRidge {
  private readonly rows: number;
  private readonly dimension: number;
  /** Row by row, scaled so that γ is 1. */
  private readonly points: Float64Array;
  private readonly factor: Float64Array[];
  /** The Cholesky factor of LᵀL + ridge, over the fitted rows. */
  private readonly triangle: Float64Array[];
  private readonly isComplete: boolean;

  constructor(
    inputs: readonly Float64Array[],
    private readonly fitted: number,
    /** Room for the factor, from `KernelRidge.workspace`. It is this object's until it is given to another. */
    workspace = KernelRidge.workspace(inputs[0].length),
  ) {
    const [rows, dimension] = [inputs[0].length, inputs.length];
    [this.rows, this.dimension] = [rows, dimension];
    this.points = new Float64Array(rows * dimension).map(
      (_, at) => inputs[at % dimension][Math.floor(at / dimension)] / Math.sqrt(dimension),
    );
    // A small kernel is cheap to factorise almost whole, and each of its few held-out rows counts for much.
    const enough = TRACE_LEFT * rows * Math.min(1, rows / 4000);
    const series = kernelSeries(inputs, fitted, enough, workspace);
    this.factor = series?.columns ?? [];
    this.isComplete = series !== undefined || this.factorise(workspace, enough);
    const [rank, gram] = [this.factor.length, series?.gram ?? this.gramOf(workspace)];
    this.triangle = cholesky((i, j) => gram(i, j) + Number(i === j), rank, rank, 0)!;
  }

  /** The system gives memory only to the columns that get used. */
  static workspace(rows: number): Float64Array {
    return new Float64Array(rows * paddedWidth(MAX_RANK));
  }

  /** Each target's predictions for all rows. */
  predict(targets: readonly Float64Array[]): Float64Array[] {
    if (this.isComplete) return this.lowRankFits(targets, this.rows);
    return this.timesKernel(this.solve(targets), this.rows);
  }

  /** Randomly pivoted Cholesky: pivots are drawn by what the factor still lacks, so outliers do not use up the rank. */
  private factorise(workspace: Float64Array, enough: number): boolean {
    const { rows, factor } = this;
    const random = new Random(0);
    const lacking = new Float64Array(rows).fill(1);
    const place = (k: number) => workspace.subarray(k * rows, (k + 1) * rows);
    for (let trace = rows; trace > enough;) {
      const known = factor.length;
      if (known + PIVOTS_AT_ONCE > MAX_RANK) return false;
      const pivots = range(PIVOTS_AT_ONCE).map(() => drawByWeight(lacking, random.uniform() * trace));
      const columns = pivots.map((pivot, k) => this.kernelRow(pivot, place(known + k), rows));
      const overlaps = (pivot: number, earlier: readonly Float64Array[]) =>
        Float64Array.from(earlier, (column) => -column[pivot]);
      addCombinations(
        columns,
        factor,
        pivots.map((pivot) => overlaps(pivot, factor)),
      );
      pivots.forEach((pivot, k) => {
        const before = columns[k][pivot];
        addCombinations([columns[k]], factor.slice(known), [overlaps(pivot, factor.slice(known))]);
        // A pivot may lie next to one that was drawn with it.
        if (!(columns[k][pivot] > 0.1 * before)) return;
        const column = place(factor.length);
        column.set(columns[k]);
        trace = takeColumn(column, 1 / Math.sqrt(column[pivot]), lacking);
        factor.push(column);
      });
    }
    return true;
  }

  private gramOf(workspace: Float64Array): KernelFactor['gram'] {
    const { rows, fitted } = this;
    const width = paddedWidth(this.factor.length);
    const gram = new Float64Array(width * width);
    for (let from = 0; from < fitted; from += ROWS_AT_ONCE) {
      addColumnProducts(workspace, rows, from, Math.min(fitted, from + ROWS_AT_ONCE), width, gram);
    }
    return (i, j) => gram[i * width + j];
  }

  private kernelRow(row: number, into: Float64Array, count: number): Float64Array {
    const { points, dimension } = this;
    for (let other = 0, at = 0; other < count; other++) {
      let distance = 0;
      for (let k = row * dimension, end = k + dimension; k < end; k++, at++) {
        const difference = points[k] - points[at];
        distance += difference * difference;
      }
      into[other] = Math.exp(-distance);
    }
    return into;
  }

  /** L (LᵀL + 1)⁻¹ Lᵀ target, on the first `count` rows. */
  private lowRankFits(targets: readonly Float64Array[], count: number): Float64Array[] {
    const { factor, triangle, fitted } = this;
    const weights = targets.map(() => new Float64Array(factor.length));
    triangle.forEach((column, j) => {
      weights.forEach((solution, t) => {
        solution[j] = (dot(factor[j], targets[t], fitted) - dot(column, solution, j)) / column[j];
      });
    });
    for (const solution of weights) solveTriangular(triangle, solution);
    const fits = targets.map(() => new Float64Array(count));
    addCombinations(fits, factor, weights);
    return fits;
  }

  /** (K + 1)⁻¹ target, for all targets in step, so that each entry of K is worked out once an iteration. */
  private solve(targets: readonly Float64Array[]): Float64Array[] {
    const { fitted } = this;
    const systems = targets.map((target) => ({
      solution: new Float64Array(fitted),
      residual: target.slice(0, fitted),
      direction: new Float64Array(fitted),
      energy: Infinity,
      enough: RESIDUAL ** 2 * dot(target, target, fitted),
    }));
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const open = systems.filter(({ residual, enough }) => dot(residual, residual) > enough);
      if (open.length === 0) break;
      const fits = this.lowRankFits(
        open.map(({ residual }) => residual),
        fitted,
      );
      for (const [k, system] of open.entries()) {
        const step = system.residual.slice();
        addMultiple(step, -1, fits[k]);
        const energy = dot(step, system.residual);
        addMultiple(step, energy / system.energy, system.direction);
        [system.direction, system.energy] = [step, energy];
      }
      this.timesKernel(
        open.map(({ direction }) => direction),
        fitted,
      ).forEach((product, k) => {
        const { solution, residual, direction, energy } = open[k];
        addMultiple(product, 1, direction);
        const length = energy / dot(direction, product);
        addMultiple(solution, length, direction);
        addMultiple(residual, -length, product);
      });
    }
    return systems.map(({ solution }) => solution);
  }

  /** The first `count` rows of K, over the fitted columns, times each vector. Symmetry halves the work. */
  private timesKernel(vectors: readonly Float64Array[], count: number): Float64Array[] {
    const products = vectors.map(() => new Float64Array(count));
    const entries = new Float64Array(this.fitted);
    for (let row = 0; row < count; row++) {
      const isFitted = row < this.fitted;
      this.kernelRow(row, entries, isFitted ? row : this.fitted);
      vectors.forEach((vector, k) => {
        products[k][row] = isFitted
          ? vector[row] + dotAndMirror(entries, vector, products[k], row)
          : dot(entries, vector);
      });
    }
    return products;
  }
}

/** The position where the running sum of the weights passes `share`. */
function drawByWeight(weights: Float64Array, share: number): number {
  let at = 0;
  while (at < weights.length - 1 && (share -= weights[at]) > 0) at++;
  return at;
}

/** Scales a new column of the factor, and gives the trace that is still lacking. */
function takeColumn(column: Float64Array, scale: number, lacking: Float64Array): number {
  let trace = 0;
  for (let i = 0; i < column.length; i++) {
    const value = (column[i] *= scale);
    trace += lacking[i] = Math.max(0, lacking[i] - value * value);
  }
  return trace;
}

/** A row's product with the vector, left of the diagonal. The same entries as a column are added to `product`. */
function dotAndMirror(entries: Float64Array, vector: Float64Array, product: Float64Array, row: number): number {
  const own = vector[row];
  let sum = 0;
  for (let i = 0; i < row; i++) {
    sum += entries[i] * vector[i];
    product[i] += entries[i] * own;
  }
  return sum;
}
