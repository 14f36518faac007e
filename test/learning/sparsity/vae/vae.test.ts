import { InferenceSession, Tensor } from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { sequenceData } from '../../../../src/learning/data/sequence-data.js';
import { simulate } from '../../../../src/learning/simulation/simulate.js';
import { RECIPES } from '../../../../src/learning/sparsity/vae/recipes.js';
import { VAE_ESTIMATORS } from '../../../../src/learning/sparsity/vae/vae-estimators.js';
import { Vae } from '../../../../src/learning/sparsity/vae/vae-model.js';
import { Windows } from '../../../../src/learning/sparsity/vae/windows.js';
import { Random } from '../../../../src/math/random.js';
import { ARM, modelOf } from '../../models.js';

const DATA = sequenceData(simulate(modelOf(ARM), { samples: 200, steps: 4, seed: 0, observed: 4 }).arrays).input;
const TINY = {
  ...RECIPES.small,
  width: 16,
  depth: 1,
  mechanismWidth: 4,
  mechanismDepth: 1,
  batch: 16,
  iterations: 400,
};
const SETTINGS = { ...TINY, latents: 2, lags: 2, seed: 0, engine: 'onnx', threads: 1 };

async function fitted(name, changes = {}, data = DATA) {
  const curves = [];
  const fit = await VAE_ESTIMATORS[name](
    data,
    { ...SETTINGS, ...changes },
    async (progress) => void curves.push(progress.curves),
  );
  return { ...fit, curves };
}

test('the published size has its 13 million weights', () => {
  const vae = new Vae(
    { steps: 2, observed: 20, actions: 0 },
    { ...SETTINGS, ...RECIPES.published, latents: 10, lags: 1 },
  );
  const weights = Object.values(vae.initialWeights(new Random(0))).reduce((sum, { data }) => sum + data.length, 0);
  expect(Math.round(weights / 1e6)).toBe(13);
});

test('a window keeps each action with the step that it is taken in', () => {
  const counting = (length) => Float32Array.from({ length }, (_, i) => i);
  const data = { samples: 2, steps: 4, observed: 1, actions: 1, x: counting(8), a: counting(6) };
  const windows = new Windows(data, new Vae(data, SETTINGS));
  const { x, a } = windows.take([0, 3]);
  const original = (values, count) =>
    [...values].map((v) => Math.abs(Math.round(v * Math.sqrt((count ** 2 - 1) / 12) + (count - 1) / 2)));
  expect([windows.count, original(x, 8), original(a, 6)]).toEqual([4, [0, 5, 1, 6, 2, 7], [0, 4, 1, 5]]);
});

test('the budget falls over the first half, and the multiplier restarts whenever it is met', async () => {
  const { curves, graph } = await fitted('constrained', { edges: 2, iterations: 2400, rate: 0.02 });
  expect([5, 11, 23].map((point) => curves[point].budget)).toEqual([4, 2, 2]);
  expect(Math.max(...curves.map(({ multiplier }) => multiplier))).toBeGreaterThan(0);
  const slack = curves.filter(({ edges, budget }) => edges < budget - 0.05);
  expect(slack.length).toBeGreaterThan(0);
  for (const { multiplier } of slack) expect(multiplier).toBe(0);
  expect([...graph.time, ...graph.action].flat().filter(Boolean).length).toBeLessThanOrEqual(2);
});

test('each graph keeps to its own budget', async () => {
  const { graph } = await fitted('constrained', { edgesTime: 4, edgesAction: 0, iterations: 1200, rate: 0.02 });
  expect(graph.action).toEqual([[0], [0]]);
  expect(graph.time.flat()).toContain(1);
});

test('a heavy penalty drops every edge, and the fit is then called poor', async () => {
  const { graph, quality } = await fitted('penalty', { penalty: 10, iterations: 1000, rate: 0.02 });
  expect([...graph.time, ...graph.action].flat()).not.toContain(1);
  expect(quality.problems.join()).toMatch(/dropped edge would still explain/);
});

test('too large a rate is reported as the cause of a divergence', async () => {
  await expect(fitted('dense', { rate: 1e6 })).rejects.toThrow(/term overflowed at step \d+.*--rate/);
});

test("the exported networks work in the data's own units, on any batch", async () => {
  const data = { ...DATA, x: DATA.x.map((value, i) => 500 + 10 ** (i % 4) * value) };
  const { networks, latents, graph } = await fitted('dense', {}, data);
  expect(graph.edgeCount).toBeUndefined();
  const run = async (bytes, feeds) => (await InferenceSession.create(bytes, { intraOpNumThreads: 1 })).run(feeds);
  const { z } = await run(networks.encoder, { x: new Tensor(data.x, [800, 4]) });
  z.data.forEach((value, i) => expect(value).toBeCloseTo(latents[i], 4));
  const { x } = await run(networks.decoder, { z });
  const squaredError = x.data.reduce((sum, value, i) => sum + ((value - data.x[i]) / 10 ** (i % 4)) ** 2, 0);
  expect(squaredError / x.data.length).toBeLessThan(0.1);
});
