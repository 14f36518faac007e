// The basis of least contrast. Descent alone ends with directions swapped between slots, so the search starts from
// the subspaces in which the gradients gather, and then splits each pair of slots anew.
import { Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { eigenOf } from '../../training/eigen.js';
import { shuffled } from '../../training/rows.js';
import { descendBasis, localContrast, type Candidate } from './basis-descent.js';
import { type Gradients } from './gradients.js';

const ROWS_A_LATENT = 100;
const [STARTS, SEEDS_A_LARGER_SLOT, SWAPS, MOST_SWEEPS] = [3, 2, 3, 5];

const least = <T extends Candidate>(candidates: readonly T[]) =>
  candidates.reduce((best, candidate) => (candidate.contrast < best.contrast ? candidate : best));

/** For gradients with respect to white latents. */
export function leastContrastBasis(gradients: Gradients, slots: readonly number[], random: Random): Matrix {
  const { latents } = gradients;
  if (slots.length === 1) return Matrix.eye(latents);
  const rows = gradients.sample(ROWS_A_LATENT * latents, random);
  const starts = [Matrix.eye(latents), ...range(STARTS).map(() => gatheredStart(rows, slots, random))];
  const { basis } = least(starts.map((start) => descendBasis(rows, slots, start, 'rotations', 12)));
  const many = gradients.sample(3 * ROWS_A_LATENT * latents, random);
  return descendBasis(many, slots, mendPairs(many, slots, basis, random), 'shears', 25).basis;
}

/** Takes a better split of two slots' joint subspace, for as long as there is one. */
export function mendPairs(rows: Gradients, slots: readonly number[], start: Matrix, random: Random): Matrix {
  let current = descendBasis(rows, slots, start, 'rotations', 12);
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const before = current;
    for (const pair of pairsOf(slots)) {
      const joint = current.basis.subMatrixColumn(pair.latents);
      const rival = rivalSplit(rows.along(joint), pair.sizes, random);
      if (rival.margin > 0) continue;
      const [basis, turned] = [current.basis.clone(), joint.mmul(rival.basis)];
      pair.latents.forEach((latent, i) => basis.setColumn(latent, turned.getColumn(i)));
      const mended = descendBasis(rows, slots, basis, 'rotations', 12);
      if (mended.contrast < 0.995 * current.contrast) current = mended;
    }
    if (current === before) break;
  }
  return current.basis;
}

export function pairsOf(slots: readonly number[]) {
  const members = consecutiveSlots(slots);
  return slots.flatMap((_, b) =>
    range(b).map((a) => ({ a, b, sizes: [slots[a], slots[b]], latents: [...members[a], ...members[b]] })),
  );
}

/** The contrast of a row of unit length that two slots share evenly. */
const LARGEST_MARGIN = 0.5;
/** Splits differ if they exchange more than this share of one direction. */
const DIFFERENT = 0.25;

/** The best split of two slots that differs from the present one, and by how much its contrast is higher. */
export function rivalSplit(joint: Gradients, sizes: readonly number[], random: Random) {
  const [first, second] = sizes;
  const rows = joint.sample(ROWS_A_LATENT * joint.latents, random);
  const identity = Matrix.eye(joint.latents);
  const starts = [
    ...likeliestSwaps(rows, sizes),
    ...range(STARTS).map(() => gatheredStart(rows, sizes, random)),
    eigenOf(joint.sample(joint.latents, random).moments()).axes,
  ];
  const isDifferent = (basis: Matrix) => {
    const kept = basis.subMatrix(0, first - 1, 0, first - 1).norm() ** 2;
    return first - kept > DIFFERENT && (first !== second || kept > DIFFERENT);
  };
  const { contrast } = localContrast(rows, sizes);
  const rivals = starts.filter(isDifferent).map((start) => descendBasis(rows, sizes, start, 'rotations', 8));
  const rival = least([
    { basis: identity, contrast: contrast + LARGEST_MARGIN },
    ...rivals.filter(({ basis }) => isDifferent(basis)),
  ]);
  return { basis: rival.basis, margin: rival.contrast - contrast };
}

/** A direction in the wrong slot moves other outputs than the rest of that slot, so it is one of its principal axes. */
function likeliestSwaps(rows: Gradients, sizes: readonly number[]): Matrix[] {
  const moments = rows.moments();
  const [first, second] = consecutiveSlots(sizes);
  const axes = new Matrix(rows.latents, rows.latents);
  for (const slot of [first, second]) axes.setSubMatrix(eigenOf(moments.selection(slot, slot)).axes, slot[0], slot[0]);
  return first
    .flatMap((i) => second.map((j) => axes.clone().swapColumns(i, j)))
    .map((basis) => ({ basis, contrast: localContrast(rows.along(basis), sizes).contrast }))
    .sort((a, b) => a.contrast - b.contrast)
    .slice(0, SWAPS)
    .map(({ basis }) => basis);
}

/** The gradients of a slot's own outputs all lie in its subspace. Finds one such subspace after another. */
function gatheredStart(rows: Gradients, slots: readonly number[], random: Random): Matrix {
  const basis = new Matrix(rows.latents, rows.latents);
  const members = consecutiveSlots(slots);
  // Small slots first: a large one would take in several small ones.
  const order = shuffled(slots.length, slots.length, random).sort((a, b) => slots[a] - slots[b]);
  let rest = Matrix.eye(rows.latents);
  for (const [position, slot] of order.entries()) {
    const size = slots[slot];
    // A seed may fall in a larger slot, of which the subspace then holds only a part.
    const seeds = 1 + SEEDS_A_LARGER_SLOT * order.slice(position).filter((other) => slots[other] > size).length;
    const axes = size < rest.columns ? rest.mmul(gatheringAxes(rows.along(rest), size, seeds, random)) : rest;
    basis.setSubMatrix(axes.subMatrixColumn(range(size)), 0, members[slot][0]);
    if (size < axes.columns) rest = axes.subMatrixColumn(range(axes.columns).slice(size));
  }
  return basis;
}

/** Axes whose first `size` span a subspace that holds many rows almost wholly: the best of those grown from single rows. */
function gatheringAxes(rows: Gradients, size: number, seeds: number, random: Random): Matrix {
  const grown = range(seeds).map(() => {
    let axes: Matrix = Matrix.columnVector(rows.sample(1, random).values);
    let inside = rows.along(axes).energies();
    for (const power of [1, 2, 4, 4]) {
      ({ axes } = eigenOf(rows.moments(inside.map((energy) => energy ** power))));
      inside = rows.along(axes.subMatrixColumn(range(size))).energies();
    }
    return { axes, held: inside.reduce((total, energy) => total + energy ** 16, 0) };
  });
  return grown.reduce((best, candidate) => (candidate.held > best.held ? candidate : best)).axes;
}
