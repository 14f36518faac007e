// The change of basis that leaves the fewest entries of the mechanism's Jacobians with any energy. Gradient descent
// through the networks is slow at just this, but by itself it is a small problem.
import { Matrix, QrDecomposition } from 'ml-matrix';
import type { Random } from '../../../math/random.js';
import { turnSensitivities, type Sensitivities } from './sensitivities.js';

/** Random sums of the samples have their zeros in the same places as all of them, and about their energies. */
const SUMS = 48;
const [STARTS, SWEEPS] = [4, 30];
/** Energies below this share of the mean count as none. */
const FLOOR = 1e-3;

/** Rows of unit length, for white latents. The search starts from `guess` and from some rotations. */
export function sparsestBasis(sensitivities: Sensitivities, guess: Matrix, random: Random): Matrix {
  const { latents } = sensitivities;
  const sketch = summed(sensitivities, random);
  const rotation = () =>
    new QrDecomposition(Matrix.rand(latents, latents, { random: () => random.normal() })).orthogonalMatrix;
  const searches = Array.from({ length: STARTS }, (_, start) => {
    const search = new Search(sketch, start === 0 ? guess : rotation());
    // Lowering the floor slowly avoids most local minima.
    for (let sweep = 1; sweep <= SWEEPS; sweep++) {
      search.sweep(sketch.scale * FLOOR ** Math.min(1, (1.3 * sweep) / SWEEPS));
    }
    return { cost: search.cost(sketch.scale * FLOOR), basis: search.basis };
  });
  // The guess wins ties, so that the latents keep their order from one search to the next.
  return searches.reduce((best, search) => (search.cost < best.cost - 1 ? search : best)).basis;
}

function summed(sensitivities: Sensitivities, random: Random): Sensitivities {
  const { samples, values } = sensitivities;
  const sums = new Float64Array((values.length / samples) * SUMS);
  const signs = Float64Array.from(
    { length: samples },
    () => (random.uniform() < 0.5 ? -1 : 1) * Math.sqrt(SUMS / samples),
  );
  for (let entry = 0; entry < values.length / samples; entry++) {
    for (let s = 0; s < samples; s++) sums[entry * SUMS + (s % SUMS)] += signs[s] * values[entry * samples + s];
  }
  return { ...sensitivities, samples: SUMS, values: sums };
}

/**
 * Minimises the sum of log(energy + floor) over all entries, less a multiple of log |det| that keeps the rows apart,
 * by shears: adding t times one latent to another changes one row and two columns of each lag's Jacobian.
 */
class Search {
  readonly basis: Matrix;
  private readonly values: Float64Array;
  private readonly columns: number;
  private readonly barrier: number;
  private logDeterminant: number;
  /** For each entry that a shear changes: its weight, its power of the row's length, and its energy a + 2bt + ct². */
  private readonly terms: Float64Array;
  private count = 0;

  constructor(
    private readonly sketch: Sensitivities,
    start: Matrix,
  ) {
    this.basis = start.clone();
    this.values = turnSensitivities(sketch, start).values;
    this.columns = sketch.weights.length;
    const actionWeight = sketch.weights.slice(sketch.lags * sketch.latents).reduce((a, b) => a + b, 0);
    this.barrier = 2 * sketch.lags + 1.5 * actionWeight;
    this.logDeterminant = new QrDecomposition(start).upperTriangularMatrix
      .diag()
      .reduce((sum, r) => sum + Math.log(Math.abs(r)), 0);
    this.terms = new Float64Array(5 * (this.columns + 2 * sketch.lags * sketch.latents));
  }

  cost(floor: number): number {
    let cost = -this.barrier * this.logDeterminant;
    for (let entry = 0; entry < this.sketch.latents * this.columns; entry++) {
      cost += this.sketch.weights[entry % this.columns] * Math.log(this.dot(entry, entry) + floor);
    }
    return cost;
  }

  sweep(floor: number): void {
    for (let i = 0; i < this.sketch.latents; i++) {
      for (let j = 0; j < this.sketch.latents; j++) if (i !== j) this.improve(i, j, floor);
    }
  }

