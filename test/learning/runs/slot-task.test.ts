import { zipSync } from 'fflate';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeNpy } from '../../../src/formats/arrays/npy.js';
import { createRun } from '../../../src/learning/runs/create-run.js';
import { prepareRun } from '../../../src/learning/runs/prepare-run.js';
import { reopenRun } from '../../../src/learning/runs/reopen-run.js';
import { runScores } from '../../../src/learning/runs/run-scores.js';
import { simulate } from '../../../src/learning/simulation/simulate.js';
import { sizeOf } from '../../../src/math/totals.js';
import { folderWith } from '../../run-cli.js';
import { ARM, BALLS, modelOf, UNEQUAL } from '../models.js';

const level = (i) => (i * i + 3 * i) % 251;
const npy = (shape, Type = Float32Array, value = level) =>
  writeNpy({ shape, data: new Type(sizeOf(shape)).map((_, i) => value(i)) });

/** `model` is a model's text, and `files` are the data. */
function prepare({ model, files, data = '', ...request }) {
  const folder = folderWith({ ...files, ...(model && { 'model.ident': model }) });
  const sources = { file: model && path.join(folder, 'model.ident'), data: files && path.join(folder, data) };
  return prepareRun('run', { estimator: 'fast', samples: 100, ...sources, ...request }, () => {});
}
const withX = (x, request = {}) => prepare({ files: { 'x.npy': x }, slots: [1, 1], ...request });

describe('the method and its options', () => {
  test.each([
    ['sparsity', { model: ARM }],
    ['contrast', { model: UNEQUAL }],
    ['additive', { model: BALLS }],
    ['contrast', { model: BALLS, estimator: 'penalty' }],
    ['additive', { model: UNEQUAL, method: 'additive' }],
    ['sparsity', { model: `${UNEQUAL}s -> s` }],
    ['contrast', { model: `${UNEQUAL}s -> s`, slots: [2, 1] }],
    ['contrast', { files: { 'x.npy': npy([100, 5]) }, slots: [1, 2] }],
    ['additive', { files: { 'images.npy': npy([100, 8, 8, 3]) }, slots: [1, 2] }],
  ])('case %# is %s', async (method, request) => expect((await prepare(request)).record.method).toBe(method));

  test("the slots are the model's factors, and the recipe takes the user's values", async () => {
    const { record } = await prepare({ model: UNEQUAL, estimator: 'penalty', penalty: 1 });
    expect(record.settings).toMatchObject({ latents: 3, slots: [2, 1], penalty: 1, iterations: 115_000 });
    expect(record.trueSlots).toMatchObject({ names: ['pair', 's[2]'], columns: [[0, 2], [1]], interchangeable: false });
  });

  test.each([
    [/--edges is for --method sparsity, not contrast/, { model: UNEQUAL, method: 'contrast', edges: 1 }],
    [/--slots is for --method contrast or additive, not sparsity/, { model: ARM, method: 'sparsity', slots: [1, 1] }],
    [/--penalty is for --estimator penalty, not fast/, { model: UNEQUAL, penalty: 1 }],
    [/--method additive has --estimator fast, not penalty/, { model: BALLS, method: 'additive', estimator: 'penalty' }],
    [/at least two slots/, { model: UNEQUAL, slots: [3] }],
    [/6 latents cannot be recovered from 5/, { model: UNEQUAL, slots: [3, 3] }],
    [/Leave out --observed/, { model: BALLS, observed: 9 }],
    [/true slots of one size/, { model: UNEQUAL, interchangeable: true }],
    [/--latents for a graph, --slots for slots/, { files: { 'x.npy': npy([100, 5]) } }],
    [/no true latents/, { files: { 'x.npy': npy([100, 5]) }, slots: [1, 1], interchangeable: true }],
    [/--true-slots/, { files: { 'x.npy': npy([100, 5]), 'z.npy': npy([100, 3]) }, slots: [1, 1] }],
    [/Name the model file/, { files: { 'x.npy': npy([100, 5]) }, slots: [1, 1], set: { k: 1 } }],
  ])('refuses with %s', (message, request) => expect(prepare(request)).rejects.toThrow(message));
});

