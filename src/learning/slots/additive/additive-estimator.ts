// An autoencoder whose decoder is a sum of one network a slot.
import { range } from '../../../math/partition.js';
import { openEngine } from '../../engine/engine.js';
import { constant, mapValues, tf, type Tensors } from '../../engine/tensors.js';
import { exportOnnx } from '../../engine/write-onnx.js';
import type { Networks } from '../../estimator.js';
import type { SlotEstimator } from '../slot-estimator.js';
import type { AdditiveFit, AdditiveSettings } from './additive-fit.js';
import { ImageFit } from './images/image-fit.js';
import { judge } from './quality.js';

export const estimateAdditive: SlotEstimator<AdditiveSettings> = async (frames, settings, observe, resumeFrom) => {
  const engine = await openEngine(settings);
  try {
    const fit = new ImageFit(engine, frames, settings, observe);
    if (resumeFrom) fit.restore(resumeFrom);
    await fit.train();
    const latents = await encodeAll(fit);
    return { latents, quality: await judge(fit, latents), networks: exportNetworks(fit) };
  } finally {
    await engine.dispose();
  }
};

const BATCHES_A_REPORT = 16;

async function encodeAll(fit: AdditiveFit): Promise<Float32Array> {
  const { samples } = fit.frames;
  const weights = await fit.encoderWeights();
  let batches = 0;
  fit.stage = { title: 'Encoding the data', from: fit.stage.to, to: 1 };
  return fit.mapFrames(range(samples), async (x) => {
    if (batches % BATCHES_A_REPORT === 0) await fit.report((batches * fit.batch) / samples);
    batches++;
    return fit.latentsOf(x, weights);
  });
}

function exportNetworks(fit: AdditiveFit): Networks {
  const { latents, slots } = fit.settings;
  const weights = () => mapValues(fit.weights, constant);
  // No slot owns the background, so each gets an equal share of it.
  const sharing = (fixed: Tensors, z: tf.Tensor) =>
    tf.add(tf.stack(fit.parts(fixed, z), 1), tf.div(fit.background(fixed), slots.length));
  return {
    encoder: exportOnnx(({ x }) => ({ z: fit.encode(weights(), x) }), { x: [fit.observed] }),
    decoder: exportOnnx(({ z }) => ({ x: fit.decode(weights(), z) }), { z: [latents] }),
    parts: exportOnnx(({ z }) => ({ parts: sharing(weights(), z) }), { z: [latents] }),
    note: 'The encoder leaves nothing out: it gives the latents as they are saved.',
  };
}
