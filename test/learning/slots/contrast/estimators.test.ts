import { InferenceSession, Tensor } from 'onnxruntime-node';
import { beforeAll, describe, expect, test } from 'vitest';
import { readNetwork } from '../../../../src/formats/onnx/read-network.js';
import { estimateContrast } from '../../../../src/learning/slots/contrast/fast-contrast.js';
import { estimateWithPenalty } from '../../../../src/learning/slots/contrast/penalty-contrast.js';
import { PUBLISHED_RECIPE } from '../../../../src/learning/slots/contrast/recipe.js';
import { gather } from '../../../../src/learning/training/rows.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';
import { consecutiveSlots, slotScores } from '../../../../src/scores/slot-scores.js';
import { expectClose } from '../../engine/engines.js';

const SAMPLES = 3000;

/** Each group of `[latents, outputs]` is a random layer of rectifiers. `unit` gives each column its scale and offset. */
function generate(latents, groups, unit = (value) => value, seed = 0) {
  const random = new Random(seed);
  const normals = (count) => range(count).map(() => random.normal());
  const layer = (inputs, outputs) => {
    const weights = range(outputs).map(() => normals(inputs));
    return (row) => weights.map((own) => own.reduce((sum, w, i) => sum + w * row[i], 0) / Math.hypot(...own));
  };
  const networks = groups.map(([read, outputs]) => {
    const [first, second] = [layer(read.length, 12), layer(12, outputs)];
    return (z) => second(first(read.map((i) => z[i])).map((h) => Math.max(h, 0.1 * h)));
  });
  const z = range(SAMPLES).map(() => normals(latents));
  const x = Float32Array.from(z.flatMap((row) => networks.flatMap((network) => network(row)).map(unit)));
  const observed = x.length / SAMPLES;
  const frames = { samples: SAMPLES, shape: [observed], read: (samples) => gather(x, observed, Array.from(samples)) };
  return { z: Float32Array.from(z.flat()), frames };
}

const settingsFor = (slots) => ({ slots, latents: slots.reduce((a, b) => a + b), seed: 0, engine: 'onnx', threads: 1 });
const quietly = async () => {};

function sis({ z }, fit, slots) {
  const table = (data) => ({ name: '', rows: SAMPLES, columns: data.length / SAMPLES, data });
  const columns = consecutiveSlots(slots);
  return slotScores(table(z), table(fit.latents), { truth: columns, learned: columns }).score;
}

/** The first frames after their way through the exported networks. */
async function throughExports({ frames }, { networks }, count) {
  const [encoder, decoder] = await Promise.all(
    [networks.encoder, networks.decoder].map((file) => InferenceSession.create(file)),
  );
  const x = frames.read(range(count));
  const { z } = await encoder.run({ x: new Tensor(x, [count, frames.shape[0]]) });
  const rebuilt = (await decoder.run({ z })).x.data;
  return { z, decoder, errors: x.map((value, i) => rebuilt[i] - value) };
}

const rootMeanSquare = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

// prettier-ignore
const OVERLAPPING = [[[0, 1], 12], [[0, 1, 2, 3, 4], 4], [[2, 3, 4], 12]];
// Columns in very different units, and one that never changes.
const inUnits = (value, column) => (column === 7 ? 5 : (value + 20) * 10 ** ((column % 5) - 3));
const BRIEF = { ...PUBLISHED_RECIPE, iterations: 600, rate: 0.004 };

