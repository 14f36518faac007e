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
  run: (fit) => trainTogether(fit, 'amortised', K('sa', 400), K('ra', 1.5e-2), 0.3),
};

export const DENSE: Stage = {
  title: 'Refining the autoencoder',
  cost: 10,
  run: (fit) => trainTogether(fit, 'refined', scaled(fit, K('sr', 1700)), K('rr', 1.5e-2), K('wr', 0.3), K('er', 0.7) * fit.problem.latents),
};

export const SEARCH: Stage = { title: 'Solving for the sparsest basis', cost: 0.5, run: searchGraph };

export const REFIT: Stage = {
  title: 'Fitting a mechanism with every edge',
  cost: 2.5,
  begin: (fit) => fit.replaceMechanism(newSharpMechanism(fit.problem, fit.random('stage'))),
  run: (fit) => trainMechanism(fit, scaled(fit, K('sd', 1000))),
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
  run: (fit) => trainTogether(fit, 'refined', scaled(fit, K('sR', 1200)), K('rR', 1e-2), K('wR', 0.05), K('eR', 1) * (0.6 + 0.2 * fit.problem.latents)),
};

const PERSIST: Stage = {
  title: 'Refining under the graph, for longer',
  cost: 17,
  run: (fit) => trainTogether(fit, 'refined', scaled(fit, 3000), 1.7e-2, 0.02, 0.6 * (0.6 + 0.2 * fit.problem.latents)),
};

/** The fit ends after any round but the first whose graph is settled. */
const ROUNDS = [
  [START, DENSE, SEARCH, REFIT, { ...SPARSE, title: 'Refining with the mechanism' }, SEARCH],
  ...[SPARSE, PERSIST, PERSIST].map((refine) => [MASK, refine, REFIT, SEARCH]),
];

export async function runStages(fit: Fitting): Promise<void> {
  const { position } = fit;
  const encoding = (fit.data.samples * fit.data.steps) / 120_000;
  let [index, done] = [0, 0];
  for (const [round, stages] of ROUNDS.entries()) {
    if (round > 1 && index === position.stage && position.stageStep === 0 && isSettled(fit)) return;
    // The time left is reckoned as if no round were to follow that need not.
    const ahead = round === 0 ? [...stages, ...ROUNDS[1]] : stages;
    for (const [i, stage] of stages.entries()) {
      const left = ahead.slice(i).reduce((sum, { cost }) => sum + cost, encoding);
      fit.stage = { title: stage.title, from: done, to: (done += ((1 - done) * stage.cost) / left) };
      if (index++ === position.stage) await runStage(fit, stage);
    }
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

/** Whether the graph stands out well, and the last round was trained with all of its edges and few others. */
function isSettled({ position: { selections } }: Fitting): boolean {
  const [{ candidates }, { graph, gap }] = selections.slice(-2);
  const trained = [...candidates.time, ...candidates.action].flat();
  const isCovered = [...graph.time, ...graph.action].flat().every((edge, i) => edge <= trained[i]);
  return gap >= 3 && isCovered && countEdges(graph) >= 0.7 * countEdges(candidates);
}

/** More latents need more steps. */
const scaled = ({ problem }: Fitting, steps: number) => Math.round(steps * Math.max(1, 0.7 + 0.03 * problem.latents));

/** For each latent, the causes that it may read: [latents, causes, 1]. */
function candidateParents({ problem: { latents, lags, actions, causes }, position }: Fitting) {
  const { time, action } = position.selections.at(-1)!.candidates;
  return hostTensor([latents, causes, 1], (i) => {
    const [child, cause] = [Math.floor(i / causes), i % causes];
    return cause < lags * latents ? time[child][cause % latents] : action[child][(cause - lags * latents) % actions];
  });
}
