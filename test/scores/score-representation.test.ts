import fc from 'fast-check';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { bitsFromRows, zeroBits } from '../../src/math/bit-matrix.js';
import { Random } from '../../src/math/random.js';
import { scoreAgreement } from '../../src/scores/agreement.js';
import { scoreRepresentation } from '../../src/scores/score-representation.js';
import { consecutiveSlots } from '../../src/scores/slot-scores.js';
import { readArray } from '../../src/workspace/read-array.js';
import expected from './fixtures/expected.json' with { type: 'json' };
import { mixed, normal } from './made-up.js';

const saved = (key) => readArray(`${path.join(import.meta.dirname, 'fixtures/arrays.npz')}:${key}`);
const pair = (name) => Promise.all([saved(`${name}_z`), saved(`${name}_z_hat`)]);
const withMask = (mask) => ({
  graphs: { mask: bitsFromRows(mask), time: bitsFromRows(mask), action: zeroBits(mask.length, 0) },
});
const slots = (truth, learned = truth, more = {}) => ({
  slots: { truth: consecutiveSlots(truth), learned: consecutiveSlots(learned), ...more },
});
const expectNear = (actual, wanted, tolerance) =>
  expect(Math.abs(actual - wanted), `${actual} against ${wanted}`).toBeLessThan(tolerance);
const IDENTITY = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

describe('against numpy and scikit-learn', () => {
  test.each(Object.entries(expected.linear))('MCC, R and R_con: %s', async (name, wanted) => {
    const [z, zHat] = await pair(name);
    const scores = scoreRepresentation(z, zHat, withMask(expected.mask));
    for (const score of ['mcc', 'r', 'rCon']) expectNear(scores[score], wanted[score], 1e-6);
    expect(scores.permutation).toEqual(wanted.permutation);
    expectNear(scoreRepresentation(z, zHat, { correlation: 'spearman' }).mcc, wanted.spearman, 1e-6);
  });

  test.each(Object.entries(expected.slots))('SIS: %s', async (name, wanted) => {
    const [z, zHat] = await pair(name);
    for (const offset of [0, 1e9]) {
      const shifted = { ...zHat, data: Float64Array.from(zHat.data, (value) => value + offset) };
      const scores = scoreRepresentation(z, shifted, slots(wanted.truth, wanted.learned));
      expectNear(scores.sis, wanted.sis, 2e-3);
      scores.slots.r2.flat().forEach((value, at) => expectNear(value, wanted.r2.flat()[at], 2e-3));
    }
  });

  test('SIS* finds the order of identical objects by itself', async () => {
    const [z, zHat] = await pair('objects');
    const aligned = scoreRepresentation(
      await saved('objects_in_order'),
      zHat,
      slots([3, 3], [3, 3], { interchangeable: 'aligned' }),
    );
    expectNear(aligned.sis, expected.sisStar, 2e-3);
    const reordered = scoreRepresentation(z, zHat, slots([3, 3], [3, 3], { interchangeable: 'reorder' }));
    expectNear(reordered.sis, expected.sisStar, 1e-2);
    expect(reordered.slots.variant).toBe('SIS*');
    expect(scoreRepresentation(z, zHat, slots([3, 3])).sis).toBeLessThan(0.2);
  });

  test('UDR', async () => {
    const agreement = scoreAgreement(
      await Promise.all(['plain', 'ties', 'constant', 'narrow'].map((name) => saved(`${name}_z_hat`))),
    );
    expectNear(agreement.median, expected.udr.median, 1e-6);
    expectNear(agreement.mean, expected.udr.mean, 1e-6);
  });
});

test('MCC ≤ R_con ≤ R, and none depends on the order, sign or scale of learned columns', () => {
  const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const scales = fc.array(fc.constantFrom(-1e150, -2, 1e-150, 7), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.nat(), order, scales, (seed, columns, factors) => {
      const random = new Random(seed);
      const z = normal(60, 3, seed);
      const zHat = mixed(
        z,
        IDENTITY.map((row) => row.map(() => random.normal())),
        0.3,
      );
      const options = withMask(IDENTITY.map((row) => row.map((entry) => entry || random.index(2))));
      const scores = scoreRepresentation(z, zHat, options);
      expect(scores.mcc).toBeLessThanOrEqual(scores.rCon + 1e-12);
      expect(scores.rCon).toBeLessThanOrEqual(scores.r);
      const changed = scoreRepresentation(
        z,
        mixed(
          zHat,
          columns.map((from, j) => IDENTITY[from].map((entry) => entry * factors[j])),
        ),
        options,
      );
      for (const score of ['mcc', 'r', 'rCon']) expectNear(changed[score], scores[score], 1e-9);
    }),
  );
});

test('Spearman sees through any increasing map, however close it brings the values', () => {
  const z = normal(2000, 2);
  const squeezed = { ...z, data: z.data.map((value) => Math.exp(20 * value)) };
  expectNear(scoreRepresentation(z, squeezed, { correlation: 'spearman' }).mcc, 1, 1e-12);
});

