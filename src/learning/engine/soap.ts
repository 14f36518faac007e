// SOAP (Vyas et al. 2024): Adam in the eigenbasis of each weight matrix's gradient covariances. Small networks reach
// in thousands of steps what takes Adam tens of thousands.
import { sizeOf } from '../../math/totals.js';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { hostTensor, tf, type Arrays, type HostTensors, type Shape, type Tensors } from './tensors.js';

const [BETA1, BETA2, COVARIANCE_DECAY, LARGEST_GRADIENT] = [0.85, 0.99, 0.98, 10];

/** The sides of a weight (or of each in a stack) that are worth a basis of their own. */
const sidesOf = (shape: Shape) =>
  shape.length < 2 || Math.min(...shape.slice(-2)) < 2
    ? []
    : [
        { side: 'left', length: shape.at(-2)! },
        { side: 'right', length: shape.at(-1)! },
      ];

/** The weights together with the optimiser's state for them. A basis costs the cube of its side, so long sides get none. */
export function withSoap(weights: HostTensors, longestSide = Infinity): HostTensors {
  const size = Object.values(weights).reduce((sum, { data }) => sum + data.length, 0);
  const state: HostTensors = { ...weights, 'soap.second': hostTensor([size]), 'soap.mass': hostTensor([]) };
  for (const [name, { shape }] of Object.entries(weights)) {
    state[`soap.first.${name}`] = hostTensor(shape);
    for (const { side, length } of sidesOf(shape)) {
      if (length > longestSide) continue;
      const square = [...shape.slice(0, -2), length, length];
      state[`soap.covariance.${side}.${name}`] = hostTensor(square);
      state[`soap.basis.${side}.${name}`] = hostTensor(square, (i) => +((i % length ** 2) % (length + 1) === 0));
    }
  }
  return state;
}

/** The next state, given a gradient for every weight. Call `refreshSoap` after each step. */
export function soapUpdate(
  state: Tensors,
  gradients: Tensors,
  rate: tf.Tensor,
  decayOf: (name: string) => number,
): Tensors {
  const names = Object.keys(gradients);
  const turned = (name: string, part: tf.Tensor, back = false) => {
    const [left, right] = [state[`soap.basis.left.${name}`], state[`soap.basis.right.${name}`]];
    const half = left ? tf.matMul(left, part, !back) : part;
    return right ? tf.matMul(half, right, false, back) : half;
  };
  const flat = (parts: tf.Tensor[]) => tf.concat(parts.map((part) => tf.reshape(part, [-1])));
  const turnedFlat = (parts: tf.Tensor[]) => flat(names.map((name, i) => turned(name, parts[i])));

  const length = tf.sqrt(tf.sum(tf.square(flat(Object.values(gradients)))));
  const shrink = tf.div(LARGEST_GRADIENT, tf.maximum(length, LARGEST_GRADIENT));
  const clipped = names.map((name) => tf.mul(gradients[name], shrink));
  const next: Tensors = {};
  const decayed = (name: string, beta: number, term: tf.Tensor | number) =>
    (next[name] = tf.add(tf.mul(state[name], beta), term));

  const first = turnedFlat(names.map((name, i) => decayed(`soap.first.${name}`, BETA1, clipped[i])));
  const second = decayed('soap.second', BETA2, tf.square(turnedFlat(clipped)));
  const stride = tf.mul(tf.mul(tf.sqrt(decayed('soap.mass', BETA2, 1)), 1 - BETA1), rate);
  const sizes = names.map((name) => gradients[name].size);
  const moves = tf.split(tf.mul(tf.div(first, tf.add(tf.sqrt(second), 1e-7)), stride), sizes);
  names.forEach((name, i) => {
    const move = turned(name, tf.reshape(moves[i], gradients[name].shape), true);
    for (const side of ['left', 'right']) {
      const covariance = `soap.covariance.${side}.${name}`;
      if (!(covariance in state)) continue;
      decayed(covariance, COVARIANCE_DECAY, tf.matMul(clipped[i], clipped[i], side === 'right', side === 'left'));
    }
    const kept = decayOf(name) > 0 ? tf.mul(state[name], tf.sub(1, tf.mul(rate, decayOf(name)))) : state[name];
    next[name] = tf.sub(kept, move);
  });
  return next;
}

/** Renews the bases when that is due: often at first, while the covariances still move. */
export function refreshSoap(arrays: Arrays, weights: HostTensors, stepsTaken: number): void {
  if (stepsTaken % 150 !== 0 && ![4, 16, 50].includes(stepsTaken)) return;
  for (const [name, { shape }] of Object.entries(weights)) {
    for (const { side, length } of sidesOf(shape)) {
      const covariances = arrays[`soap.covariance.${side}.${name}`];
      if (!covariances) continue;
      const bases = new Float32Array(covariances.length);
      for (let layer = 0; layer < sizeOf(shape.slice(0, -2)); layer++) {
        const start = layer * length ** 2;
        const covariance = Matrix.from1DArray(length, length, covariances.subarray(start, start + length ** 2));
        const { eigenvectorMatrix } = new EigenvalueDecomposition(covariance, { assumeSymmetric: true });
        bases.set(eigenvectorMatrix.to1DArray(), start);
      }
      arrays[`soap.basis.${side}.${name}`] = bases;
    }
  }
}
