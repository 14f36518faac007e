import { Matrix } from 'ml-matrix';
import { beforeAll, describe, expect, test } from 'vitest';
import { curvatureAxes } from '../../../../src/learning/slots/additive/vectors/curvature.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';
import { sum } from '../../../../src/math/totals.js';
import { expectNetworks, expectSameWhenResumed, fitOf, framesOf, observedFit, scoresOf } from './fits.js';

const OBSERVED = 12;

/** Every output is a random mixture of bent random mixtures of each group of the latents. */
function generatorOf(groups, bend) {
  const random = new Random(3);
  const normals = (count) => range(count).map(() => random.normal());
  const units = groups.flatMap((group) =>
    range(8).map(() => ({ group, inward: normals(group.length), outward: normals(OBSERVED) })),
  );
  return (z) => {
    const hidden = units.map(({ group, inward }) => bend(sum(group.map((latent, i) => inward[i] * z[latent]))));
    return range(OBSERVED).map((output) => sum(units.map(({ outward }, i) => outward[output] * hidden[i])));
  };
}

function dataOf(groups, bend, samples = 3000) {
  const random = new Random(4);
  const truth = range(samples).map(() => range(3).map(() => random.uniform(-1.5, 1.5)));
  const rows = truth.map(generatorOf(groups, bend));
  // Columns in very different units, and one that never changes.
  const inUnits = (value, i) => (i === 7 ? 5 : (value + 40) * 10 ** ((i % 4) - 2));
  return framesOf(truth, [OBSERVED], (_, sample) => rows[sample].map(inUnits));
}

const softRamp = (x) => Math.log1p(Math.exp(2 * x)) / 2;
const [SLOTS, APART] = [
  [2, 1],
  [[0, 1], [2]],
];

describe('unequal slots that share every output', () => {
  const [frames, iterations] = [dataOf(APART, softRamp), 1000];
  let fit, checkpoints;
  beforeAll(async () => void ({ fit, checkpoints } = await observedFit(frames, SLOTS, iterations)), 120_000);

  test('are separated', () => {
    const { matched, leaked } = scoresOf(frames, fit, SLOTS, SLOTS);
    expect(matched).toBeGreaterThan(0.93);
    expect(leaked).toBeLessThan(0.03);
    expect(fit.quality.problems).toEqual([]);
  });

  test('have networks whose parts add up', () => expectNetworks(frames, fit, SLOTS, 0.05));

  test.each(['Fitting the autoencoder', 'Looking for interactions'])('end the same when resumed in: %s', (stage) =>
    expectSameWhenResumed(frames, SLOTS, iterations, fit, checkpoints[stage]),
  );
});

test.each([
  ['not additive', [range(3), range(3)], softRamp, 'slots interact'],
  ['linear', APART, (x) => x, 'acts almost linearly'],
])('a fit of data that are %s is called poor', async (_, groups, bend, problem) => {
  expect((await fitOf(dataOf(groups, bend), SLOTS, 500)).quality.problems.join()).toContain(problem);
});

test("the axes of an additive function's Hessians lie within single slots", async () => {
  const random = new Random(5);
  const generate = generatorOf(APART, softRamp);
  const points = Matrix.rand(10, 3, { random: () => random.normal() });
  const axes = await curvatureAxes(async (z) => new Matrix(z.to2DArray().map(generate)), points, random);
  const rows = Matrix.from1DArray(axes.count, 3, axes.values).to2DArray();
  const lengths = rows.map(([a, b, c]) => [Math.hypot(a, b), Math.abs(c)]);
  expect(Math.max(...lengths.map((both) => Math.min(...both) / Math.max(...both)))).toBeLessThan(1e-6);
  expect(new Set(lengths.map(([first, second]) => first > second)).size).toBe(2);
});

test('data that cannot hold the slots are refused before training', async () => {
  const refusal = (frames, slots) => fitOf(frames, slots, 10, () => expect.unreachable());
  await expect(refusal(dataOf(APART, softRamp, 199), SLOTS)).rejects.toThrow('needs at least 200');
  await expect(refusal(dataOf(APART, softRamp, 200), [10, 10])).rejects.toThrow('cannot hold 20 latents');
  await expect(refusal(dataOf(APART, softRamp, 200), [25, 25])).rejects.toThrow('at most 48');
  const blank = framesOf(range(200), [4, 4, 1], () => range(16));
  await expect(refusal(blank, SLOTS)).rejects.toThrow('in only 0 directions');
});
