// The published recipe: an autoencoder of the data as they are, with the contrast as a penalty.
import { range } from '../../../math/partition.js';
import { openEngine } from '../../engine/engine.js';
import { constant, mapValues, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import { ADAM, descend } from '../../training/descend.js';
import { newPlainPerceptron, perceptron } from '../../training/perceptron.js';
import { runRounds, type Stage } from '../../training/rounds.js';
import type { SlotEstimator } from '../slot-estimator.js';
import { contrastOf, jacobians, KINKED, slotLengths } from './contrast.js';
import { ContrastFit } from './contrast-fit.js';
import { finish } from './finish.js';
import { withOutputs } from './linear-maps.js';
import { judge } from './quality.js';
import type { PenaltySettings } from './recipe.js';
import { Sample } from './sample.js';

export const estimateWithPenalty: SlotEstimator<PenaltySettings> = async (data, settings, observe, resumeFrom) => {
  const sample = new Sample(data, settings);
  const engine = await openEngine(settings);
  try {
    const fit = new PenaltyFit(engine, sample, settings, observe);
    if (resumeFrom) fit.restore(resumeFrom);
    const training = { title: 'Training with the contrast', cost: settings.iterations, begin: initialise, run: train };
    await runRounds(fit, { stages: [training, CHECK], afterwards: data.samples / 400 });
    return await finish(fit);
  } finally {
    await engine.dispose();
  }
};

const CHECK: Stage<PenaltyFit> = {
  title: 'Checking the slots',
  cost: 200,
  run: async (fit) => void (fit.position.quality = await judge(fit)),
};

class PenaltyFit extends ContrastFit<PenaltySettings> {
  readonly bend = KINKED;

  encode(weights: Tensors, x: tf.Tensor): tf.Tensor {
    return perceptron(weights, 'encoder', x, this.bend.value);
  }

  encodeFrames(frames: Float32Array): Promise<Float32Array> {
    const encoder = this.weightsOf('encoder');
    return this.apply('latents', frames, this.sample.observed, encoder, (x, weights) => this.encode(weights, x));
  }

  exportedEncoder(x: tf.Tensor): tf.Tensor {
    return this.encode(mapValues(this.weightsOf('encoder'), constant), x);
  }

  standardDecoder(): HostTensors {
    const { means, deviations } = this.sample.scales;
    const outputs = this.sample.columns.map((from, i) => ({
      from,
      scale: 1 / deviations[i],
      shift: -means[i] / deviations[i],
    }));
    return withOutputs(this.weightsOf('decoder'), outputs);
  }

  wholeDecoder(): Promise<HostTensors> {
    return Promise.resolve(this.weightsOf('decoder'));
  }
}

function initialise(fit: PenaltyFit): void {
  const { latents, width } = fit.settings;
  const sizes = [fit.sample.observed, width, width, latents];
  const random = fit.random('stage');
  fit.weights = {
    ...newPlainPerceptron('encoder', sizes, random),
    ...newPlainPerceptron('decoder', sizes.toReversed(), random),
  };
}

function train(fit: PenaltyFit): Promise<void> {
  const { slots, penalty, iterations, batch, rate } = fit.settings;
  const { data, observed, heldOut } = fit.sample;
  const held = new Set(heldOut.samples);
  const trained = range(data.samples).filter((sample) => !held.has(sample));
  return descend(fit, {
    networks: ['encoder', 'decoder'],
    optimiser: ADAM,
    steps: iterations,
    stepsAReport: 100,
    rate: (done) => (done < 0.5 ? rate : rate / 10),
    shapes: { x: [batch, observed] },
    feed: (random) => ({ x: data.read(range(batch).map(() => trained[random.index(trained.length)])) }),
    objective(weights, { x }) {
      const codes = fit.encode(weights, x);
      const reconstruction = tf.mean(tf.square(tf.sub(fit.decode(weights, codes), x)));
      const contrast = contrastOf(slotLengths(jacobians(weights, codes, fit.bend), slots));
      return { loss: tf.add(reconstruction, tf.mul(contrast, penalty)), reconstruction, contrast };
    },
    curves: ['reconstruction', 'contrast'],
  });
}
