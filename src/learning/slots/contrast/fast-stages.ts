// The fast estimator's order of work: fit, solve for the basis, and only then train with the contrast.
import { range } from '../../../math/partition.js';
import { constant, hostTensor, stopGradient, tf, type Tensors } from '../../engine/tensors.js';
import { descend, soap, trapezoid } from '../../training/descend.js';
import { runRounds, type Stage } from '../../training/rounds.js';
import { gather } from '../../training/rows.js';
import { leastContrastBasis } from './basis-search.js';
import { contrastOf, contrastShares, jacobians, ownersOf, slotLengths } from './contrast.js';
import type { FastFit } from './fast-fit.js';
import { coordinates, rebased, whiteDirections } from './linear-maps.js';
import { judge } from './quality.js';

const BATCH = 128;
const POINTS = 8;

interface Effort {
  readonly steps: number;
  readonly rate: number;
  readonly jitter: number;
  readonly penalty?: (done: number) => number;
}

function train(fit: FastFit, { steps, rate, jitter, penalty }: Effort): Promise<void> {
  const { latents, slots } = fit.settings;
  const { samples, rows } = fit.sample.trained;
  const width = fit.sample.columns.length;
  const owners = ownersOf(penalty ? slots : [latents]);
  const square = (entry: (i: number, j: number) => boolean) =>
    constant(hostTensor([latents, latents], (k) => +entry(Math.floor(k / latents), k % latents)));
  function objective(weights: Tensors, inputs: Tensors) {
    const codes = fit.encode({ ...weights, 'input.whitening': constant(fit.weights['input.whitening']) }, inputs.rows);
    const reconstruction = tf.mean(tf.square(tf.sub(fit.decode(weights, tf.add(codes, inputs.noise)), inputs.rows)));
    const moments = tf.div(tf.matMul(codes, codes, true), BATCH);
    const astray = tf.mul(
      tf.sub(
        moments,
        square((i, j) => i === j),
      ),
      square((i, j) => owners[i] === owners[j]),
    );
    const loss = tf.add(reconstruction, tf.mul(tf.sum(tf.square(astray)), 0.01 / latents));
    if (!penalty) return { loss, reconstruction };
    const lengths = slotLengths(jacobians(weights, stopGradient(tf.slice(codes, 0, POINTS)), fit.bend), slots, 1e-5);
    const usual = tf.mean(stopGradient(lengths), 1, true);
    const absence = tf.reciprocal(tf.add(tf.square(tf.div(usual, tf.mul(tf.sum(usual, 0), 0.2))), 1));
    const stray = tf.mean(tf.mul(contrastShares(lengths), absence));
    return { loss: tf.add(loss, tf.mul(stray, inputs.penalty)), reconstruction, contrast: contrastOf(lengths) };
  }
  return descend(fit, {
    networks: ['encoder', 'decoder'],
    optimiser: soap((name) => (/\.(weight|last)/.test(name) ? 0.01 : 0)),
    steps,
    stepsAReport: 50,
    rate: trapezoid(rate),
    shapes: { rows: [BATCH, width], noise: [BATCH, latents], penalty: [] },
    feed: (random, done) => ({
      rows: gather(
        rows,
        width,
        range(BATCH).map(() => random.index(samples.length)),
      ),
      noise: hostTensor([BATCH, latents], () => jitter * random.uniform(-1.73, 1.73)).data,
      penalty: Float32Array.of(2 * slots.length * (penalty?.(done) ?? 0)),
    }),
    objective,
    curves: ['reconstruction', 'contrast'],
  });
}

async function solveBasis(fit: FastFit): Promise<void> {
  const { latents, slots } = fit.settings;
  const codes = await fit.codesOf(fit.sample.trained.samples.slice(0, 4096));
  const white = whiteDirections(codes, [latents]);
  const gradients = (await fit.standardGradients(codes)).along(white);
  const basis = white.mmul(leastContrastBasis(gradients, slots, fit.random('stage')));
  fit.weights = rebased(
    fit.weights,
    codes.mean('column'),
    basis.mmul(whiteDirections(coordinates(codes, basis), slots)),
  );
}

const START: Stage<FastFit> = {
  title: 'Fitting the autoencoder',
  cost: 2,
  begin: (fit) => fit.initialise(),
  run: (fit) => train(fit, { steps: 600, rate: 0.01, jitter: 0.1 }),
};
const SOLVE: Stage<FastFit> = { title: 'Solving for the basis of least contrast', cost: 0.5, run: solveBasis };
const REFINE: Stage<FastFit> = {
  title: 'Refining with the contrast',
  cost: 4,
  run: (fit) => train(fit, { steps: 600, rate: 0.005, jitter: 0.02, penalty: (done) => 0.05 * (1 - 0.5 * done) }),
};
const JUDGE: Stage<FastFit> = {
  title: 'Checking the slots',
  cost: 0.5,
  async run(fit) {
    const codes = await fit.codesOf(fit.sample.trained.samples.slice(0, 4096));
    fit.weights = rebased(fit.weights, codes.mean('column'), whiteDirections(codes, fit.settings.slots));
    fit.position.quality = await judge(fit);
  },
};

export function runStages(fit: FastFit): Promise<void> {
  return runRounds(fit, { stages: [START, SOLVE, REFINE, JUDGE], afterwards: fit.sample.data.samples / 200_000 });
}
