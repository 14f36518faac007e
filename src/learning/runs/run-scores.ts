// The only place where a run looks at the truth.
import { InputError } from '../../model/input-error.js';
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
  const truth = {
    shape: [frames, width],
    data: data.truth.data.subarray(0, frames * width),
    columnNames: model?.latents ?? data.truth.columnNames,
  };
  const learned = { shape: [frames, settings.latents], data: latents, columnNames: learnedNames(settings.latents) };
  try {
    return scoreRepresentation(truth, learned, taskOf(record.method).scoreOptions(record, fit));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A score that is not defined for this truth must not cost the fit.
    return { ...scoreRepresentation(truth, learned), summary: error.message, outcome: 'unknown' };
  }
}
