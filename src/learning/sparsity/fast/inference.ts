// The code of a frame, from nothing but the frame.
import { tf, type Tensors } from '../../engine/tensors.js';
import { linearise } from './gauss-newton.js';
import { K } from './knob.js';
import { decode } from './networks.js';
import { guessCodes, limited } from './objectives.js';
import type { Problem } from './problem.js';

/** `weights` includes the basis. */
export function inferLatents(problem: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  return tf.matMul(inferCodes(problem, weights, frames), weights.basis, false, true);
}

export function inferCodes(problem: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  const guess = guessCodes(problem, weights, frames);
  let codes = guess;
  // The encoder errs on the decoded guess much as it did on the frame, which gives a cheap first correction.
  for (let i = 0; i < K('echo', 2); i++)
    codes = tf.add(codes, limited(tf.sub(guess, guessCodes(problem, weights, decode(weights, codes)))));
  for (let i = 0; i < K('ign', 1); i++) {
    const local = linearise(weights, codes);
    codes = tf.add(codes, limited(local.solve(tf.sub(frames, local.decoded))));
    if (K('chord', 0)) codes = tf.add(codes, limited(local.solve(tf.sub(frames, decode(weights, codes)))));
  }
  return codes;
}
