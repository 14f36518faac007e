// The three small networks.
import type { Random } from '../../../math/random.js';
import { hostTensor, tf, type HostTensor, type HostTensors, type Tensors } from '../../engine/tensors.js';
import { leaky, newPerceptron, perceptron, silu } from '../../training/perceptron.js';
import type { Problem } from './problem.js';

export const encode = (weights: Tensors, frames: tf.Tensor) => perceptron(weights, 'encoder', frames, leaky);
export const decode = (weights: Tensors, codes: tf.Tensor) => perceptron(weights, 'decoder', codes, leaky);

/** The means of the latents, by whichever mechanism the weights hold. */
export function predict(weights: Tensors, causes: tf.Tensor): tf.Tensor {
  const { parents } = weights;
  if (!parents) return perceptron(weights, 'mechanism', causes, silu);
  const [latents, inputs] = parents.shape;
  const copies = tf.broadcastTo(causes, [latents, ...causes.shape]);
  const layer = (x: tf.Tensor, weight: tf.Tensor, i: number) =>
    tf.add(tf.matMul(x, weight), weights[`mechanism.bias${i}`]);
  const first = silu(layer(copies, tf.mul(weights['mechanism.weight0'], parents), 0));
  const second = silu(layer(first, weights['mechanism.weight1'], 1));
  const curved = tf.reshape(tf.matMul(weights['mechanism.weight2'], second, false, true), [latents, -1]);
  const skip = tf.mul(weights['mechanism.skip'], tf.reshape(parents, [latents, inputs]));
  return tf.add(tf.transpose(curved), tf.add(tf.matMul(causes, skip, false, true), weights['mechanism.bias2']));
}

/** Both halves start as principal components. `posterior` is the log of each code's uncertainty. */
export function newAutoencoder({ latents, components, projection }: Problem, random: Random): HostTensors {
  const width = Math.max(32, 8 * Math.ceil(0.6 * latents));
  const diagonal = (rows: number, columns: number, entry: (i: number) => number) =>
    hostTensor([rows, columns], (i) => (Math.floor(i / columns) === i % columns ? entry(i % columns) : 0));
  return {
    ...newPerceptron(
      'encoder',
      diagonal(components, latents, () => 1),
      [width, width],
      random,
    ),
    ...newPerceptron(
      'decoder',
      diagonal(latents, components, (i) => projection.spread[i]),
      [width, width, width],
      random,
    ),
    posterior: hostTensor([latents], () => -2.5),
  };
}

/** A dense mechanism for latents in any basis. */
export function newSmoothMechanism({ causes, latents }: Problem, random: Random): HostTensors {
  const weights = newPerceptron('mechanism', hostTensor([causes, latents]), [64, 64], random);
  return {
    ...weights,
    'mechanism.weight0': hostTensor([causes, 64], () => (2.3 * random.normal()) / Math.sqrt(causes)),
  };
}

/** A dense mechanism whose first units bend sharply along single causes: the usual weights never learn fast waves. */
export function newSharpMechanism({ causes, latents }: Problem, random: Random): HostTensors {
  const units = Math.min(256, Math.max(48, 12 * causes));
  const weights = newPerceptron('mechanism', hostTensor([causes, latents]), [units, 64], random);
  const onAxis = (i: number) => Math.floor(i / units) === (i % units) % causes;
  weights['mechanism.weight0'] = hostTensor([causes, units], (i) => (onAxis(i) ? 3 : 0) + 0.02 * random.normal());
  weights['mechanism.bias0'] = hostTensor([units], () => random.uniform(-6, 6));
  return weights;
}

/** One small network for each latent, which sees that latent's parents only: `parents` is [latents, causes, 1]. */
export function newMaskedMechanism(parents: HostTensor, random: Random): HostTensors {
  const [latents, causes] = parents.shape;
  const width = 24;
  const normal = (shape: number[], spread: number) => hostTensor(shape, () => spread * random.normal());
  const count = (latent: number) =>
    parents.data.subarray(latent * causes, (latent + 1) * causes).reduce((a, b) => a + b);
  const spread = (i: number) => 1.5 * Math.max(1, count(Math.floor(i / (causes * width)))) ** -0.5;
  return {
    parents,
    'mechanism.skip': hostTensor([latents, causes]),
    'mechanism.weight0': hostTensor([latents, causes, width], (i) => spread(i) * random.normal()),
    'mechanism.bias0': normal([latents, 1, width], 1.5),
    'mechanism.weight1': normal([latents, width, width], width ** -0.5),
    'mechanism.bias1': hostTensor([latents, 1, width]),
    'mechanism.weight2': normal([latents, 1, width], 0.02),
    'mechanism.bias2': hostTensor([latents]),
  };
}
