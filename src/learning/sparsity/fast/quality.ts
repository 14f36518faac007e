// Whether to rely on a fit, judged without the truth.
import { consistencyMask } from '../../../analysis/sparsity/mask.js';
import { counted } from '../../../analysis/wording.js';
import { bitsFromRows, countOnes } from '../../../math/bit-matrix.js';
import { range } from '../../../math/partition.js';
import { columnScales } from '../../column-scales.js';
import type { Quality } from '../../estimator.js';
import { percent } from '../../percent.js';
import type { Fitting, Transitions } from './fitting.js';
import type { Problem } from './problem.js';

const LEAST_EXPLAINED = 0.8;
const MOST_OVERLOOKED = 0.01;
/** A latent of which the mechanism predicts a smaller share is taken to be noise. */
const LEAST_PREDICTED = 0.1;
const MOST_NOISE = 0.2;
const MOST_OVERFIT = 2;
/** Without time, so few settings of the actions pin the latents only if noise makes up more than this share of each. */
const [FEW_SETTINGS, TIGHT] = [100, 0.01];

/** How well the networks, with a dense mechanism, do on windows that they were not trained on. */
export async function measureFit(fit: Fitting, unseen: Transitions): Promise<Record<string, number>> {
  const { latents, lags, components, windows, trained, frames, projection } = fit.problem;
  const width = (lags + 1) * components;
  const seen = frames.subarray(trained * width);
  const rebuilt = await fit.rebuilt(seen);
  const errors = seen.map((value, i) => value - rebuilt[i]);
  const meanOf = (term: (error: number, i: number) => number) =>
    errors.reduce((sum, e, i) => sum + term(e, i), 0) / errors.length;
  const variance = meanOf((_, i) => seen[i] ** 2);
  // Noise is new in each frame, so an error that stays from one frame to the next is a signal that no latent holds.
  const lasting = meanOf((error, i) => (i % width < components ? 0 : error * errors[i - components]));

  const error = meanOf((value) => value * value);

  // A latent too many follows the noise, so more noise of the same size moves it by about its own spread.
  const random = fit.random('stage');
  const shaken = seen.map((value) => value + Math.sqrt(error) * random.normal());
  const [still, moved] = [await fit.latentsOf(seen, 'frames'), await fit.latentsOf(shaken, 'frames')];
  const noiseShares = missedShares(still, moved, latents);

  const unpredicted = async ({ causes, effects }: Transitions) =>
    missedShares(effects, await fit.predicted(causes), latents);
  const heldOut = await unpredicted(unseen);
  const known = await unpredicted(await fit.transitions(0, windows - trained));
  return {
    // The next two are shares of this: what lies outside the principal components is mostly noise and curvature.
    componentVariance: projection.kept,
    explainedVariance: 1 - error / variance,
    overlookedVariance: lags > 0 ? (lasting * (lags + 1)) / lags / variance : 0,
    noiseShare: Math.max(...noiseShares),
    unpredicted: Math.max(...heldOut),
    leastUnpredicted: Math.min(...heldOut),
    unpredictedLatents: heldOut.filter((share) => share > 1 - LEAST_PREDICTED).length,
    overfit: Math.exp(heldOut.reduce((sum, share, i) => sum + Math.log(share / known[i]), 0) / latents),
  };
}

/** For each column, the variance of the difference as a share of the target's. */
function missedShares(target: Float32Array, estimate: Float32Array, columns: number): number[] {
  const differences = target.map((value, i) => value - estimate[i]);
  const [misses, spreads] = [differences, target].map((table) => columnScales(table, columns).deviations);
  return range(columns).map((i) => (misses[i] / spreads[i]) ** 2);
}

/** Of the actions, among the first thousands of windows. */
function countSettings({ driving, drives, windows }: Problem): number {
  const rows = range(Math.min(windows, 4096));
  return new Set(rows.map((row) => driving.subarray(row * drives, (row + 1) * drives).join())).size;
}

export function judge({ position, problem }: Fitting): Quality {
  const { graph, gap, dropped } = position.selections.at(-1)!;
  const measures: Record<string, number> = { ...position.measures, gap, droppedEffect: dropped };
  const mask = consistencyMask(bitsFromRows(graph.time), bitsFromRows(graph.action));
  const problems = [
    measures.explainedVariance < LEAST_EXPLAINED &&
      `The latents explain only ${percent(measures.explainedVariance)} of the variance. Try more --latents.`,
    measures.overlookedVariance > MOST_OVERLOOKED &&
      `The latents miss ${percent(measures.overlookedVariance)} of the variance that lasts from step to step. Try more --latents.`,
    measures.unpredictedLatents > 0 &&
      `Neither the past nor the actions predict ${counted(measures.unpredictedLatents, 'latent')}. Try fewer --latents.`,
    measures.noiseShare > MOST_NOISE &&
      `Noise in the observations makes up ${percent(Math.min(1, measures.noiseShare))} of one latent. Try fewer --latents.`,
    measures.overfit > MOST_OVERFIT &&
      `The mechanism errs ${measures.overfit.toFixed(1)} times as much on samples that it has not seen. Try more samples.`,
    !graph.edgeCount.clear &&
      'The kept edges do not stand out clearly from the dropped ones: the true graph may be denser. Try more samples, or another seed.',
    measures.lostActions > 0 &&
      `The graph has no edge for ${counted(measures.lostActions, 'action')} whose effect shows in held-out samples. Try another seed, more samples, or a larger --edges.`,
    problem.latents > 1 &&
      countOnes(mask) === problem.latents ** 2 &&
      'The sparsest graph found separates no latents, so their basis is arbitrary. Try another number of --latents, or more actions.',
    measures.linearLatents > 1 &&
      `The mechanism found for ${measures.linearLatents} latents is linear, so sparsity does not fix their basis or their edges. If the true one is not, it was too hard to learn; otherwise add actions.`,
    problem.lags === 0 &&
      countSettings(problem) <= FEW_SETTINGS &&
      measures.leastUnpredicted < TIGHT &&
      `The samples form ${countSettings(problem)} tight clusters, one for each setting of the actions, which the latents could arrange in any way. Try more levels, or sequences.`,
  ];
  return { problems: problems.filter((problem) => problem !== false), measures };
}
