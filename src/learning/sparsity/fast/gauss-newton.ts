// Inverting the decoder. A mixing is far easier to learn than its inverse, so codes are solved for, not only encoded.
import { hostTensor, constant, tf, type Tensors } from '../../engine/tensors.js';
import { hiddenLayers, LEAK } from '../../training/perceptron.js';

export interface Linearised {
  /** The decoder's output at the codes. */
  readonly decoded: tf.Tensor;
  /** The change of each code that best explains a change of its frame. */
  solve(change: tf.Tensor): tf.Tensor;
}

/** The decoder around each code. The batch axis goes last inside, so that every operation runs over long rows. */
export function linearise(weights: Tensors, codes: tf.Tensor): Linearised {
  const [batch, latents] = codes.shape as [number, number];
  const [skip, last] = [weights['decoder.skip'], weights['decoder.last']];
  const observed = skip.shape[1]!;
  const across = (weight: tf.Tensor, tangents: tf.Tensor) =>
    tf.reshape(tf.matMul(weight, tf.reshape(tangents, [-1, latents * batch]), true), [-1, latents, batch]);

  let hidden = tf.transpose(codes);
  let tangents: tf.Tensor | undefined;
  for (const { weight, bias } of hiddenLayers(weights, 'decoder')) {
    const before = tf.add(tf.matMul(weight, hidden, true), tf.expandDims(bias, 1));
    const slope = tf.step(before, LEAK);
    hidden = tf.mul(before, slope);
    const incoming = tangents ? across(weight, tangents) : tf.expandDims(tf.transpose(weight), 2);
    tangents = tf.mul(incoming, tf.expandDims(slope, 1));
  }
  const decoded = tf.add(tf.add(tf.matMul(codes, skip), weights['decoder.offset']), tf.matMul(hidden, last, true));
  const jacobians = tf.add(across(last, tangents!), tf.expandDims(tf.transpose(skip), 2));

  const stacked = tf.reshape(tf.transpose(tf.reshape(jacobians, [-1, batch])), [batch, observed, latents]);
  const grams = tf.transpose(tf.reshape(tf.matMul(stacked, stacked, true), [batch, -1]));
  const inverses = invertEach(tf.reshape(grams, [latents, latents, batch]), 1e-3);
  const applied = (matrices: tf.Tensor, vectors: tf.Tensor) => tf.sum(tf.mul(matrices, tf.expandDims(vectors, 1)), 0);
  return { decoded, solve: (change) => tf.transpose(applied(inverses, applied(jacobians, tf.transpose(change)))) };
}

/**
 * Inverts positive definite matrices, [n, n, batch], after adding `ridge` times their mean diagonal entry. ONNX has no
 * solver, so this is Gauss-Jordan elimination unrolled, with each pivot as one outer product.
 */
export function invertEach(matrices: tf.Tensor, ridge: number): tf.Tensor {
  const n = matrices.shape[0];
  const identity = constant(hostTensor([n, n, 1], (i) => +(i % (n + 1) === 0)));
  const scale = tf.add(tf.div(tf.sum(tf.mul(matrices, identity), [0, 1]), n), 1e-20);
  let swept = tf.add(tf.div(matrices, scale), tf.mul(identity, ridge));
  for (let k = 0; k < n; k++) {
    const unit = constant(hostTensor([n], (i) => +(i === k)));
    const [row, column] = [tf.slice(swept, [k, 0, 0], [1, n, -1]), tf.slice(swept, [0, k, 0], [n, 1, -1])];
    const across = tf.div(tf.add(row, tf.reshape(unit, [1, n, 1])), tf.slice(row, [0, k, 0], [1, 1, -1]));
    swept = tf.sub(swept, tf.mul(tf.sub(column, tf.reshape(unit, [n, 1, 1])), across));
  }
  return tf.div(swept, scale);
}
