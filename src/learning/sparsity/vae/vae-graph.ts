// From the VAE's edge logits to a graph.
import { range } from '../../../math/partition.js';
import type { Graphs, LearnedGraph } from '../../estimator.js';
import type { Vae } from './vae-model.js';
import type { Pressure } from './vae-step.js';

/** An edge whose probability is nearer than this to 0 or to 1 has been decided. */
const DECIDED = 0.2;

/** [latents · parents]. */
export function edgeProbabilities(logits: Float32Array, { kind }: Pressure): number[] {
  return Array.from(logits, (logit) => (kind === 'dense' ? 1 : 1 / (1 + Math.exp(-logit))));
}

export function rounding(probabilities: readonly number[]): number[] {
  return probabilities.map((probability) => Number(probability >= 0.5));
}

export function undecided(probabilities: readonly number[]): number {
  return probabilities.filter((probability) => probability > DECIDED && probability < 1 - DECIDED).length;
}

export function toGraphs({ settings, parents, timeParents }: Vae, entries: readonly number[]): Graphs {
  const rows = range(settings.latents).map((i) => entries.slice(i * parents, (i + 1) * parents));
  return {
    time: rows.map((row) => rows.map((_, j) => (timeParents > 0 ? row[j] : 0))),
    action: rows.map((row) => row.slice(timeParents)),
  };
}

export function learnedGraph(vae: Vae, probabilities: readonly number[], pressure: Pressure): LearnedGraph {
  const graph = { ...toGraphs(vae, rounding(probabilities)), strengths: toGraphs(vae, probabilities) };
  if (pressure.kind === 'dense') return graph;
  const weakest = Math.min(1, ...probabilities.filter((probability) => probability >= 0.5));
  const strongest = Math.max(0, ...probabilities.filter((probability) => probability < 0.5));
  const [least, most] = [Math.floor(100 * weakest), Math.ceil(100 * strongest)];
  const reason = `Kept edges have a probability of at least ${least}%, and dropped ones of at most ${most}%.`;
  if (pressure.kind === 'constrained') {
    return { ...graph, edgeCount: { source: 'given', clear: undecided(probabilities) === 0, reason } };
  }
  // One run cannot tell whether its penalty was the right one.
  const caveat = `The count follows from --penalty ${pressure.weight}: compare it with runs at other values.`;
  return { ...graph, edgeCount: { source: 'data', clear: false, reason: `${reason} ${caveat}` } };
}
