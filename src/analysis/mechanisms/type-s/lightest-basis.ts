// The basis in which a matrix has the fewest nonzeros, and how all such bases split the space.
import { dot, Imprecise, supportOf, type Arithmetic } from '../../../math/arithmetic/arithmetic.js';
import { annihilatedBy, identity, invert, transpose, type Matrix } from '../../../math/arithmetic/elimination.js';
import { groupBy, Partition } from '../../../math/partition.js';
import { searchMinimal, type Effort } from './minimal-vectors.js';

export interface LightestBasis<T> {
  /** Lightest first. */
  readonly directions: Matrix<T>;
  readonly weights: readonly number[];
  /** Positions in `directions`: the components of the matroid of all vectors that are in some lightest basis. */
  readonly parts: readonly (readonly number[])[];
  /** The positions of the directions that a vector needs, in increasing order. */
  needs(vector: readonly T[]): number[];
}

/** The rows must have full column rank. */
export function lightestBasis<T>(field: Arithmetic<T>, rows: Matrix<T>, effort?: Effort): LightestBasis<T> {
  const size = rows[0].length;
  const candidates: { weight: number; direction: () => readonly T[] }[] = [];
  // No vector of a lightest basis outweighs the heaviest of another basis, such as the declared one.
  const limit = Math.max(...transpose(rows).map((column) => supportOf(field, column).length));
  searchMinimal(field, rows, { limit, visit: (weight, direction) => candidates.push({ weight, direction }) }, effort);
  candidates.sort((a, b) => a.weight - b.weight);

  const directions: (readonly T[])[] = [];
  const weights: number[] = [];
  let annihilators = identity(field, size);
  const take = (weight: number, vector: readonly T[]) => {
    const fewer = annihilatedBy(field, annihilators, vector);
    if (!fewer) return;
    annihilators = fewer;
    directions.push(vector);
    weights.push(weight);
  };
  // Of equal weights, those that are certainly independent go first. They usually suffice, and then no zero is judged.
  for (const [weight, tied] of groupBy(candidates, ({ weight }) => weight)) {
    const doubtful: (readonly T[])[] = [];
    for (let k = 0; k < tied.length && weights.length < size; k++) {
      const vector = tied[k].direction();
      if (annihilators.some((row) => field.isCertainlyNonzero(dot(field, row, vector)))) take(weight, vector);
      else doubtful.push(vector);
    }
    for (const vector of doubtful) if (weights.length < size) take(weight, vector);
  }
  const inverse = directions.length === size ? invert(field, transpose(directions)) : undefined;
  if (!inverse) throw new Imprecise();
  const coordinatesOf = (vector: readonly T[]) => inverse.map((row) => dot(field, row, vector));
  const needs = (vector: readonly T[]) => supportOf(field, coordinatesOf(vector));
  const certainlyNeeds = (vector: readonly T[]) =>
    coordinatesOf(vector).flatMap((entry, k) => (field.isCertainlyNonzero(entry) ? [k] : []));

  const partition = new Partition(size);
  for (const positionsFor of field.isExact ? [needs] : [certainlyNeeds, needs]) {
    for (const { weight, direction } of candidates) {
      if (partition.count === 1 || weight > weights[size - 1]) break;
      const needed = positionsFor(direction());
      // It is in some lightest basis exactly when strictly lighter vectors do not span it.
      if (weights[needed[needed.length - 1]] === weight) partition.join(needed);
    }
  }
  return { directions, weights, parts: partition.groups(), needs };
}

/** The fewest nonzeros of any image, or `cap` if that is less. The rows must have full column rank. */
export function leastWeight<T>(field: Arithmetic<T>, rows: Matrix<T>, cap: number, effort?: Effort): number {
  const search = { limit: cap - 1, visit: (weight: number) => (search.limit = weight - 1) };
  searchMinimal(field, rows, search, effort);
  return search.limit + 1;
}