  /** Lists the entries that change when a multiple of latent j is added to latent i. */
  private collectTerms(i: number, j: number): void {
    const { latents, lags, weights } = this.sketch;
    const { columns } = this;
    this.count = 0;
    for (let column = 0; column < columns; column++) {
      const source = column < lags * latents ? column % latents : -1;
      const [own, added] = [i * columns + column, j * columns + column];
      if (source === j) this.crossingTerm(own, added, own - j + i);
      else this.term(weights[column], source === i ? 0 : -1, own, added, 1);
    }
    for (let row = 0; row < latents; row++) {
      for (let lag = 0; lag < lags && row !== i; lag++) {
        const start = row * columns + lag * latents;
        this.term(1, 0, start + j, start + i, -1);
        this.term(1, 1, start + i, start + i, 0);
      }
    }
  }

  private improve(i: number, j: number, floor: number): void {
    const { terms } = this;
    let correlation = 0;
    for (let k = 0; k < this.sketch.latents; k++) correlation += this.basis.get(i, k) * this.basis.get(j, k);
    const squaredLength = (t: number) => 1 + 2 * t * correlation + t * t;
    this.collectTerms(i, j);
    const costAt = (t: number) => {
      const length = squaredLength(t);
      let cost = (this.barrier / 2) * Math.log(length);
      for (let k = 0; k < this.count; k += 5) {
        const energy = terms[k + 2] + t * (2 * terms[k + 3] + t * terms[k + 4]);
        const scaled = terms[k + 1] === 0 ? energy : terms[k + 1] > 0 ? energy * length : energy / length;
        cost += terms[k] * Math.log(Math.max(0, scaled) + floor);
      }
      return cost;
    };
    // One step of reweighted least squares, tried at a few lengths.
    let [slope, curvature] = [(this.barrier / 2) * correlation, this.barrier / 2];
    for (let k = 0; k < this.count; k += 5) {
      const weight = terms[k] / (terms[k + 2] + floor);
      slope += weight * (terms[k + 3] + terms[k + 1] * terms[k + 2] * correlation);
      curvature += weight * terms[k + 4];
    }
    let [best, least] = [0, costAt(0)];
    for (let t = -slope / curvature; Math.abs(t) > 1e-4 && Math.abs(t) < 2; t *= 2) {
      const cost = costAt(t);
      if (!(cost < least)) break;
      [best, least] = [t, cost];
    }
    if (best !== 0) this.shear(i, j, best, Math.sqrt(squaredLength(best)));
  }

  /** The entry `own` becomes own + sign · t · other. */
  private term(weight: number, power: number, own: number, other: number, sign: number): void {
    if (sign === 0) this.push(weight, power, this.dot(own, own), 0, 0);
    else this.push(weight, power, this.dot(own, own), sign * this.dot(own, other), this.dot(other, other));
  }

  /** The entry in both the row and the column becomes ij + t(jj - ii) - t²·ji. The square is left to later sweeps. */
  private crossingTerm(ij: number, jj: number, ii: number): void {
    const difference = this.dot(jj, jj) - 2 * this.dot(jj, ii) + this.dot(ii, ii);
    this.push(1, -1, this.dot(ij, ij), this.dot(ij, jj) - this.dot(ij, ii), difference);
  }

  private push(weight: number, power: number, a: number, b: number, c: number): void {
    const { terms, count } = this;
    terms[count] = weight;
    terms[count + 1] = power;
    terms[count + 2] = a;
    terms[count + 3] = b;
    terms[count + 4] = c;
    this.count += 5;
  }

  private dot(first: number, second: number): number {
    let sum = 0;
    for (let s = 0; s < SUMS; s++) sum += this.values[first * SUMS + s] * this.values[second * SUMS + s];
    return sum / SUMS;
  }

  private shear(i: number, j: number, t: number, length: number): void {
    const { latents, lags } = this.sketch;
    const { values, columns, basis } = this;
    for (let k = 0; k < latents; k++) basis.set(i, k, (basis.get(i, k) + t * basis.get(j, k)) / length);
    this.logDeterminant -= Math.log(length);
    const row = columns * SUMS;
    for (let k = 0; k < row; k++) values[i * row + k] = (values[i * row + k] + t * values[j * row + k]) / length;
    for (let latent = 0; latent < latents; latent++) {
      for (let lag = 0; lag < lags; lag++) {
        const start = latent * row + lag * latents * SUMS;
        for (let s = 0; s < SUMS; s++) {
          values[start + j * SUMS + s] -= t * values[start + i * SUMS + s];
          values[start + i * SUMS + s] *= length;
        }
      }
    }
  }
}
