import { inverse, Matrix, QrDecomposition } from 'ml-matrix';
import { expect, test } from 'vitest';
import { descendBasis } from '../../../../src/learning/slots/contrast/basis-descent.js';
import { leastContrastBasis, mendPairs } from '../../../../src/learning/slots/contrast/basis-search.js';
import { ownersOf } from '../../../../src/learning/slots/contrast/contrast.js';
import { Gradients } from '../../../../src/learning/slots/contrast/gradients.js';
import { margin, mixing, outputMoments } from '../../../../src/learning/slots/contrast/separation.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';

const POINTS = 40;

/** The gradients of a chain in which each slot has ten outputs of its own, and neighbours share `shared`. */
function chain(slots, shared, random) {
  const owners = ownersOf(slots);
  const readers = slots.flatMap((_, k) => [
    ...Array(10).fill([k]),
    ...Array(k + 1 < slots.length ? shared : 0).fill([k, k + 1]),
  ]);
  const values = range(POINTS).flatMap(() =>
    readers.flatMap((read) => owners.map((owner) => (read.includes(owner) ? 1 : 0.01) * random.normal())),
  );
  return new Gradients(Float64Array.from(values), owners.length);
}

/** The largest share of a learned slot that lies outside the true slot of which it holds most. */
function leak(basis, slots) {
  const owners = ownersOf(slots);
  const members = slots.map((_, slot) => range(owners.length).filter((i) => owners[i] === slot));
  const shares = members.map((learned) => {
    const parts = members.map((truth) => basis.selection(truth, learned).norm() ** 2);
    return 1 - Math.max(...parts) / parts.reduce((a, b) => a + b);
  });
  return Math.max(...shares);
}

const noise = (size, random) => Matrix.rand(size, size, { random: () => random.normal() });
const momentsOf = (rows) => outputMoments(rows, rows.count / POINTS);

test('directions swapped between slots hold descent, show in the contrast, and are mended', () => {
  const [slots, random] = [[3, 3, 3, 3], new Random(0)];
  const rows = chain(slots, 10, random);
  const swapped = Matrix.eye(12).swapColumns(0, 7).swapColumns(4, 11);
  expect(leak(descendBasis(rows, slots, swapped, 'rotations', 3).basis, slots)).toBeGreaterThan(0.2);
  expect(margin(rows.along(swapped), slots, random).value).toBeLessThan(-0.05);
  expect(mixing(momentsOf(rows.along(swapped)), slots).value).toBeGreaterThan(0.1);

  const mended = mendPairs(rows, slots, swapped, random);
  expect(leak(mended, slots)).toBeLessThan(0.001);
  expect(margin(rows.along(mended), slots, random).value).toBeGreaterThan(0.1);
  expect(mixing(momentsOf(rows.along(mended)), slots).value).toBeLessThan(0.005);
});

test.each([
  [[3, 3, 3, 3, 3], 10],
  [[2, 3, 4], 10],
  [[5, 1, 2, 1], 3],
  [[1, 1, 1], 5],
])('slots %j that share %i outputs are found from any white or mildly correlated basis', (slots, shared) => {
  for (const seed of range(3)) {
    const random = new Random(seed);
    const rows = chain(slots, shared, random);
    const skew = Matrix.eye(rows.latents).add(noise(rows.latents, random).mul(0.04 * seed));
    const hidden = skew.mmul(new QrDecomposition(noise(rows.latents, random)).orthogonalMatrix);
    expect(leak(hidden.mmul(leastContrastBasis(rows.along(hidden), slots, random)), slots)).toBeLessThan(0.002);
  }
});

test('the mixing bounds the share that one slot has taken of another, and names them', () => {
  const rows = chain([2, 2, 2], 5, new Random(0));
  // The first latent of slot 3 takes in a third of one of slot 1: a ninth of its variance, and so 1/18 of the slot's.
  const found = mixing(momentsOf(rows.along(inverse(Matrix.eye(6).set(4, 0, 1 / 3)))), [2, 2, 2]);
  expect(found).toMatchObject({ a: 2, b: 0 });
  expect(found.value).toBeGreaterThan(0.8 / 18);
  expect(found.value).toBeLessThan(2 / 18);
});

test('slots that could be grouped in another way have no margin', () => {
  const random = new Random(0);
  expect(Math.abs(margin(chain([1, 1, 1, 1], 0, random), [2, 2], random).value)).toBeLessThan(0.01);
});