describe.each([
  { name: 'fast', estimate: estimateContrast, data: generate(5, OVERLAPPING, inUnits), extra: {}, savedAt: 1600 },
  { name: 'penalty', estimate: estimateWithPenalty, data: generate(5, OVERLAPPING), extra: BRIEF, savedAt: 200 },
])('the $name estimator', ({ name, estimate, data, extra, savedAt }) => {
  const settings = { ...settingsFor([2, 3]), ...extra };
  const reports = [];
  let fit, checkpoint;
  beforeAll(async () => {
    fit = await estimate(data.frames, settings, async (progress) => {
      reports.push(progress);
      if (reports.length % 4 === 0) await progress.latents(10);
      if (progress.step !== savedAt) return;
      const { arrays, state } = await progress.checkpoint();
      checkpoint = { arrays: structuredClone(arrays), state: JSON.parse(JSON.stringify(state)) };
    });
  });

  if (name === 'fast') {
    test('separates two overlapping slots of unequal size, and calls that good', () => {
      expect(sis(data, fit, [2, 3])).toBeGreaterThan(0.97);
      expect(fit.quality.problems).toEqual([]);
    });
  } else {
    test('says so when it stops with the slots still mixed', () => {
      expect(sis(data, fit, [2, 3])).toBeLessThan(0.9);
      expect(fit.quality.problems.join()).toContain('may be mixed');
    });

    test('ends with less contrast under a larger weight', async () => {
      const unweighted = await estimate(data.frames, { ...settings, penalty: 0 }, quietly);
      expect(fit.quality.measures.contrast).toBeLessThan(0.8 * unweighted.quality.measures.contrast);
    });
  }

  test('reports both terms, and progress that never falls', () => {
    for (const key of ['step', 'fraction']) {
      const values = reports.map((report) => report[key]);
      expect(values).toEqual(values.toSorted((a, b) => a - b));
    }
    expect(Object.keys(reports.find(({ step }) => step === savedAt).curves)).toEqual(['reconstruction', 'contrast']);
  });

  test('ends the same, bit for bit, when resumed in the middle of a stage', async () => {
    expect(checkpoint.state.position.stageStep).toBeGreaterThan(0);
    const resumed = await estimate(data.frames, settings, quietly, checkpoint);
    expect(resumed.latents.every((value, i) => value === fit.latents[i])).toBe(true);
    expect(resumed.quality).toEqual(fit.quality);
    expect(Buffer.compare(resumed.networks.decoder, fit.networks.decoder)).toBe(0);
  });

  test("exports networks that give the latents, and the error in the user's units", async () => {
    const { z, errors } = await throughExports(data, fit, 1000);
    expectClose({ z: z.data }, { z: fit.latents.subarray(0, 5000) }, 1e-3);
    expect(rootMeanSquare(errors) / fit.quality.measures.rmse).toBeCloseTo(1, 0);
    expect(readNetwork(fit.networks.decoder)).toMatchObject({ inputSize: 5, outputShape: [28] });
    expect(readNetwork(fit.networks.encoder)).toMatchObject({ inputSize: 28, outputShape: [5] });
  });
});

test('a dense mixing has no slots: further rounds are tried, resume like the first, and the fit is called poor', async () => {
  const { frames } = generate(2, [[[0, 1], 10]]);
  const stages = new Set();
  let checkpoint;
  const fit = await estimateContrast(frames, settingsFor([1, 1]), async (progress) => {
    stages.add(progress.stage);
    if (progress.step === 6000) checkpoint = structuredClone(await progress.checkpoint());
  });
  expect(stages).toContain('Fitting the autoencoder anew');
  expect(fit.quality.problems.join()).toContain('may be mixed');
  expect((await estimateContrast(frames, settingsFor([1, 1]), quietly, checkpoint)).quality).toEqual(fit.quality);
});

test('a poor fit names an outlier', async () => {
  const { frames } = generate(2, [[[0, 1], 10]]);
  const x = frames.read(range(SAMPLES)).with(41 * 10 + 2, 9999);
  const spoiled = { ...frames, read: (samples) => gather(x, 10, Array.from(samples)) };
  const fit = await estimateWithPenalty(spoiled, { ...settingsFor([1, 1]), ...BRIEF, iterations: 5 }, quietly);
  expect(fit.quality.problems.at(-1)).toContain('row 42, column 3');
});

test('wide frames are trained on some columns, and decoded to all', async () => {
  // prettier-ignore
  const data = generate(3, [[[0], 350], [[1, 2], 350]], (value) => value + 100);
  const fit = await estimateContrast(data.frames, settingsFor([1, 2]), quietly);
  expect(sis(data, fit, [1, 2])).toBeGreaterThan(0.97);
  expect(rootMeanSquare((await throughExports(data, fit, 100)).errors)).toBeLessThan(0.05);
});

test('data that cannot hold the slots are refused before training', async () => {
  const { frames } = generate(2, [[[0, 1], 30]]);
  const refusal = (data, slots) => estimateContrast(data, settingsFor(slots), () => expect.unreachable());
  await expect(refusal({ ...frames, samples: 99 }, [1, 1])).rejects.toThrow('99 samples');
  await expect(refusal(frames, [30, 30])).rejects.toThrow('at most 48');
  await expect(refusal(frames, [10, 10])).rejects.toThrow('only 12 directions');
  await expect(refusal({ ...frames, read: (s) => frames.read(s).fill(1) }, [1, 1])).rejects.toThrow('Only 0 of');
});
