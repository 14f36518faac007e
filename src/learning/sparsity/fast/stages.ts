// The order of work.
import { hostTensor } from '../../engine/tensors.js';
import { runRounds, type Stage as FitStage } from '../../training/rounds.js';
import { countEdges, entriesOf } from './edges.js';
import type { Fitting } from './fitting.js';
import { searchGraph } from './graph-search.js';
import { newAutoencoder, newMaskedMechanism, newSharpMechanism, newSmoothMechanism } from './networks.js';
import { amortised, refined } from './objectives.js';
import { trainMechanism, trainTogether } from './training.js';

type Stage = FitStage<Fitting>;

/** The stages' costs are in units of encoding this many frames. */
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
function underGraph(effort: typeof BRIEFLY): Stage[] {
  return [SPARSE_MECHANISM, straighten('Refining under the graph', effort), DENSE_MECHANISM, SEARCH];
}

export function runStages(fit: Fitting): Promise<void> {
  const dense = [START, UNFOLD, SEARCH, DENSE_MECHANISM, straighten('Refining with the mechanism', BRIEFLY), SEARCH];
  return runRounds(fit, {
    stages: [...dense, ...underGraph(BRIEFLY)],
    further: { rounds: [underGraph(AT_LENGTH), underGraph(AT_LENGTH)], isSettled },
    afterwards: (fit.data.samples * fit.data.steps) / FRAMES_A_UNIT,
  });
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
