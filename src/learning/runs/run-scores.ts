// The only place where a run looks at the truth.
import { scoreRepresentation } from '../../scores/score-representation.js';
import type { Scores } from '../../scores/scores.js';
import type { Fit } from '../estimator.js';
import type { OpenRun } from './create-run.js';
import { learnedNames } from './run-words.js';
import { taskOf } from './tasks/choose-task.js';

/** `latents` are those of the `fit`, or of the first few samples. Null where the truth is not known. */
export function runScores({ data, record }: OpenRun, latents: Float32Array, fit?: Fit): Scores | null {
  if (!data.truth) return null;
  const { model, settings } = record;
  const [frames, width] = [latents.length / settings.latents, data.truth.shape[1]];
  return scoreRepresentation(
    {
      shape: [frames, width],
      data: data.truth.data.subarray(0, frames * width),
      columnNames: model?.latents ?? data.truth.columnNames,
    },
    { shape: [frames, settings.latents], data: latents, columnNames: learnedNames(settings.latents) },
    taskOf(record.method).scoreOptions(record, fit),
  );
}
