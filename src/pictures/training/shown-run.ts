import { counted } from '../../analysis/wording.js';
import { slotsOf } from '../../learning/methods.js';
import type { CurvePoint, RunRecord, RunState } from '../../learning/runs/run-files.js';
import { percentText } from '../../learning/runs/run-words.js';
import type { SavedViews } from '../../learning/runs/views/views.js';
import type { SlotScores } from '../../scores/slot-scores.js';

/** With neither a state nor an error, the run is still getting its data. */
export interface ListedRun {
  readonly folder: string;
  readonly name: string;
  readonly state?: RunState;
  /** Why the folder cannot be read, or why its process ended. */
  readonly error?: string;
  /** What its process has remarked on, if this window started it. */
  readonly notes?: readonly string[];
}

export interface ShownRun extends ListedRun {
  readonly curves: readonly CurvePoint[];
  /** Of a finished slot run that is shown alone. */
  readonly views?: SavedViews;
}

/** Such as `contrast` or `sparsity: dense`. A method's default estimator goes unsaid. */
export function methodText({ method, estimator }: Pick<RunRecord, 'method' | 'estimator'>): string {
  return estimator === 'fast' ? method : `${method}: ${estimator}`;
}

/** The final ones, or else the latest. */
export function slotScoresOf({ result, progress }: RunState): SlotScores | undefined {
  return (result ? result.status === 'finished' && result.scores?.slots : progress?.slots) || undefined;
}

/** In two or three words. */
export function statusText({ status, progress, result }: RunState): string {
  if (status === 'running') return progress ? `training, ${percentText(progress)}` : 'starting';
  if (!result) return progress ? `stopped at ${percentText(progress)}` : 'stopped';
  if (result.status === 'diverged') return 'diverged';
  if (!result.fit.good) return 'poor fit';
  const slots = slotsOf(result.settings);
  if (slots) return counted(slots.length, 'slot');
  return result.graph?.found ? counted(result.graph.edges, 'edge') : 'no graph';
}
