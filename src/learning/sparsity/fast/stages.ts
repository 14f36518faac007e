// The order of work. Each stage depends only on the state that a checkpoint holds.
import { hostTensor } from '../../engine/tensors.js';
import { countEdges, entriesOf } from './edges.js';
import type { Fitting } from './fitting.js';
import { searchGraph } from './graph-search.js';
import { newAutoencoder, newMaskedMechanism, newSharpMechanism, newSmoothMechanism } from './networks.js';
import { amortised, refined } from './objectives.js';
import { trainMechanism, trainTogether } from './training.js';

interface Stage {
  readonly title: string;
  /** Its usual time, in units of encoding `FRAMES_A_UNIT` frames. */
  readonly cost: number;
  /** Sets the stage up. Not called when a fit resumes in the middle of it. */
  begin?(fit: Fitting): void;
  run(fit: Fitting): Promise<void>;
}

const FRAMES_A_UNIT = 120_000;

const START: Stage = {
  title: 'Fitting the autoencoder',
  cost: 2,
  begin(fit) {
    const random = fit.random('stage');
    fit.weights = { ...newAutoencoder(fit.problem, random), ...newSmoothMechanism(fit.problem, random) };
  },
  run: (fit) => trainTogether(fit, { objective: amortised, steps: 400, rate: 0.015, decay: 0.3 }),
};

const UNFOLD: Stage = {
  title: 'Refining the autoencoder',
  cost: 9,
  run(fit) {
    const objective = refined({ reconstruction: 0.7 * fit.problem.latents, gaussianPast: true });
    return trainTogether(fit, { objective, steps: 1700, rate: 0.015, decay: 0.3 });
  },
};

const SEARCH: Stage = { title: 'Solving for the sparsest basis', cost: 0.6, run: searchGraph };

const DENSE_MECHANISM: Stage = {
  title: 'Fitting a mechanism with every edge',
  cost: 2,
  begin: (fit) => fit.replaceMechanism(newSharpMechanism(fit.problem, fit.random('stage'))),
  run: (fit) => trainMechanism(fit, 1000),
};

const SPARSE_MECHANISM: Stage = {
  title: 'Fitting a sparse mechanism',
  cost: 1,
  begin: (fit) => fit.replaceMechanism(newMaskedMechanism(candidateParents(fit), fit.random('stage'))),
  run: (fit) => trainMechanism(fit, 400),
};

/** Lets the mechanism straighten the latents. */
function straighten(title: string, { steps, rate, decay, stiffness }: typeof BRIEFLY): Stage {
  return {
    title,
    cost: steps / 190,
    run(fit) {
      const objective = refined({ reconstruction: stiffness * (3 + fit.problem.latents), gaussianPast: false });
      return trainTogether(fit, { objective, steps, rate, decay });
    },
  };
}
const BRIEFLY = { steps: 1200, rate: 0.01, decay: 0.05, stiffness: 0.2 };
const AT_LENGTH = { steps: 3000, rate: 0.017, decay: 0.02, stiffness: 0.12 };

/** Each round under a graph ends with a fresh dense mechanism, so that a dropped edge can come back. */
const ROUNDS = [
  [START, UNFOLD, SEARCH, DENSE_MECHANISM, straighten('Refining with the mechanism', BRIEFLY), SEARCH],
  ...[BRIEFLY, AT_LENGTH, AT_LENGTH].map((effort) => [
    SPARSE_MECHANISM,
    straighten('Refining under the graph', effort),
    DENSE_MECHANISM,
    SEARCH,
  ]),
];

/** Runs the first two rounds, and more while the graph is not settled. A restored fit skips what it has done. */
export async function runStages(fit: Fitting): Promise<void> {
  const { position } = fit;
  const encoding = (fit.data.samples * fit.data.steps) / FRAMES_A_UNIT;
  let [index, done] = [0, 0];
  for (const [round, stages] of ROUNDS.entries()) {
    if (round > 1 && index === position.stage && isSettled(fit)) return;
    // The time left is reckoned as if no optional round were to follow.
    const ahead = round === 0 ? [...stages, ...ROUNDS[1]] : stages;
    for (const [i, stage] of stages.entries()) {
      const left = ahead.slice(i).reduce((sum, { cost }) => sum + cost, encoding);
      fit.stage = { title: stage.title, from: done, to: (done += ((1 - done) * stage.cost) / left) };
      if (index++ === position.stage) await runStage(fit, stage);
    }
  }
}

async function runStage(fit: Fitting, stage: Stage): Promise<void> {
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
  const trained = entriesOf(candidates);
  const isCovered = entriesOf(graph).every((edge, i) => edge <= trained[i]);
  return graph.edgeCount.clear && gap >= 3 && isCovered && countEdges(graph) >= 0.7 * countEdges(candidates);
}

/** For each latent, the causes that it may read: [latents, causes, 1]. */
function candidateParents({ problem: { latents, lags, actions, causes }, position }: Fitting) {
  const { time, action } = position.selections.at(-1)!.candidates;
  return hostTensor([latents, causes, 1], (i) => {
    const [child, cause] = [Math.floor(i / causes), i % causes];
    return cause < lags * latents ? time[child][cause % latents] : action[child][(cause - lags * latents) % actions];
  });
}
