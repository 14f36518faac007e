// The only place where a run looks at the truth.
import { consistencyMask } from '../../analysis/sparsity/mask.js';
import { bitsFromRows } from '../../math/bit-matrix.js';
import { scoreRepresentation } from '../../scores/score-representation.js';
import type { Scores } from '../../scores/scores.js';
import type { Graphs } from '../estimator.js';
import type { OpenRun } from './create-run.js';
import { learnedNames } from './run-words.js';

/** `latents` are those of all samples, or of the first few. Null where the truth is not known. */
export function runScores({ data, record }: OpenRun, latents: Float32Array, learned?: Graphs): Scores | null {
  if (!data.truth) return null;
  const { model, settings } = record;
  const [frames, width] = [latents.length / settings.latents, data.truth.shape[1]];
  const graphs = model && bitsOf(model);
  return scoreRepresentation(
    {
      shape: [frames, width],
      data: data.truth.data.subarray(0, frames * width),
      columnNames: model?.latents ?? data.truth.columnNames,
    },
    { shape: [frames, settings.latents], data: latents, columnNames: learnedNames(settings.latents) },
    {
      graphs: graphs && { ...graphs, mask: consistencyMask(graphs.time, graphs.action) },
      learnedGraphs: learned && bitsOf(learned),
    },
  );
}

function bitsOf({ time, action }: Graphs) {
  return { time: bitsFromRows(time), action: bitsFromRows(action) };
}
