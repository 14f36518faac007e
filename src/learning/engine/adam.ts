// Adam (Kingma and Ba 2015) as part of a compiled step.
import { hostTensor, tf, type HostTensors, type Tensors } from './tensors.js';

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** The weights together with the optimiser's state for them. */
export function withAdam(weights: HostTensors): HostTensors {
  const state: HostTensors = { ...weights, 'adam.mass1': hostTensor([]), 'adam.mass2': hostTensor([]) };
  for (const [name, { shape }] of Object.entries(weights)) {
    state[`adam.first.${name}`] = hostTensor(shape);
    state[`adam.second.${name}`] = hostTensor(shape);
  }
  return state;
}

/** The next state of the weights that have gradients, and of the optimiser. */
export function adamUpdate(state: Tensors, gradients: Tensors, rate: tf.Tensor | number): Tensors {
  // The moments are kept as decayed sums, and the masses turn them into means: fewer passes over each weight.
  const decayed = (name: string, beta: number, term: tf.Tensor | number) => tf.add(tf.mul(state[name], beta), term);
  const [mass1, mass2] = [decayed('adam.mass1', BETA1, 1), decayed('adam.mass2', BETA2, 1)];
  const stride = tf.mul(tf.div(tf.sqrt(mass2), mass1), rate);
  const floor = tf.mul(tf.sqrt(mass2), EPSILON);
  const next: Tensors = { 'adam.mass1': mass1, 'adam.mass2': mass2 };
  for (const [name, gradient] of Object.entries(gradients)) {
    const first = (next[`adam.first.${name}`] = decayed(`adam.first.${name}`, BETA1, gradient));
    const second = (next[`adam.second.${name}`] = decayed(`adam.second.${name}`, BETA2, tf.square(gradient)));
    const direction = tf.div(first, tf.add(tf.sqrt(second), floor));
    next[name] = tf.sub(state[name], tf.mul(direction, stride));
  }
  return next;
}