describe('the verdict', () => {
  const z = normal(500, 3);
  const ONE_WAY = [
    [1, 1, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];

  test('mixing inside the mask is as good as the graph allows', () => {
    const scores = scoreRepresentation(
      z,
      mixed(z, [
        [0, 0, 2],
        [1, 0.7, 0],
        [0, -1, 0],
      ]),
      withMask(ONE_WAY),
    );
    expect(scores).toMatchObject({ outcome: 'good', violations: [], permutation: [2, 3, 1] });
    expect(scores.summary).toMatch(/is as disentangled as the graph allows/);
    expectNear(scores.mixing[1][2], -1, 1e-9);
  });

  test('mixing the other way is marked', () => {
    const scores = scoreRepresentation(
      z,
      mixed(z, [
        [0, 0, 2],
        [1, 0, 0],
        [0.7, 1, 0],
      ]),
      withMask(ONE_WAY),
    );
    expect(scores).toMatchObject({ outcome: 'partial', violations: [{ truth: 2, learned: 2 }] });
    expect(scores.summary).toMatch(/less disentangled than the graph allows.*z\[2\] draws on/);
  });

  test('allowed mixing that misleads the matching is not held against the representation', () => {
    // The first two columns nearly coincide, so each correlates less with z[2] than the third does.
    const zHat = mixed(z, [
      [1, 0.05, 0],
      [1, -0.05, 0],
      [0, 1.5, 1],
    ]);
    const scores = scoreRepresentation(
      z,
      zHat,
      withMask([
        [1, 1, 0],
        [1, 1, 0],
        [1, 1, 1],
      ]),
    );
    expect(scores).toMatchObject({ outcome: 'good', permutation: [expect.any(Number), 3, expect.any(Number)] });
    expect(scores.summary).toMatch(/though not under the matching by correlation.*gives R_con 1\.000/);
  });

  test('noise is never called disentangled, though R_con equals R', () => {
    expect(scoreRepresentation(z, normal(500, 3, 9), withMask(ONE_WAY))).toMatchObject({ outcome: 'bad' });
  });

  test('a handful of samples decides nothing', () => {
    expect(scoreRepresentation(normal(4, 3), normal(4, 3, 9), withMask(ONE_WAY))).toMatchObject({ outcome: 'unknown' });
  });

  test('constant and unmatched columns are listed', () => {
    const { notes, r } = scoreRepresentation(z, mixed(z, [[0, 0, 0], ...IDENTITY]));
    expect(notes).toEqual([
      expect.stringMatching(/Column 1 of the representation is constant/),
      expect.stringMatching(/unmatched.*ẑ\[1\]/),
    ]);
    expectNear(r, 1, 1e-12);
  });
});

test('SHD counts wrong entries after the matching', () => {
  const z = normal(100, 3);
  const graphs = {
    mask: bitsFromRows(IDENTITY),
    time: bitsFromRows([
      [1, 1, 0],
      [0, 0, 0],
      [0, 0, 1],
    ]),
    action: bitsFromRows([[1], [0], [0]]),
  };
  const zHat = mixed(z, [IDENTITY[2], IDENTITY[0], IDENTITY[1]]);
  const errors = (time, action) =>
    scoreRepresentation(z, zHat, { graphs, learnedGraphs: { time: bitsFromRows(time), action: bitsFromRows(action) } });
  expect(
    errors(
      [
        [1, 0, 0],
        [0, 1, 1],
        [0, 0, 0],
      ],
      [[0], [1], [0]],
    ).shd,
  ).toBe(0);
  expect(
    errors(
      [
        [1, 0, 0],
        [0, 1, 0],
        [0, 1, 0],
      ],
      [[1], [1], [0]],
    ),
  ).toMatchObject({ shd: 3, graphErrors: { missing: 1, extra: 2 } });
  expect(() => errors([[1]], [[1]])).toThrow(/learned time graph is 1 × 1, but must be 3 × 3/);
});

test('SIS past its limit uses samples from all over the array', () => {
  const z = normal(45_000, 2);
  const scores = scoreRepresentation(z, z, slots([1, 1]));
  expect(scores.sis).toBeGreaterThan(0.99);
  expect(scores.notes).toEqual([expect.stringMatching(/20,000 of the samples/)]);
});

test('bad arrays are refused with the place and the cause', () => {
  const z = normal(6, 2);
  const broken = { shape: [3, 2, 2], data: z.data.with(7, NaN), name: 'h.npy' };
  expect(() => scoreRepresentation(z, broken)).toThrow(/h\.npy, row 2, step 2, column 2 .*NaN/);
  expect(() => scoreRepresentation({ ...z, data: z.data.with(0, Infinity) }, z)).toThrow(/row 1, column 1 .*Infinity/);
  expect(() => scoreRepresentation(z, { ...z, shape: [2, 6] })).toThrow(/\[6, 2\].*\[2, 6\].*transposed/);
  expect(() => scoreRepresentation({ ...z, shape: [2, 3, 2] }, { ...z, shape: [3, 2, 2] })).toThrow(/same samples/);
  expect(() => scoreRepresentation(z, z, withMask(IDENTITY))).toThrow(/3 latents, but the truth has 2 columns/);
});
