// The code of a frame, from nothing but the frame.
import { constant, hostTensor, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { linearise } from './gauss-newton.js';
import { decode, encode } from './networks.js';
import type { Problem } from './problem.js';

/** `weights` includes the basis. */
export function inferLatents(problem: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  return tf.matMul(inferCodes(problem, weights, frames), weights.basis, false, true);
}

export function inferCodes(problem: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  const guess = guessCodes(problem, weights, frames);
  // The encoder errs on the decoded codes much as it did on the frame, which gives a correction without Jacobians.
  const corrected = (codes: tf.Tensor) =>
    tf.add(codes, limited(tf.sub(guess, guessCodes(problem, weights, decode(weights, codes)))));
  const start = corrected(corrected(guess));
  const local = linearise(weights, start);
  return tf.add(start, limited(local.solve(tf.sub(frames, local.decoded))));
}

/** The encoder sees whitened frames, short of blowing up the components that hold only rounding errors. */
export function guessCodes({ projection: { spread } }: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  const whitening = hostTensor([spread.length], (i) => 1 / Math.max(spread[i], 1e-3 * spread[0]));
  return encode(weights, tf.mul(frames, constant(whitening)));
}

/** A correction is trusted up to a length of one, which is the codes' standard deviation. */
export function limited(move: tf.Tensor): tf.Tensor {
  return tf.div(move, stopGradient(tf.sqrt(tf.add(tf.sum(tf.square(move), 1, true), 1))));
}