describe('stored frames', () => {
  test('bytes, floats, channels first and an archive give the same images', async () => {
    const shape = [100, 8, 9, 3];
    const fromFirst = (i) => level(i - (i % 216) + 3 * (i % 72) + Math.floor((i % 216) / 72));
    const archive = { 'data.npz': zipSync({ 'x.npy': npy(shape, Uint8Array) }) };
    const runs = [
      await withX(npy(shape, Uint8Array)),
      await withX(npy(shape, Float64Array, (i) => level(i) / 255)),
      await withX(npy([100, 3, 8, 9], Uint8Array, fromFirst)),
      await prepare({ files: archive, data: 'data.npz', slots: [1, 1] }),
    ];
    const expected = [7, 8, 2].flatMap((sample) => Array.from({ length: 216 }, (_, i) => level(216 * sample + i)));
    for (const { record, data } of runs) {
      expect([record.data.image, data.input.shape]).toEqual([shape.slice(1), shape.slice(1)]);
      expect(Array.from(data.input.read([7, 8, 2]), (value) => Math.round(255 * value))).toEqual(expected);
    }
  });

  test('bytes that are all 0 or 1, or that form no image, keep their values', async () => {
    const masks = await withX(npy([100, 8, 8], Uint8Array, (i) => Number(i % 3 === 0)));
    expect([masks.data.input.shape, masks.data.input.read([0])[0]]).toEqual([[8, 8, 1], 1]);
    expect((await withX(npy([100, 5], Uint8Array))).data.input.read([0])[1]).toBe(level(1));
  });

  test('the truth tells sequences from images, and may have an axis of slots', async () => {
    const withZ = (z) => prepare({ files: { 'x.npy': npy([100, 8, 9]), 'z.npy': npy(z) }, slots: [2, 2] });
    expect((await withZ([100, 8, 4])).data).toMatchObject({
      frameShape: [100, 8],
      input: { samples: 800, shape: [9] },
    });
    expect((await withZ([100, 2, 2])).data).toMatchObject({ truth: { shape: [100, 4] }, input: { shape: [8, 9, 1] } });
  });

  test.each([
    [/ambiguous.*\[200, 5\].*\[100, 10\].*\[100, 2, 5, 1\]/, npy([100, 2, 5])],
    [/Neither the second axis nor the last/, npy([100, 5, 8, 8])],
    [/frames of videos/, npy([100, 2, 8, 8, 3])],
    [/NaN in image 2, at \[1, 3, 2\]/, npy([100, 8, 8, 3], Float32Array, (i) => (i === 199 ? NaN : i))],
    [/Every observation .* is the same/, npy([100, 8, 8], Uint8Array, (i) => i % 64)],
    [/Column 2 .* single precision/, npy([100, 2], Float64Array, (i) => 1e9 + (i % 7))],
    [/needs at least 100/, npy([99, 8, 8])],
    [/cut short/, npy([100, 8, 8]).subarray(0, 9000)],
  ])('refuses with %s', (message, x) => expect(withX(x)).rejects.toThrow(message));
});

describe('rendered frames', () => {
  test('are those that are simulated and stored, in any order', async () => {
    const { x } = simulate(modelOf(BALLS), { samples: 100, seed: 4 }).arrays;
    const rendered = await prepare({ model: BALLS, dataSeed: 4 });
    const stored = await prepare({ model: BALLS, files: { 'x.npy': writeNpy(x) } });
    expect(Object.keys(rendered.simulated)).toEqual(['z']);
    expect(stored.record.data.image).toEqual([8, 8, 2]);
    for (const samples of [[99], [3, 99, 3, 0]]) {
      expect(rendered.data.input.read(samples)).toEqual(stored.data.input.read(samples));
    }
  });

  test('come back on resuming, with the values of --set, unless a loaded file has changed', async () => {
    const model = `param gain = load("gain.csv")\n${BALLS.replace('/ channel', '* gain[channel, 1]')}`;
    const folder = folderWith({ 'model.ident': model, 'gain.csv': '1.5\n0.5\n' });
    const request = { file: path.join(folder, 'model.ident'), estimator: 'fast', samples: 100, set: { width: 5 } };
    const run = await createRun(path.join(folder, 'run'), request, () => {});
    run.lock.release();
    writeFileSync(request.file, 'latent edited');
    const reopened = await reopenRun(run.folder, run.record);
    reopened.lock.release();
    expect(reopened.data.input.read([70])).toEqual(run.data.input.read([70]));
    writeFileSync(path.join(folder, 'gain.csv'), '1.5\n0.7\n');
    await expect(reopenRun(run.folder, run.record)).rejects.toThrow(/has changed/);
  });
});

describe('scores', () => {
  test('identical objects may swap, beside a slot that is not one of them', async () => {
    const model = BALLS.replace('= sum(', '= light + sum(') + 'latent light';
    const run = await prepare({ model, samples: 1500 });
    const z = run.data.truth.data;
    const leftFirst = z.map((_, at) => {
      const row = at - (at % 5);
      return z[row + (z[row] < z[row + 1] ? [0, 2, 1, 3, 4] : [1, 3, 0, 2, 4])[at % 5]];
    });
    expect(runScores(run, leftFirst)).toMatchObject({
      outcome: 'good',
      slots: { variant: 'SIS*' },
      sis: expect.closeTo(1, 1.3),
    });
    expect(
      runScores(
        run,
        z.map((_, at) => z[at - (at % 5) + [0, 4, 1, 3, 2][at % 5]]),
      ).outcome,
    ).not.toBe('good');
  });

  test('without a model, slots that only swap are not called lost', async () => {
    const { z } = simulate(modelOf('latent s[4] in (0, 1)\nobserve x = s'), { samples: 1500, seed: 0 }).arrays;
    const run = await prepare({ files: { 'x.npy': npy([1500, 5]), 'z.npy': writeNpy(z) }, slots: [2, 2] });
    const learned = (order) => z.data.map((_, at) => z.data[at - (at % 4) + order(at - (at % 4))[at % 4]]);
    const swapping = learned((row) => (z.data[row] < z.data[row + 2] ? [0, 1, 2, 3] : [2, 3, 0, 1]));
    expect(runScores(run, swapping, {})).toMatchObject({
      outcome: 'unknown',
      summary: expect.stringContaining('--interchangeable'),
    });
    expect(
      runScores(
        run,
        learned(() => [0, 2, 1, 3]),
        {},
      ).outcome,
    ).toBe('bad');
  });

  test('a score that is not defined does not end the run', async () => {
    const z = npy([500, 2], Float32Array, (i) => level(i >> 1));
    const run = await prepare({ files: { 'x.npy': npy([500, 3]), 'z.npy': z }, slots: [1, 1], interchangeable: true });
    expect(runScores(run, run.data.truth.data)).toMatchObject({
      outcome: 'unknown',
      summary: expect.stringContaining('not defined'),
    });
  });
});
