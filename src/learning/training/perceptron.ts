// Dense networks. All weights of a fit live in one record, under names such as `decoder.weight1`.
import type { Random } from '../../math/random.js';
import { hostTensor, tf, type HostTensor, type HostTensors, type Tensors } from '../engine/tensors.js';

export type Activation = (x: tf.Tensor) => tf.Tensor;

export const LEAK = 0.2;
export const leaky: Activation = (x) => tf.leakyRelu(x, LEAK);
export const silu: Activation = (x) => tf.mul(x, tf.sigmoid(x));

export function hiddenLayers(weights: Tensors, name: string): { weight: tf.Tensor; bias: tf.Tensor }[] {
  const depth = Object.keys(weights).filter((key) => key.startsWith(`${name}.weight`)).length;
  return Array.from({ length: depth }, (_, i) => ({
    weight: weights[`${name}.weight${i}`],
    bias: weights[`${name}.bias${i}`],
  }));
}

export function lastHidden(weights: Tensors, name: string, input: tf.Tensor, activation: Activation): tf.Tensor {
  return hiddenLayers(weights, name).reduce(
    (hidden, { weight, bias }) => activation(tf.add(tf.matMul(hidden, weight), bias)),
    input,
  );
}

/** A multilayer perceptron, beside a linear path if the weights hold one. */
export function perceptron(weights: Tensors, name: string, input: tf.Tensor, activation: Activation): tf.Tensor {
  const hidden = lastHidden(weights, name, input, activation);
  const [skip, offset] = [weights[`${name}.skip`], weights[`${name}.offset`]];
  return tf.add(skip ? tf.add(tf.matMul(input, skip), offset) : offset, tf.matMul(hidden, weights[`${name}.last`]));
}

/** Without a linear path. `sizes` run from the input to the output, and `gain` scales the last layer. */
export function newPlainPerceptron(name: string, sizes: readonly number[], random: Random, gain = 1): HostTensors {
  const uniform = (shape: number[], limit: number) => hostTensor(shape, () => random.uniform(-limit, limit));
  const [width, outputs] = sizes.slice(-2);
  const weights: HostTensors = { [`${name}.offset`]: hostTensor([outputs]) };
  for (let i = 0; i < sizes.length - 2; i++) {
    weights[`${name}.weight${i}`] = uniform([sizes[i], sizes[i + 1]], sizes[i] ** -0.5);
    weights[`${name}.bias${i}`] = uniform([sizes[i + 1]], sizes[i] ** -0.5);
  }
  return { ...weights, [`${name}.last`]: uniform([width, outputs], gain * width ** -0.5) };
}

/** A perceptron that starts close to its linear path. */
export function newPerceptron(name: string, skip: HostTensor, widths: readonly number[], random: Random): HostTensors {
  const [inputs, outputs] = skip.shape;
  return { [`${name}.skip`]: skip, ...newPlainPerceptron(name, [inputs, ...widths, outputs], random, 0.1) };
}
