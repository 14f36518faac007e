// Mechanism sparsity: from a model's graph and mechanisms to its half of the report.
import { countOnes, onesInRow, type BitMatrix } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { variableName } from '../../model/formula.js';
import type { SparsityReport, Verdict } from '../report.js';
import { proved, refuted, unknown, verdictOf } from '../verdicts.js';
import { listed } from '../wording.js';
import type { Workbench } from '../workbench.js';
import { actionVariability } from './action-variability.js';
import { realParents, type ModelGraph } from './edges.js';
import { guaranteeOf, type Premises } from './guarantee.js';
import { linearVariability } from './linear-variability.js';
import { blockOrder, blocksOf, consistencyMask, standsAlone } from './mask.js';
import { timeVariability } from './time-variability.js';

/** The slope of each takes memory until all are compared. */
const MOST_EDGES = 1_000_000;
const TOO_MANY_EDGES = "Variability is checked for at most a million edges of 'next'.";

/** The theorem's assumptions about the mechanisms. */
export function checkMechanisms(bench: Workbench, graph: ModelGraph, budget: Budget): Premises {
  const edges = graph.parents.reduce((total, parents) => total + (parents?.length ?? 0), 0);
  const obstacle = graph.undecided ?? (edges > MOST_EDGES && TOO_MANY_EDGES);
  const decide = (work: () => Verdict) => (obstacle ? unknown(obstacle) : verdictOf(work));
  const time = decide(() => timeVariability(bench, graph, budget.share(countOnes(graph.action) > 0 ? 1 / 2 : 9 / 10)));
  const action = decide(() => actionVariability(bench, graph, budget.share(4 / 5)));
  const holding = (['time', 'action'] as const).filter((part) => ({ time, action })[part].status === 'holds');
  const fixedVariance = verdictOf(() => checkVariance(bench, budget.share(1 / 2)));
  const linear = decide(() => linearVariability(bench, graph, holding, budget));
  return { variability: { linear, time, action }, fixedVariance };
}

export function sparsityReport({ model }: Workbench, graph: ModelGraph, premises: Premises): SparsityReport {
  const latents = model.latents.map(({ name }) => name);
  const mask = consistencyMask(graph.time, graph.action);
  const blocks = blocksOf(mask);
  const identified = latents.filter((_, latent) => standsAlone(mask, latent));
  const isFull = countOnes(mask) === latents.length ** 2;
  return {
    latents,
    actions: model.actions.map(({ name }) => name),
    spans: { latents: model.latents.map(({ span }) => span), actions: model.actions.map(({ span }) => span) },
    time: graph.time,
    action: graph.action,
    mask,
    blocks: blocks.map((block) => block.map((latent) => latents[latent])),
    order: blockOrder(mask, blocks),
    identified,
    disentanglement: identified.length === latents.length ? 'complete' : isFull ? 'none' : 'partial',
    criterion: graph.undecided ? unknown(graph.undecided) : graphicalCriterion(latents, mask),
    variability: premises.variability,
    guarantee: guaranteeOf(model, graph, mask, premises),
  };
}

function graphicalCriterion(latents: readonly string[], mask: BitMatrix): Verdict {
  const latent = latents.findIndex((_, i) => !standsAlone(mask, i));
  if (latent < 0) return proved('Each latent is the only one with all of its parents, children and actions.');
  const [name, other] = [latents[latent], latents[onesInRow(mask, latent).find((j) => j !== latent)!]];
  const reason = `${other} has every parent, child and action that ${name} has.`;
  return refuted(reason, { latents: [name, other] }, `Add an action that moves ${name} but not ${other}.`);
}

function checkVariance(bench: Workbench, budget: Budget): Verdict {
  const { model, graph } = bench;
  for (const { name, noise } of model.latents) {
    if (noise?.node === graph.zero)
      return refuted(`${name} has no noise.`, { latents: [name] }, `Give ${name} some noise, however little.`);
    const parents = graph.variablesOf(noise ? realParents(bench, noise.node, bench.space, budget) : []);
    if (parents.length === 0) continue;
    const reason = `The noise of ${name} changes with ${listed(parents.map((parent) => variableName(model, parent)))}.`;
    return refuted(reason, { latents: [name] }, `Keep the noise of ${name} fixed, and intervene on its mean instead.`);
  }
  return proved("Every latent's noise has a fixed variance.");
}
