// Each latent's mean and noise: the model's own where it gives them, and else the benchmark's.
import { modelGraph } from '../../analysis/sparsity/edges.js';
import { agreeing, listed } from '../../analysis/wording.js';
import { onesInRow } from '../../math/bit-matrix.js';
import { fromNumber } from '../../math/rational.js';
import { BatchProgram } from '../../model/batch-program.js';
import type { ExpressionGraph, NodeId, Variable } from '../../model/expression-graph.js';
import { DEFAULT_NOISE, type Model } from '../../model/model.js';

export interface Dynamics {
  /** How far back the mechanisms read: 0 where nothing depends on the past. */
  readonly lags: number;
  /** What `program` reads, in order. */
  readonly inputs: readonly Variable[];
  /** All means, then all standard deviations. Without any edge or `next`, latents come from their domains instead. */
  readonly program?: BatchProgram;
  readonly notes: readonly string[];
}

export function hasMechanisms({ edges, latents }: Model): boolean {
  return edges.length > 0 || latents.some(({ mean }) => mean);
}

export function dynamicsOf(model: Model): Dynamics {
  const { expressions, latents } = model;
  if (!hasMechanisms(model)) return { lags: 0, inputs: [], notes: [] };

  const { time, action } = modelGraph(model);
  const means = latents.map(
    ({ mean }, i) => mean?.node ?? benchmarkMean(expressions, i, onesInRow(time, i), onesInRow(action, i)),
  );
  const usualNoise = expressions.constant(fromNumber(DEFAULT_NOISE));
  const roots = [...means, ...latents.map(({ noise }) => noise?.node ?? usualNoise)];
  const inputs = expressions.variablesOf(roots);
  const lags = inputs.reduce((most, { kind, lag }) => (kind === 'latent' || lag > 1 ? Math.max(most, lag) : most), 0);

  const idle = latents.filter(({ mean }, i) => !mean && means[i] === expressions.zero).map(({ name }) => name);
  const note = `${listed(idle)} ${agreeing(idle, 'has', 'have')} no parent, and so ${agreeing(idle, 'is', 'are')} only noise around 0.`;
  return { lags, inputs, program: new BatchProgram(expressions, roots, inputs), notes: idle.length > 0 ? [note] : [] };
}

/** Lachapelle and Lacoste-Julien (2022), appendix B.1: each latent has sines of its own frequency and phase. */
function benchmarkMean(graph: ExpressionGraph, latent: number, parents: number[], actions: number[]): NodeId {
  const frequency = graph.divide(graph.integer(latent + 3), graph.pi);
  const sine = (kind: Variable['kind']) => (index: number) =>
    graph.apply('sin', graph.add(graph.multiply(frequency, graph.variable(kind, index)), graph.integer(latent)));
  return graph.sum([
    parents.includes(latent) ? graph.variable('latent', latent) : graph.zero,
    graph.divide(graph.sum(parents.map(sine('latent'))), graph.integer(2)),
    ...actions.map(sine('action')),
  ]);
}
