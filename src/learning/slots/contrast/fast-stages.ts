// The fast estimator's order of work: fit, solve for the basis, and only then train with the contrast.
import type { HostTensors } from '../../engine/tensors.js';
import type { Quality } from '../../estimator.js';
import { ADAM, soap } from '../../training/descend.js';
import { runRounds, type Stage } from '../../training/rounds.js';
import { leastContrastBasis } from './basis-search.js';
import type { FastFit } from './fast-fit.js';
import { train } from './fast-training.js';
import { coordinates, rebased, whiteDirections } from './linear-maps.js';
import { judge } from './quality.js';

/** The stages' costs are in units of encoding this many samples. */
const SAMPLES_A_UNIT = 300_000;
/** Longer sides of the weights would spend more time on SOAP's bases than those save. */
const LONGEST_SIDE = 96;

function autoencoder(title: string, steps: number, begin: () => Promise<void>): Stage<FastFit> {
  const optimiser = soap((name) => (/\.(weight|last)/.test(name) ? 0.1 : 0), LONGEST_SIDE);
  const effort = { optimiser, steps, rate: 0.02, jitter: 0.05, faint: 3 };
  return { title, cost: steps / 270, begin, run: (fit) => train(fit, effort) };
}

const SOLVE: Stage<FastFit> = {
  title: 'Solving for the basis of least contrast',
  cost: 0.5,
  async run(fit) {
    const { latents, slots } = fit.settings;
    const codes = await fit.codesOf(fit.sample.surveyed.samples);
    const white = whiteDirections(codes, [latents]);
    const gradients = (await fit.standardGradients(codes)).along(white);
    const basis = white.mmul(leastContrastBasis(gradients, slots, fit.random('stage')));
    const whiteSlots = basis.mmul(whiteDirections(coordinates(codes, basis), slots));
    fit.weights = rebased(fit.weights, codes.mean('column'), whiteSlots);
  },
};

const REFINE: Stage<FastFit> = {
  title: 'Refining with the contrast',
  cost: 2.7,
  run: (fit) => train(fit, { optimiser: ADAM, steps: 1000, rate: 0.005, jitter: 0.02, faint: 1, penalty: 0.1 }),
};

/** Goes on with this round's networks, or with the last round's if those were better. */
const CHECK: Stage<FastFit> = {
  title: 'Checking the slots',
  cost: 0.3,
  async run(fit) {
    const codes = await fit.codesOf(fit.sample.surveyed.samples);
    fit.weights = rebased(fit.weights, codes.mean('column'), whiteDirections(codes, fit.settings.slots));
    const [quality, before] = [await judge(fit), fit.position.quality];
    if (before && !isBetter(quality, before)) {
      Object.assign(
        fit.weights,
        renamed(fit.weightsOf('best'), (name) => name.slice('best.'.length)),
      );
    } else {
      Object.assign(
        fit.weights,
        renamed(fit.weightsOf('encoder', 'decoder'), (name) => `best.${name}`),
      );
      fit.position.quality = quality;
    }
  },
};

const renamed = (weights: HostTensors, rename: (name: string) => string) =>
  Object.fromEntries(Object.entries(weights).map(([name, weight]) => [rename(name), weight]));

const isBetter = (a: Quality, b: Quality) =>
  (b.problems.length - a.problems.length || a.measures.explainedVariance - b.measures.explainedVariance) > 0;

/** A slot that is partly folded overlooks more than this, well before the fit is called poor. */
const SETTLED_OVERLOOKED = 0.01;

export function runStages(fit: FastFit): Promise<void> {
  const round = (first: Stage<FastFit>) => [first, SOLVE, REFINE, CHECK];
  const afresh = (steps: number) => round(autoencoder('Fitting the autoencoder anew', steps, () => fit.unfold()));
  return runRounds(fit, {
    stages: round(autoencoder('Fitting the autoencoder', 800, () => fit.initialise())),
    further: {
      rounds: [afresh(800), afresh(1600)],
      isSettled: ({ position: { quality } }) =>
        quality!.problems.length === 0 && quality!.measures.overlooked <= SETTLED_OVERLOOKED,
    },
    afterwards: fit.sample.data.samples / SAMPLES_A_UNIT,
  });
}
