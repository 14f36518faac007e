// An autoencoder whose decoder is a sum of one network a slot.
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { sizeOf } from '../../../math/totals.js';
import { InputError } from '../../../model/input-error.js';
import { openEngine } from '../../engine/engine.js';
import { constant, mapValues, tf, type Tensors } from '../../engine/tensors.js';
import { exportOnnx } from '../../engine/write-onnx.js';
import type { Networks } from '../../estimator.js';
import { shuffled } from '../../training/rows.js';
import type { Frames, SlotEstimator } from '../slot-estimator.js';
import { affordable, type AdditiveFit, type AdditiveSettings } from './additive-fit.js';
import { ImageFit } from './images/image-fit.js';
import { surveyScene, type Scene } from './images/scene.js';
import { judge } from './quality.js';
import { VectorFit } from './vectors/vector-fit.js';

const FEWEST_SAMPLES = 200;
/** The time of solving for the slots grows with the cube of this. */
const MOST_LATENTS = 48;
const SURVEY = { frames: 256, numbers: 2 ** 22 };

export const estimateAdditive: SlotEstimator<AdditiveSettings> = async (frames, settings, observe, resumeFrom) => {
  if (frames.samples < FEWEST_SAMPLES) {
    throw new InputError(`The data hold ${frames.samples} samples, and a fit needs at least ${FEWEST_SAMPLES}.`);
  }
  if (settings.latents > MOST_LATENTS) {
    throw new InputError(
      `The slots hold ${settings.latents} latents, and an additive fit takes at most ${MOST_LATENTS}.`,
    );
  }
  const scene = sceneOf(frames, settings);
  const engine = await openEngine(settings);
  try {
    const fit = scene
      ? new ImageFit(scene, engine, frames, settings, observe)
      : new VectorFit(engine, frames, settings, observe);
    if (resumeFrom) fit.restore(resumeFrom);
    await fit.train();
    fit.stage = { title: 'Encoding the data', from: fit.stage.to, to: 1 };
    await fit.report(0);
    const weights = await fit.encoderWeights();
    const latents = await fit.mapFrames(range(frames.samples), (x) => fit.latentsOf(x, weights), true);
    return { latents, quality: await judge(fit), networks: exportNetworks(fit) };
  } finally {
    await engine.dispose();
  }
};

/** Images without objects, such as sums of patterns, are fitted as vectors. */
function sceneOf(frames: Frames, { seed, slots }: AdditiveSettings): Scene | undefined {
  if (frames.shape.length < 3) return undefined;
  const count = Math.min(frames.samples, affordable(SURVEY, sizeOf(frames.shape)));
  return surveyScene(frames.read(shuffled(frames.samples, count, new Random(seed, 1))), frames.shape, slots.length);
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
