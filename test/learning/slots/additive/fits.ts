import { InferenceSession, Tensor } from 'onnxruntime-node';
import { expect } from 'vitest';
import { readNetwork } from '../../../../src/formats/onnx/read-network.js';
import { estimateAdditive } from '../../../../src/learning/slots/additive/additive-estimator.js';
import { range } from '../../../../src/math/partition.js';
import { sizeOf, sum } from '../../../../src/math/totals.js';
import { toSamples } from '../../../../src/scores/samples.js';
import { consecutiveSlots, slotScores } from '../../../../src/scores/slot-scores.js';
import { expectClose } from '../../engine/engines.js';

/** `truth` holds one list of latents for each sample. `largestRead` counts the frames asked for at once. */
export function framesOf(truth, shape, render) {
  const frames = {
    samples: truth.length,
    shape,
    truth,
    largestRead: 0,
    read(samples) {
      frames.largestRead = Math.max(frames.largestRead, samples.length);
      const x = new Float32Array(samples.length * sizeOf(shape));
      for (let i = 0; i < samples.length; i++) x.set(render(truth[samples[i]], samples[i]), i * sizeOf(shape));
      return x;
    },
  };
  return frames;
}

export function fitOf(frames, slots, iterations, observe = async () => {}, checkpoint = undefined) {
  const settings = { latents: sum(slots), slots, iterations, seed: 0, engine: 'onnx', threads: 1 };
  return estimateAdditive(frames, settings, observe, checkpoint);
}

/** Also gives the reports, and the last checkpoint of each stage that was taken before the stage's end. */
export async function observedFit(frames, slots, iterations) {
  const [reports, checkpoints, before] = [[], {}, {}];
  const fit = await fitOf(frames, slots, iterations, async (progress) => {
    const { stage, step, fraction } = progress;
    if (stage !== reports.at(-1)?.stage) expect((await progress.latents(3)).length).toBe(3 * sum(slots));
    reports.push({ stage, step, fraction });
    const { arrays, state } = await progress.checkpoint();
    if (state.position.stageStep === 0) return;
    checkpoints[stage] = before[stage];
    before[stage] = { arrays: structuredClone(arrays), state: JSON.parse(JSON.stringify(state)) };
  });
  for (const key of ['step', 'fraction']) {
    const values = reports.map((report) => report[key]);
    expect(values).toEqual(values.toSorted((a, b) => a - b));
  }
  return { fit, checkpoints };
}

export function scoresOf({ truth }, fit, trueSlots, slots, interchangeable = undefined) {
  const samples = (data) => toSamples({ shape: [truth.length, data.length / truth.length], data }, 'z');
  return slotScores(samples(Float32Array.from(truth.flat())), samples(fit.latents), {
    truth: consecutiveSlots(trueSlots),
    learned: consecutiveSlots(slots),
    interchangeable,
  });
}

/** The encoder gives the latents, the parts add up to the decoder, and each part reads only its own slot. */
export async function expectNetworks(frames, fit, slots, tolerance) {
  const [batch, observed, latents] = [5, sizeOf(frames.shape), sum(slots)];
  const run = async (name, inputs) => (await InferenceSession.create(fit.networks[name])).run(inputs);
  const x = frames.read(range(batch));
  const { z } = await run('encoder', { x: new Tensor(x, [batch, observed]) });
  expectClose({ z: z.data }, { z: fit.latents.subarray(0, batch * latents) }, 1e-3);
  const rebuilt = (await run('decoder', { z })).x.data;
  expectClose({ x: rebuilt }, { x }, tolerance);

  const { parts } = await run('parts', { z });
  expect(parts.dims).toEqual([batch, slots.length, observed]);
  const part = ({ data }, i, slot) =>
    data[(Math.floor(i / observed) * slots.length + slot) * observed + (i % observed)];
  expectClose({ x: x.map((_, i) => sum(slots.map((_, slot) => part(parts, i, slot)))) }, { x: rebuilt });
  const nudged = z.data.map((value, i) => value + +(i % latents < slots[0]));
  const moved = (await run('parts', { z: new Tensor(nudged, z.dims) })).parts;
  expect(slots.map((_, slot) => x.some((_, i) => part(moved, i, slot) !== part(parts, i, slot)))).toEqual(
    slots.map((_, slot) => slot === 0),
  );

  // The checker reads the same function, and finds no second derivative across slots.
  const network = readNetwork(fit.networks.decoder, () => expect.unreachable());
  const [values, across] = network.derivatives([...z.data.subarray(0, latents)], [[], [0, latents - 1]]);
  expectClose({ x: values.values }, { x: rebuilt.subarray(0, observed) });
  expect(across.values.every((value) => value === 0)).toBe(true);
}

export async function expectSameWhenResumed(frames, slots, iterations, fit, checkpoint) {
  expect(checkpoint.state.position.stageStep).toBeGreaterThan(0);
  const resumed = await fitOf(frames, slots, iterations, undefined, checkpoint);
  expect(resumed.quality).toEqual(fit.quality);
  for (const [again, first] of [
    [resumed.latents, fit.latents],
    [resumed.networks.decoder, fit.networks.decoder],
  ]) {
    expect(again.length === first.length && again.every((value, i) => value === first[i])).toBe(true);
  }
}
