// The order of work. Each stage depends only on the state that a checkpoint holds.
import { range } from '../../../math/partition.js';
import { hostTensor } from '../../engine/tensors.js';
import { countEdges } from './edges.js';
import type { Fitting } from './fitting.js';
import { searchGraph } from './graph-search.js';
import { K } from './knob.js';
import { newAutoencoder, newMaskedMechanism, newSharpMechanism, newSmoothMechanism } from './networks.js';
import { trainMechanism, trainTogether } from './training.js';

interface Stage {
  readonly title: string;
  /** Its usual share of the time, in any unit. */
  readonly cost: number;
  /** Sets the stage up. Not called when a fit resumes in the middle of it. */
  begin?(fit: Fitting): void;
  run(fit: Fitting): Promise<void>;
}

export const START: Stage = {
  title: 'Fitting the autoencoder',
  cost: 2,
  begin(fit) {
    const random = fit.random('stage');
    fit.weights = { ...newAutoencoder(fit.problem, random), ...newSmoothMechanism(fit.problem, random) };
  },
  run: (fit) => trainTogether(fit, 'amortised', K('sa', 400), K('ra', 1.5e-2)),
};

export const DENSE: Stage = {
  title: 'Refining the autoencoder',
  cost: 10,
  run: (fit) => trainTogether(fit, 'refined', scaled(fit, K('sr', 2000)), K('rr', 1.5e-2)),
};

export const SEARCH: Stage = { title: 'Solving for the sparsest basis', cost: 0.5, run: searchGraph };

export const REFIT: Stage = {
  title: 'Fitting a mechanism with every edge',
  cost: 2.5,
  begin: (fit) => fit.replaceMechanism(newSharpMechanism(fit.problem, fit.random('stage'))),
  run: (fit) => trainMechanism(fit, scaled(fit, K('sd', 1200))),
};

export const MASK: Stage = {
  title: 'Fitting a sparse mechanism',
  cost: 1,
  begin: (fit) => fit.replaceMechanism(newMaskedMechanism(candidateParents(fit), fit.random('stage'))),
  run: (fit) => trainMechanism(fit, K('sm', 400)),
};

export const SPARSE: Stage = {
  title: 'Refining under the graph',
  cost: 10,
  run: (fit) => trainTogether(fit, 'refined', scaled(fit, K('sR', 2000)), K('rR', 6e-3)),
};

const OPENING = [START, DENSE, SEARCH, REFIT, SEARCH];
/** A fresh dense mechanism ends each round, so that an edge once dropped can come back. */
const ROUND = [MASK, SPARSE, REFIT, SEARCH];
const MOST_ROUNDS = K('rounds', 3);

export async function runStages(fit: Fitting): Promise<void> {
  const { position } = fit;
  const stages = [...OPENING, ...range(MOST_ROUNDS).flatMap(() => ROUND)];
  const encoding = (fit.data.samples * fit.data.steps) / 100_000;
  let done = 0;
  for (const [index, stage] of stages.entries()) {
    const inRound = (index - OPENING.length) % ROUND.length;
    const isExtra = index > OPENING.length && inRound === 0;
    if (isExtra && index === position.stage && isSettled(fit)) return;
    // The time left is reckoned as if the current round were the last.
    const end = index < OPENING.length ? OPENING.length + ROUND.length : index - inRound + ROUND.length;
    const left = stages.slice(index, end).reduce((sum, { cost }) => sum + cost, encoding);
    fit.stage = { title: stage.title, from: done, to: (done += ((1 - done) * stage.cost) / left) };
    if (index === position.stage) await runStage(fit, stage);
  }
}

export async function runStage(fit: Fitting, stage: Stage): Promise<void> {
  if (fit.position.stageStep === 0) stage.begin?.(fit);
  await stage.run(fit);
  fit.position.stage++;
  fit.position.stageStep = 0;
  fit.optimiser = {};
  await fit.report(1);
}

/** Whether the graph is clear, and has no edge that the last round was trained without. */
function isSettled(fit: Fitting): boolean {
  const { graph } = fit.position.selections.at(-1)!;
  const before = fit.position.selections.at(-2)!;
  return (
    graph.edgeCount.clear &&
    countEdges(graph) <= countEdges(before.candidates) &&
    countEdges(graph) >= 0.8 * countEdges(before.candidates)
  );
}

/** More latents need more steps. */
const scaled = ({ problem }: Fitting, steps: number) => Math.round(steps * Math.min(1.5, 0.4 + 0.06 * problem.latents));

/** For each latent, the causes that it may read: [latents, causes, 1]. */
function candidateParents({ problem: { latents, lags, actions, causes }, position }: Fitting) {
  const { time, action } = position.selections.at(-1)!.candidates;
  return hostTensor([latents, causes, 1], (i) => {
    const [child, cause] = [Math.floor(i / causes), i % causes];
    return cause < lags * latents ? time[child][cause % latents] : action[child][(cause - lags * latents) % actions];
  });
}
