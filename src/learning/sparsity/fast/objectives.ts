// What training minimises: the negative log likelihood of a window, with each variance at its optimum.
import { constant, hostTensor, mapValues, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { invertEach, linearise } from './gauss-newton.js';
import { guessCodes, limited } from './inference.js';
import { decode, predict } from './networks.js';
import type { Problem } from './problem.js';

export type Terms = Tensors & { loss: tf.Tensor };
export type Objective = (problem: Problem, weights: Tensors, inputs: Tensors) => Terms;

/** The evidence bound of a variational autoencoder. Cheap, and good for a start. */
export const amortised: Objective = (problem, weights, inputs) => {
  const { frames, noise } = inputs;
  const jitter = tf.mul(tf.exp(weights.posterior), tf.slice(noise, [0, 0], [-1, problem.latents]));
  const codes = tf.add(guessCodes(problem, weights, frames), jitter);
  const reconstruction = logMean(distances(decode(weights, codes), frames));
  const perFrame = tf.sub(tf.mul(reconstruction, problem.components / 2), tf.sum(weights.posterior));
  const { cost, prediction } = latentCost(problem, weights, inputs, codes, true);
  const loss = tf.addN([tf.mul(perFrame, problem.lags + 1), cost, tf.mul(gauge(codes), 0.3)]);
  return { loss, reconstruction, prediction };
};

export interface Emphasis {
  /**
   * The weight of the log reconstruction error. The likelihood has half the number of components, but then the decoder
   * is so stiff that the mechanism can hardly straighten its codes.
   */
  readonly reconstruction: number;
  /** Whether past latents are taken to be Gaussian. That helps at first, and bends the latents where it is false. */
  readonly gaussianPast: boolean;
}

/** In the units of the frames. Long enough to feel the decoder's kinks. */
const PROBE = 0.05;

/** The likelihood with codes solved for through the decoder: a Laplace approximation. */
export const refined =
  (emphasis: Emphasis): Objective =>
  (problem, weights, inputs) => {
    const { latents, lags } = problem;
    const { frames, noise, stored } = inputs;
    const fixed = mapValues(weights, stopGradient);
    const guess = guessCodes(problem, weights, frames);
    const start = closer(fixed, frames, stopGradient(guess), stored);
    const local = linearise(fixed, start);
    const solved = tf.add(start, limited(local.solve(tf.sub(frames, local.decoded))));
    // A second step with the same Jacobians, which carries the gradient of the solution with respect to the decoder.
    const codes = tf.add(solved, limited(local.solve(tf.sub(frames, decode(weights, solved)))));
    const decoded = decode(weights, codes);
    const reconstruction = robustLogMean(distances(decoded, frames));

    // The log of the mean squared response to these probes has the gradient of log det J'J / latents.
    const probed = decode(weights, tf.add(codes, tf.mul(local.solve(noise), PROBE)));
    const responses = tf.log(tf.mean(tf.reshape(distances(probed, decoded), [-1, lags + 1]), 0));
    const volume = tf.sum(emphasis.gaussianPast ? responses : tf.slice(responses, lags));

    const encoding = logMean(distances(guess, stopGradient(codes)));
    const { cost, prediction } = latentCost(problem, weights, inputs, codes, emphasis.gaussianPast);
    const loss = tf.addN([
      tf.mul(reconstruction, emphasis.reconstruction * (lags + 1)),
      tf.mul(volume, latents / 2),
      cost,
      tf.mul(encoding, 5),
      tf.mul(gauge(codes), 3),
    ]);
    return { loss, reconstruction, prediction, encoding, codes };
  };

/** For the mechanism alone, on fixed latents: a smooth absolute error. */
export const mechanismOnly: Objective = (_, weights, { causes, effects }) => {
  const squares = tf.square(tf.sub(predict(weights, causes), effects));
  return { loss: tf.mean(tf.sqrt(tf.add(squares, 1e-3))), prediction: tf.mean(logVariances(squares)) };
};

const distances = (a: tf.Tensor, b: tf.Tensor) => tf.mean(tf.square(tf.sub(a, b)), 1, true);
const logMean = (x: tf.Tensor) => tf.log(tf.add(tf.mean(x), 1e-7));
const logVariances = (squares: tf.Tensor) => tf.log(tf.add(tf.mean(squares, 0), 1e-7));
const secondMoments = (rows: tf.Tensor) => tf.div(tf.matMul(rows, rows, true), rows.shape[0]);

/** Of two codes for each frame, the one that decodes closer to it. */
function closer(weights: Tensors, frames: tf.Tensor, first: tf.Tensor, second: tf.Tensor): tf.Tensor {
  const error = (codes: tf.Tensor) => distances(decode(weights, codes), frames);
  return tf.add(first, tf.mul(tf.sub(second, first), tf.step(tf.sub(error(first), error(second)))));
}

/** Errors count in full up to a few times the typical one, and by their root beyond: some codes fail to converge. */
function robustLogMean(errors: tf.Tensor): tf.Tensor {
  // Without a floor, a decoder that fits exactly, as with no more components than latents, would be infinitely stiff.
  const floored = tf.add(errors, 1e-4);
  const knee = stopGradient(tf.mul(tf.exp(tf.mean(tf.log(floored))), 9));
  const softened = tf.sub(tf.sqrt(tf.add(tf.div(tf.mul(floored, 2), knee), 1)), 1);
  return tf.log(tf.mul(tf.mean(softened), knee));
}

/** Any invertible linear map of the codes fits as well. Keeping them white stops their scale from drifting away. */
function gauge(codes: tf.Tensor): tf.Tensor {
  const latents = codes.shape[1]!;
  const identity = constant(hostTensor([latents, latents], (i) => +(i % (latents + 1) === 0)));
  return tf.sum(tf.square(tf.sub(secondMoments(codes), identity)));
}

/** The cost of a window's last latents given their causes, and if asked, of the earlier ones. */
function latentCost(problem: Problem, weights: Tensors, inputs: Tensors, codes: tf.Tensor, gaussianPast: boolean) {
  const { latents, lags, drives } = problem;
  const windows = tf.reshape(tf.matMul(codes, inputs.basis, false, true), [-1, (lags + 1) * latents]);
  const past = lags > 0 ? [tf.slice(windows, [0, 0], [-1, lags * latents])] : [];
  const causes = tf.concat(drives > 0 ? [...past, inputs.driving] : past, 1);
  const residuals = tf.sub(tf.slice(windows, [0, lags * latents]), predict(weights, causes));
  const squares = tf.square(residuals);
  // Until there is a graph the basis is arbitrary, so the noise may have any covariance.
  const costs = ['parents' in weights ? independentCost(squares) : gaussianCost(residuals)];
  if (gaussianPast) costs.push(...past.map((rows) => gaussianCost(tf.sub(rows, tf.mean(rows, 0)))));
  return { cost: tf.addN(costs), prediction: tf.mean(logVariances(squares)) };
}

/** Of independent noise, with rows weighted as under Student's t, since a few frames have very poor codes. */
function independentCost(squares: tf.Tensor): tf.Tensor {
  const freedom = 4;
  const distance = tf.sum(tf.div(squares, tf.mul(tf.exp(logVariances(squares)), 0.6)), 1, true);
  const trust = stopGradient(tf.div(freedom + squares.shape[1]!, tf.add(distance, freedom)));
  return tf.div(tf.sum(logVariances(tf.mul(squares, trust))), 2);
}

/** Has the gradient of half the log determinant of the rows' covariance. */
function gaussianCost(rows: tf.Tensor): tf.Tensor {
  const covariance = tf.expandDims(secondMoments(rows), 2);
  return tf.div(tf.sum(tf.mul(covariance, invertEach(stopGradient(covariance), 1e-4))), 2);
}
