import { addMultiple, dot, solveTriangular } from './products.js';

/** What is left of a standardised column beside the others, when that is only rounding in doubles. */
const COLLINEAR = 1e-10;

/** Least squares on standardised columns. A predictor that adds nothing to those before it gets no weight. */
export class Regression {
  private readonly basis: Float64Array[] = [];
  private readonly triangle: Float64Array[] = [];
  private readonly kept: number[] = [];

  constructor(
    private readonly predictors: readonly Float64Array[],
    chosen: readonly number[],
    collinear = COLLINEAR,
  ) {
    for (const index of chosen) {
      const rest = predictors[index].slice();
      const column = new Float64Array(this.basis.length + 1);
      // A second round removes what rounding left of the first.
      for (let round = 0; round < 2; round++) {
        this.basis.forEach((direction, k) => {
          const share = dot(direction, rest);
          column[k] += share;
          addMultiple(rest, -share, direction);
        });
      }
      const length = Math.sqrt(dot(rest, rest));
      if (length <= collinear) continue;
      column[this.basis.length] = length;
      this.basis.push(rest.map((value) => value / length));
      this.triangle.push(column);
      this.kept.push(index);
    }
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

  private shares(target: Float64Array): Float64Array {
    return Float64Array.from(this.basis, (direction) => dot(direction, target));
  }
}
