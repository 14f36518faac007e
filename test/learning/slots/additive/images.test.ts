import { beforeAll, describe, expect, test } from 'vitest';
import { surveyScene } from '../../../../src/learning/slots/additive/images/scene.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';
import { expectNetworks, expectSameWhenResumed, fitOf, framesOf, observedFit, scoresOf } from './fits.js';

const [HEIGHT, WIDTH, RADIUS] = [19, 26, 3];
const ball = { size: 3, distance: Math.hypot, colour: (hue) => [hue, 1 - hue, 0] };
const square = { size: 2, distance: (y, x) => 1.25 * Math.max(Math.abs(y), Math.abs(x)), colour: () => [1, 1, 1] };
const stripes = (i) => 0.4 + 0.2 * Math.sin(i / 3 / 4 + (i % 3));

/** Objects that never touch, in front of a background. */
function sceneOf(objects, { samples = 1200, channels = 3, background = () => 0, unit = 1, noise = 0 } = {}) {
  const random = new Random(1);
  const place = () => [HEIGHT, WIDTH].map((length) => random.uniform(RADIUS, length - 1 - RADIUS));
  const truth = [];
  while (truth.length < samples) {
    const all = objects.map(({ size }) => [...place(), random.uniform(0.3, 1)].slice(0, size));
    const isApart = ([y, x], i) => all.slice(0, i).every(([v, u]) => Math.hypot(y - v, x - u) > 2.3 * RADIUS);
    if (all.every(isApart)) truth.push(all.flat());
  }
  const empty = new Float32Array(HEIGHT * WIDTH * channels).map((_, i) => background(i));
  return framesOf(truth, [HEIGHT, WIDTH, channels], (latents, sample) => {
    const [image, left, grain] = [empty.slice(), [...latents], new Random(2, sample)];
    for (const { size, distance, colour } of objects) {
      const [y, x, hue] = left.splice(0, size);
      const paint = colour(hue);
      for (let pixel = 0; pixel < HEIGHT * WIDTH; pixel++) {
        const [down, right] = [Math.floor(pixel / WIDTH) - y, (pixel % WIDTH) - x];
        if (Math.abs(down) > RADIUS + 1 || Math.abs(right) > RADIUS + 1) continue;
        const cover = Math.max(0, Math.min(1, RADIUS + 0.5 - distance(down, right)));
        for (let c = 0, i = pixel * channels; c < channels; c++, i++) image[i] += cover * (paint[c] - image[i]);
      }
    }
    return image.map((value) => unit * (noise ? value + noise * grain.normal() : value));
  });
}

describe('two identical balls', () => {
  const [frames, slots, iterations] = [sceneOf([ball, ball]), [3, 3], 400];
  let fit, checkpoints;
  beforeAll(async () => void ({ fit, checkpoints } = await observedFit(frames, slots, iterations)), 120_000);

  test('are separated, from frames that are read a few at a time', () => {
    expect(scoresOf(frames, fit, slots, slots, 'reorder').score).toBeGreaterThan(0.98);
    expect(fit.quality.problems).toEqual([]);
    expect(fit.quality.measures.explainedVariance).toBeGreaterThan(0.98);
    expect(frames.largestRead).toBeLessThanOrEqual(256);
  });

  test('have networks whose parts add up', () => expectNetworks(frames, fit, slots, 0.3));

  test('end the same when resumed, bit for bit', () =>
    expectSameWhenResumed(frames, slots, iterations, fit, checkpoints['Learning the objects']));
});

test('unlike objects on a noisy pattern, in other units, each get the slot of their size', async () => {
  const frames = sceneOf([ball, square], { background: stripes, unit: 255, noise: 0.02 });
  const fit = await fitOf(frames, [2, 3], 500);
  const { matched, matching } = scoresOf(frames, fit, [3, 2], [2, 3]);
  expect(matching).toEqual([2, 1]);
  expect(matched).toBeGreaterThan(0.98);
  expect(fit.quality.problems).toEqual([]);
  expect(fit.quality.measures.rmse / 255).toBeCloseTo(0.02, 1);
});

test.each([
  ['too many slots', [ball], [3, 3], 'two slots draw in the same place'],
  ['too few slots', [ball, ball, ball], [3, 3], 'reconstructions miss'],
  ['too large a slot', [square, square], [2, 3], 'latent of slot 2 changes the image too little'],
])('a fit with %s is called poor', async (_, objects, slots, problem) => {
  const fit = await fitOf(sceneOf(objects, { samples: 400, channels: 1 }), slots, 250);
  expect(fit.quality.problems.join()).toContain(problem);
});

test('the survey measures objects, and finds none in patterns that fill the image or in a still one', () => {
  const survey = (frames) => surveyScene(frames.read(range(100)), frames.shape, 2);
  const scene = survey(sceneOf([ball, ball], { background: stripes }));
  expect(scene.radius / RADIUS).toBeCloseTo(1.1, 0.5);
  expect(scene.background.data.every((value, i) => value === Math.fround(stripes(i)))).toBe(true);
  const waves = (speed) => framesOf(range(100), [8, 8, 1], (t) => range(64).map((i) => Math.sin(i / 30 + speed * t)));
  expect([survey(waves(1)), survey(waves(0))]).toEqual([undefined, undefined]);
});
