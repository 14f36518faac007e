import { InferenceSession, Tensor } from 'onnxruntime-node';
import { beforeAll, expect, test } from 'vitest';
import { consistencyMask } from '../../../../src/analysis/sparsity/mask.js';
import { sequenceData } from '../../../../src/learning/data/sequence-data.js';
import { simulate } from '../../../../src/learning/simulation/simulate.js';
import { estimateFast } from '../../../../src/learning/sparsity/fast/fast-estimator.js';
import { bitsFromRows } from '../../../../src/math/bit-matrix.js';
import { scoreRepresentation } from '../../../../src/scores/score-representation.js';
import { expectClose } from '../../engine/engines.js';
import { modelOf } from '../../models.js';

const MODEL = 'latent z[3]\naction push in (-2, 2)\ngraph time = [1, 1, 0; 0, 1, 0; 0, 0, 1]\npush -> z[2]\n';
// prettier-ignore
const [TIME, ACTION] = [[[1, 1, 0], [0, 1, 0], [0, 0, 1]], [[0], [1], [0]]];
const [SAMPLES, OBSERVED] = [4000, 30];
const SETTINGS = { latents: 3, lags: 1, seed: 0, engine: 'onnx', threads: 1 };

const simulated = sequenceData(
  simulate(modelOf(MODEL), { samples: SAMPLES, steps: 3, seed: 0, observed: OBSERVED }).arrays,
);
// Columns in very different units, and one that never changes.
const unitOf = (i) => (i % OBSERVED === 7 ? 0 : 10 ** (((i % OBSERVED) % 5) - 2));
const DATA = { ...simulated.input, x: simulated.input.x.map((value, i) => (value + 20) * unitOf(i)) };

const reports = [];
let fit, checkpoint;
beforeAll(async () => {
  fit = await estimateFast(DATA, SETTINGS, async (progress) => {
    reports.push({ stage: progress.stage, step: progress.step, fraction: progress.fraction });
    if (reports.length % 20 === 0) await progress.latents(10);
    // Near the end of the last long stage, so that the resumed fit is short.
    if (progress.stage !== 'Refining under the graph' || progress.step % 500 !== 0) return;
    const { arrays, state } = await progress.checkpoint();
    checkpoint = { arrays: structuredClone(arrays), state: JSON.parse(JSON.stringify(state)) };
  });
});

test('time and action edges are recovered together from unscaled sequences, without the edge count', () => {
  const [time, action] = [bitsFromRows(TIME), bitsFromRows(ACTION)];
  const scores = scoreRepresentation(
    simulated.truth,
    { shape: simulated.truth.shape, data: fit.latents },
    {
      graphs: { time, action, mask: consistencyMask(time, action) },
      learnedGraphs: { time: bitsFromRows(fit.graph.time), action: bitsFromRows(fit.graph.action) },
    },
  );
  expect(scores.shd).toBe(0);
  expect(scores.rCon).toBeGreaterThan(0.98);
  expect(fit.graph.edgeCount).toMatchObject({ source: 'data', clear: true });
  expect(fit.quality.problems).toEqual([]);
});

test('progress never falls, and comes close to the end', () => {
  for (const key of ['step', 'fraction']) {
    const values = reports.map((report) => report[key]);
    expect(values).toEqual(values.toSorted((a, b) => a - b));
  }
  expect(reports.at(-1).fraction).toBeGreaterThan(0.9);
});

test('a fit resumed in the middle of a stage ends the same, bit for bit', async () => {
  expect(checkpoint.state.position.stageStep).toBeGreaterThan(0);
  const resumed = await estimateFast(DATA, SETTINGS, async () => {}, checkpoint);
  expect(resumed.latents.every((value, i) => value === fit.latents[i])).toBe(true);
  expect([resumed.graph, resumed.quality]).toEqual([fit.graph, fit.quality]);
});

test("the exported networks give the latents, and the observations in the user's units", async () => {
  const [encoder, decoder] = await Promise.all(
    [fit.networks.encoder, fit.networks.decoder].map((bytes) => InferenceSession.create(bytes)),
  );
  const x = DATA.x.slice(0, 5 * OBSERVED);
  const { z } = await encoder.run({ x: new Tensor(x, [5, OBSERVED]) });
  expectClose({ z: z.data }, { z: fit.latents.subarray(0, 15) }, 1e-3);
  const rebuilt = (await decoder.run({ z })).x.data;
  expect(Math.max(...x.map((value, i) => Math.abs(rebuilt[i] - value) / (unitOf(i) || 1)))).toBeLessThan(0.5);
});

test('data that cannot hold the latents are refused before training', async () => {
  const refusal = (data, latents) => estimateFast(data, { ...SETTINGS, latents }, () => expect.unreachable());
  await expect(refusal(DATA, 40)).rejects.toThrow('cannot hold 40 latents');
  await expect(refusal({ ...DATA, x: DATA.x.map(() => 1) }, 3)).rejects.toThrow('in only 0 directions');
  await expect(refusal({ ...DATA, samples: 10 }, 3)).rejects.toThrow('20 transitions');
});
