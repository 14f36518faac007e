// Whether symmetric matrices can be made block diagonal together, over the reals. Splits correspond to projections in
// their centre: the matrices X for which every HX is symmetric.
import { dot, Imprecise, subtractProduct, type Arithmetic } from '../../../math/arithmetic/arithmetic.js';
import {
  invertiblePart,
  invert,
  nullSpace,
  reduce,
  transpose,
  type Matrix,
} from '../../../math/arithmetic/elimination.js';
import { certifiesFullRank } from '../../../math/arithmetic/rank-certificate.js';
import { UNCHECKED } from '../../../math/arithmetic/unchecked.js';
import type { Budget } from '../../../math/budget.js';
import { Partition, range } from '../../../math/partition.js';
import { Undecidable } from '../../verdicts.js';
import { alignedSplit, canonicalBasis, type Split } from '../splits.js';

/** What the iteration below leaves of an entry that should be zero. */
const RESIDUE = 1e-11;
/** Of the centre's equations, which grow with the fourth power of a factor's size. */
const MOST_COEFFICIENTS = 5_000_000;

/** The finest split that the forms, symmetric matrices of this size, share; `undefined` if they share none. */
export function splitForms<T>(
  field: Arithmetic<T>,
  forms: readonly Matrix<T>[],
  size: number,
  budget: Budget,
): Split | undefined {
  if (size === 1) return undefined;
  const upper = forms.map((form) => form.flatMap((row, a) => row.slice(a)));
  if (upper.length > 0 && certifiesFullRank(field, upper, budget)) return undefined;
  const spanning = invertiblePart(field, upper).sources.map((i) => forms[i]);
  if ((spanning.length * size ** 4) / 2 > MOST_COEFFICIENTS)
    throw new Undecidable(`A factor of ${size} latents is too large to split.`);
  // The identity is always in the centre, so the rank is full without one of its entries exactly if nothing else is.
  const withoutFirst = centreEquations(field, spanning, size).map((equation) => equation.slice(1));
  if (spanning.length > 0 && certifiesFullRank(field, withoutFirst, budget)) return undefined;
  if (reduce(field, upper).pivots.length > spanning.length) throw new Imprecise();

  const partition = new Partition(size);
  for (const form of spanning)
    form.forEach((row, a) => row.forEach((entry, b) => field.sign(entry) !== 0 && partition.join([a, b])));
  const spreading = partition.count === 1 ? spreadingElement(field, spanning, size) : undefined;
  const split = spreading ? spectralSplit(numbersOf(field, spreading)) : alignedSplit(partition.groups(), size);
  return split?.flatMap((part) =>
    refine(
      spanning.map((form) => numbersOf(field, form)),
      part,
      budget,
    ),
  );
}

/** One row for each form and each a < b: (HX)[a][b] - (HX)[b][a], over the entries of X row by row. */
function centreEquations<T>(field: Arithmetic<T>, forms: readonly Matrix<T>[], size: number): T[][] {
  return forms.flatMap((form) =>
    range(size).flatMap((b) =>
      range(b).map((a) =>
        range(size).flatMap((c) =>
          range(size).map((column) =>
            column === b ? form[a][c] : column === a ? field.negate(form[b][c]) : field.zero,
          ),
        ),
      ),
    ),
  );
}

/**
 * A traceless X in the centre with tr(X²) > 0. Its eigenvalues then have real parts of both signs, which gives a
 * projection, and every projection gives such an X. A random element would often miss it.
 */
function spreadingElement<T>(field: Arithmetic<T>, forms: readonly Matrix<T>[], size: number): Matrix<T> | undefined {
  const square = (flat: readonly T[]) => range(size).map((a) => flat.slice(a * size, (a + 1) * size));
  const traceOfProduct = (x: readonly T[], y: readonly T[]) => dot(field, x, transpose(square(y)).flat());
  const minus = (x: readonly T[], multiple: T, y: readonly T[]) =>
    x.map((entry, i) => subtractProduct(field, entry, multiple, y[i]));
  const trace = range(size * size).map((i) => (i % (size + 1) === 0 ? field.one : field.zero));
  let elements = nullSpace(field, [...centreEquations(field, forms, size), trace], size * size);
  // Diagonalises the form tr(XY) by congruence, until a positive direction shows or none is left.
  while (elements.length > 0) {
    const signs = elements.map((x) => field.sign(traceOfProduct(x, x)));
    if (signs.includes(1)) return square(elements[signs.indexOf(1)]);
    const pivot = elements[Math.max(0, signs.indexOf(-1))];
    elements = elements.filter((x) => x !== pivot);
    if (signs.includes(-1)) {
      elements = elements.map((x) =>
        minus(x, field.divide(traceOfProduct(x, pivot), traceOfProduct(pivot, pivot)), pivot),
      );
      continue;
    }
    for (const x of elements) {
      const sign = field.sign(traceOfProduct(x, pivot));
      if (sign !== 0) return square(minus(x, sign > 0 ? field.negate(field.one) : field.one, pivot));
    }
  }
  return undefined;
}

/** The spaces of the eigenvalues to either side of a line, from Newton's iteration for the matrix sign function. */
function spectralSplit(x: Matrix<number>): Split {
  const spread = Math.sqrt(
    x.reduce((sum, row, a) => sum + row.reduce((inner, entry, b) => inner + entry * x[b][a], 0), 0),
  );
  // Below the largest real part, and at an odd place so that no eigenvalue lies on the line.
  const line = Math.SQRT1_2 / (2 * x.length);
  let sign = x.map((row, a) => row.map((entry, b) => entry / spread - (a === b ? line : 0)));
  for (let step = 0; step < 60; step++) {
    const inverse = invert(UNCHECKED, sign);
    if (!inverse) throw new Imprecise();
    sign = sign.map((row, a) => row.map((entry, b) => (entry + inverse[a][b]) / 2));
  }
  const split = [1, -1].map((side) =>
    canonicalBasis(transpose(sign).map((column, b) => column.map((entry, a) => side * entry + Number(a === b)))),
  );
  if (split.flat().length !== x.length) throw new Imprecise();
  return split.map((part) =>
    part.map((direction) => direction.map((entry) => (Math.abs(entry) < RESIDUE ? 0 : entry))),
  );
}

/** Splits one part further, in doubles: the verdict is settled, and this only makes the witness finer. */
function refine(forms: readonly Matrix<number>[], part: Split[number], budget: Budget): Split {
  const restricted = forms.map((form) => {
    const images = part.map((direction) => form.map((row) => dot(UNCHECKED, row, direction)));
    return part.map((direction) => images.map((image) => dot(UNCHECKED, direction, image)));
  });
  try {
    const inPart = (weights: readonly number[]) => transpose(part).map((entries) => dot(UNCHECKED, entries, weights));
    return (
      splitForms(UNCHECKED, restricted, part.length, budget)?.map((inner) => canonicalBasis(inner.map(inPart))) ?? [
        part,
      ]
    );
  } catch (error) {
    if (error instanceof Imprecise) return [part];
    throw error;
  }
}

/** Scaled so that the largest entry is 1. */
function numbersOf<T>(field: Arithmetic<T>, matrix: Matrix<T>): number[][] {
  const largest = matrix
    .flat()
    .filter((entry) => field.isCertainlyNonzero(entry))
    .reduce((a, b) => (field.log2Size(b) > field.log2Size(a) ? b : a));
  return matrix.map((row) => row.map((entry) => field.toNumber(field.divide(entry, largest))));
}
