// Gradient descent on the fast estimator's autoencoder.
import { range } from '../../../math/partition.js';
import { constant, hostTensor, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { descend, trapezoid, type Optimiser } from '../../training/descend.js';
import { gather } from '../../training/rows.js';
import { contrastOf, contrastShares, jacobians, ownersOf, slotLengths } from './contrast.js';
import type { FastFit } from './fast-fit.js';

export interface Effort {
  readonly optimiser: Optimiser;
  readonly steps: number;
  /** The highest learning rate. */
  readonly rate: number;
  /** Noise on the codes, which favours an autoencoder without folds. */
  readonly jitter: number;
  /** The weight of the errors in the whitened components, where a weak latent counts as much as a strong one. */
  readonly faint: number;
  /** The first weight of the contrast, which falls to half. Left out while the basis is arbitrary. */
  readonly penalty?: number;
}

const BATCH = 128;
/** A Jacobian costs a pass for each latent, so only so many codes of a batch get one. */
const POINTS = 8;
const GAUGE = 0.05;

export function train(fit: FastFit, effort: Effort): Promise<void> {
  const { latents } = fit.settings;
  const { samples, rows } = fit.sample.trained;
  const width = fit.sample.columns.length;
  return descend(fit, {
    networks: ['encoder', 'decoder'],
    optimiser: effort.optimiser,
    steps: effort.steps,
    stepsAReport: 50,
    rate: trapezoid(effort.rate),
    shapes: { rows: [BATCH, width], noise: [BATCH, latents], penalty: [] },
    feed(random, done) {
      const chosen = range(BATCH).map(() => random.index(samples.length));
      return {
        rows: gather(rows, width, chosen),
        noise: hostTensor([BATCH, latents], () => effort.jitter * random.normal()).data,
        penalty: Float32Array.of((effort.penalty ?? 0) * (1 - done / 2)),
      };
    },
    objective: (weights, inputs) => objective(fit, effort, weights, inputs),
    curves: ['reconstruction', 'contrast'],
  });
}

function objective(
  fit: FastFit,
  effort: Effort,
  weights: Tensors,
  { rows, noise, penalty }: Tensors,
): Tensors & { loss: tf.Tensor } {
  const { latents, slots } = fit.settings;
  const whitening = constant(fit.weights['input.whitening']);
  const codes = fit.encode({ ...weights, 'input.whitening': whitening }, rows);
  const errors = tf.sub(fit.decode(weights, tf.add(codes, noise)), rows);
  const reconstruction = tf.mean(tf.square(errors));
  const loss = tf.addN([
    reconstruction,
    tf.mul(tf.mean(tf.square(tf.matMul(errors, whitening))), effort.faint),
    tf.mul(unwhiteness(codes, effort.penalty ? slots : [latents]), GAUGE),
  ]);
  if (!effort.penalty) return { loss, reconstruction };
  const lengths = slotLengths(jacobians(weights, stopGradient(tf.slice(codes, 0, POINTS)), fit.bend), slots, 1e-5);
  return { loss: tf.add(loss, tf.mul(strayContrast(lengths), penalty)), reconstruction, contrast: contrastOf(lengths) };
}

/** Holds the codes' scale, which the contrast would drive up. Different groups may be correlated. */
function unwhiteness(codes: tf.Tensor, groups: readonly number[]): tf.Tensor {
  const owners = ownersOf(groups);
  const where = (holds: (i: number, j: number) => boolean) =>
    tf.tensor(owners.map((_, i) => owners.map((_, j) => +holds(i, j))));
  const [identity, within] = [where((i, j) => i === j), where((i, j) => owners[i] === owners[j])];
  const moments = tf.div(tf.matMul(codes, codes, true), BATCH);
  return tf.div(tf.sum(tf.square(tf.mul(tf.sub(moments, identity), within))), owners.length);
}

/** A slot's part of an output's gradient counts half where it usually has this share. */
const PRESENT = 0.2;

/**
 * The contrast of one output, counting mainly the slots that hardly move it. On an output that slots truly share,
 * the plain contrast would only bias the fit.
 */
function strayContrast(lengths: tf.Tensor): tf.Tensor {
  const usual = tf.mean(stopGradient(lengths), 1, true);
  const absence = tf.reciprocal(tf.add(tf.square(tf.div(usual, tf.mul(tf.sum(usual, 0), PRESENT))), 1));
  return tf.mul(tf.mean(tf.mul(contrastShares(lengths), absence)), 2 * lengths.shape[0]);
}
