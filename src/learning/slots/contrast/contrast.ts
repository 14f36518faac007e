// The compositional contrast of a decoder: over outputs and pairs of slots, the product of the slots' gradient lengths.
import { constant, hostTensor, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { hiddenLayers, LEAK, leaky, silu, type Activation } from '../../training/perceptron.js';

/** An activation with its derivative. */
export interface Bend {
  readonly value: Activation;
  readonly slope: Activation;
}

export const KINKED: Bend = { value: leaky, slope: (x) => tf.step(stopGradient(x), LEAK) };
export const SMOOTH: Bend = {
  value: silu,
  slope: (x) => tf.add(silu(x), tf.mul(tf.sigmoid(x), tf.sub(1, silu(x)))),
};

/** The slot of each latent. */
export const ownersOf = (slots: readonly number[]) => slots.flatMap((size, slot) => Array<number>(size).fill(slot));

/** [latents, points, outputs]. The tangents are carried forward, so that one backward pass differentiates them. */
export function jacobians(weights: Tensors, codes: tf.Tensor, bend: Bend): tf.Tensor {
  const [points, latents] = codes.shape as [number, number];
  const through = (tangents: tf.Tensor, weight: tf.Tensor) =>
    tf.reshape(tf.matMul(tf.reshape(tangents, [latents * points, -1]), weight), [latents, points, -1]);
  let hidden = codes;
  let tangents: tf.Tensor | undefined;
  for (const { weight, bias } of hiddenLayers(weights, 'decoder')) {
    const before = tf.add(tf.matMul(hidden, weight), bias);
    hidden = bend.value(before);
    tangents = tf.mul(tangents ? through(tangents, weight) : tf.expandDims(weight, 1), bend.slope(before));
  }
  const [curved, skip] = [through(tangents!, weights['decoder.last']), weights['decoder.skip']];
  return skip ? tf.add(curved, tf.expandDims(skip, 1)) : curved;
}

/** The length of each slot's gradient, [slots, points, outputs]. `floor` keeps it differentiable at zero. */
export function slotLengths(jacobians: tf.Tensor, slots: readonly number[], floor = 1e-12): tf.Tensor {
  const [latents, ...rest] = jacobians.shape;
  const owners = ownersOf(slots);
  const members = hostTensor([slots.length, latents], (i) => +(owners[i % latents] === Math.floor(i / latents)));
  const energies = tf.matMul(constant(members), tf.reshape(tf.square(jacobians), [latents, -1]));
  return tf.reshape(tf.sqrt(tf.add(energies, floor)), [slots.length, ...rest]);
}

/** Half of each pair's product goes to either slot: [slots, points, outputs]. */
export const contrastShares = (lengths: tf.Tensor) => tf.mul(tf.mul(lengths, 0.5), tf.sub(tf.sum(lengths, 0), lengths));

/** Summed over the outputs, and averaged over the points. */
export const contrastOf = (lengths: tf.Tensor) => tf.div(tf.sum(contrastShares(lengths)), lengths.shape[1]!);
