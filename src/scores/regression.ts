import { addMultiple, dot, solveTriangular } from './products.js';

/** What is left of a standardised column beside the others, when that is only rounding in doubles. */
const COLLINEAR = 1e-10;

/**
 * Each target's multiple correlation with its own predictors. The rows of a mask repeat and nest, so with the most
 * used predictors first and the lists in order, each fit starts from most of the one before.
 */
export function multipleCorrelations(
  targets: readonly Float64Array[],
  predictors: readonly Float64Array[],
  allowed: readonly (readonly number[])[],
): number[] {
  const uses = predictors.map(() => 0);
  for (const index of allowed.flat()) uses[index]++;
  const lists = allowed.map((indices) => indices.toSorted((a, b) => uses[b] - uses[a] || a - b));
  const keys = lists.map((indices) => indices.join());
  const regression = new Regression(predictors);
  const correlations = targets.map(() => 0);
  for (const i of [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1))) {
    correlations[i] = regression.use(lists[i]).multipleCorrelation(targets[i]);
  }
  return correlations;
}

/** Least squares on standardised columns. A predictor that adds nothing to those before it gets no weight. */
export class Regression {
  private readonly basis: Float64Array[] = [];
  private readonly triangle: Float64Array[] = [];
  private readonly kept: number[] = [];
  /** The predictors in use, each with the size of the basis before it. */
  private readonly chosen: { index: number; rank: number }[] = [];

  constructor(
    private readonly predictors: readonly Float64Array[],
    private readonly collinear = COLLINEAR,
  ) {}

  /** Turns to these predictors. The work on those that the last list also started with is kept. */
  use(indices: readonly number[]): this {
    const changed = this.chosen.findIndex(({ index }, at) => index !== indices[at]);
    if (changed >= 0) {
      const [{ rank }] = this.chosen.splice(changed);
      this.basis.length = this.triangle.length = this.kept.length = rank;
    }
    for (const index of indices.slice(this.chosen.length)) this.add(index);
    return this;
  }

  multipleCorrelation(target: Float64Array): number {
    const shares = this.shares(target);
    return Math.min(1, Math.sqrt(dot(shares, shares)));
  }

  /** One for each predictor, chosen or not. */
  weights(target: Float64Array): number[] {
    const solution = this.shares(target);
    solveTriangular(this.triangle, solution);
    const weights = this.predictors.map(() => 0);
    this.kept.forEach((index, k) => (weights[index] = solution[k]));
    return weights;
  }

  private add(index: number): void {
    const { basis } = this;
    this.chosen.push({ index, rank: basis.length });
    const rest = this.predictors[index].slice();
    const column = new Float64Array(basis.length + 1);
    // A second round removes what rounding left of the first.
    for (let round = 0; round < 2; round++) {
      basis.forEach((direction, k) => {
        const share = dot(direction, rest);
        column[k] += share;
        addMultiple(rest, -share, direction);
      });
    }
    const length = Math.sqrt(dot(rest, rest));
    if (length <= this.collinear) return;
    column[basis.length] = length;
    basis.push(rest.map((value) => value / length));
    this.triangle.push(column);
    this.kept.push(index);
  }

  private shares(target: Float64Array): Float64Array {
    return Float64Array.from(this.basis, (direction) => dot(direction, target));
  }
}
