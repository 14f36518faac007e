// What training minimises: the negative log likelihood of a window, with each variance at its optimum.
import { constant, hostTensor, mapValues, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { invertEach, linearise } from './gauss-newton.js';
import { K } from './knob.js';
import { decode, encode, predict } from './networks.js';
import type { Problem } from './problem.js';

export type Terms = Tensors & { loss: tf.Tensor };

const logMean = (x: tf.Tensor) => tf.log(tf.add(tf.mean(x), 1e-7));
const distances = (a: tf.Tensor, b: tf.Tensor) => tf.mean(tf.square(tf.sub(a, b)), 1, true);

/** The encoder sees whitened frames, short of blowing up the components that hold only rounding errors. */
export function guessCodes({ projection: { spread } }: Problem, weights: Tensors, frames: tf.Tensor): tf.Tensor {
  const whitening = hostTensor([spread.length], (i) => 1 / Math.max(spread[i], 1e-3 * spread[0]));
  return encode(weights, tf.mul(frames, constant(whitening)));
}

/** The evidence bound of a variational autoencoder. Cheap, and good for a start. */
export function amortisedTerms(problem: Problem, weights: Tensors, inputs: Tensors): Terms {
  const { frames, noise } = inputs;
  const jitter = tf.mul(tf.exp(weights['posterior']), tf.slice(noise, [0, 0], [-1, problem.latents]));
  const codes = tf.add(guessCodes(problem, weights, frames), jitter);
  const reconstruction = logMean(tf.square(tf.sub(decode(weights, codes), frames)));
  const perFrame = tf.sub(tf.mul(reconstruction, problem.components / 2), tf.sum(weights['posterior']));
  const { cost, prediction } = latentCost(problem, weights, inputs, codes);
  const loss = tf.addN([tf.mul(perFrame, problem.lags + 1), cost, tf.mul(gauge(codes), K('gauge0', 0.3))]);
  return { loss, reconstruction, prediction };
}

/** The same with codes solved for through the decoder: a Laplace approximation. */
export function refinedTerms(problem: Problem, weights: Tensors, inputs: Tensors, emphasis: number): Terms {
  const { frames, noise, stored } = inputs;
  const fixed = mapValues(weights, stopGradient);
  const guess = guessCodes(problem, weights, frames);
  const start = closer(fixed, frames, stopGradient(guess), stored);
  const local = linearise(fixed, start);
  const solved = tf.add(start, limited(local.solve(tf.sub(frames, local.decoded))));

  // A last step, which carries the gradient of the solution with respect to the decoder.
  const codes = tf.add(solved, limited(local.solve(tf.sub(frames, decode(weights, solved)))));
  const decoded = decode(weights, codes);
  const reconstruction = robustLogMean(distances(decoded, frames));
  // The mean squared response to these probes has the gradient of log det J'J.
  const probed = decode(weights, tf.add(codes, tf.mul(local.solve(noise), K('probe', 0.05))));
  const responses = tf.reshape(distances(probed, decoded), [-1, problem.lags + 1]);
  const prior = emphasis > 0.5 * problem.latents + 0.2 ? K('prior0', 1) : K('prior', 0);
  const volume = tf.sum(tf.mul(tf.log(tf.mean(responses, 0)), [...Array<number>(problem.lags).fill(prior), 1]));
  const perFrame = tf.add(tf.mul(reconstruction, emphasis), tf.mul(volume, problem.latents / 2 / (problem.lags + 1)));
  const following = logMean(tf.square(tf.sub(guess, stopGradient(codes))));
  const { cost, prediction } = latentCost(problem, weights, inputs, codes, prior);
  const loss = tf.addN([
    tf.mul(perFrame, problem.lags + 1),
    cost,
    tf.mul(following, 5),
    tf.mul(gauge(codes), K('gauge', 3)),
  ]);
  return { loss, reconstruction, prediction, following, codes };
}

/** For the mechanism alone, on fixed latents. */
export function mechanismTerms(weights: Tensors, { causes, effects }: Tensors): Terms {
  const errors = tf.square(tf.sub(predict(weights, causes), effects));
  return { loss: tf.mean(tf.sqrt(tf.add(errors, 0.03 ** 2))), prediction: tf.mean(tf.log(tf.mean(errors, 0))) };
}

/** Of two codes for each frame, the one that decodes closer to it. */
export function closer(weights: Tensors, frames: tf.Tensor, first: tf.Tensor, second: tf.Tensor): tf.Tensor {
  const error = (codes: tf.Tensor) => distances(decode(weights, codes), frames);
  return tf.add(first, tf.mul(tf.sub(second, first), tf.step(tf.sub(error(first), error(second)))));
}

/** A Gauss-Newton step is trusted only so far. Codes have unit variance. */
export function limited(move: tf.Tensor): tf.Tensor {
  return tf.div(move, stopGradient(tf.sqrt(tf.add(tf.sum(tf.square(move), 1, true), K('lim', 1)))));
}

/** Errors count in full up to a few times the typical one, and by their root beyond: some codes fail to converge. */
function robustLogMean(errors: tf.Tensor): tf.Tensor {
  const floored = tf.add(errors, 1e-6);
  const knee = stopGradient(tf.mul(tf.exp(tf.mean(tf.log(floored))), K('knee', 9)));
  const relative = tf.div(floored, knee);
  return tf.log(tf.mul(tf.mean(tf.sub(tf.sqrt(tf.add(tf.mul(relative, 2), 1)), 1)), knee));
}

/** Any invertible linear map of the codes fits as well. Keeping them white stops their scale from drifting away. */
function gauge(codes: tf.Tensor): tf.Tensor {
  const [count, latents] = codes.shape as [number, number];
  const identity = constant(hostTensor([latents, latents], (i) => +(i % (latents + 1) === 0)));
  return tf.sum(tf.square(tf.sub(tf.div(tf.matMul(codes, codes, true), count), identity)));
}

/** The cost of the last latents given their causes, and of the earlier ones. */
function latentCost({ latents, lags, drives }: Problem, weights: Tensors, inputs: Tensors, codes: tf.Tensor, prior = 1) {
  const windows = tf.reshape(tf.matMul(codes, inputs.basis, false, true), [-1, (lags + 1) * latents]);
  const now = tf.slice(windows, [0, lags * latents]);
  const past = lags > 0 ? [tf.slice(windows, [0, 0], [-1, lags * latents])] : [];
  const causes = tf.concat([...past, ...(drives > 0 ? [inputs.driving] : [])], 1);
  const residuals = tf.sub(now, predict(weights, causes));
  const masked = 'parents' in weights;
  let cost = masked && K('diag', 1) ? independentCost(residuals) : gaussianCost(residuals);
  if (lags > 0 && prior > 0) cost = tf.add(cost, tf.mul(gaussianCost(tf.sub(past[0], tf.mean(past[0], 0))), prior));
  return { cost, prediction: tf.mean(tf.log(tf.mean(tf.square(residuals), 0))) };
}

function independentCost(residuals: tf.Tensor): tf.Tensor {
  const squares = tf.square(residuals);
  if (K('robust', 0) === 1)
    return tf.sum(tf.log(tf.mean(tf.sqrt(tf.add(squares, tf.mul(stopGradient(tf.mean(squares, 0)), 0.1))), 0)));
  if (K('robust', 2) === 2) {
    const d = residuals.shape[1]!,
      nu = 4;
    const w = stopGradient(
      tf.div(nu + d, tf.add(tf.sum(tf.div(squares, tf.mul(tf.mean(squares, 0), 0.6)), 1, true), nu)),
    );
    return tf.div(tf.sum(tf.log(tf.mean(tf.mul(squares, w), 0))), 2);
  }
  return tf.div(tf.sum(tf.log(tf.mean(squares, 0))), 2);
}

/** Has the gradient of half the log determinant of the rows' covariance. */
function gaussianCost(rows: tf.Tensor): tf.Tensor {
  const [count] = rows.shape;
  const covariance = tf.expandDims(tf.div(tf.matMul(rows, rows, true), count), 2);
  return tf.div(tf.sum(tf.mul(covariance, invertEach(stopGradient(covariance), 1e-4))), 2);
}
