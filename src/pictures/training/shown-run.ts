import { counted } from '../../analysis/wording.js';
import type { CurvePoint, RunState } from '../../learning/runs/run-files.js';
import { percentText } from '../../learning/runs/run-words.js';

/** With neither a state nor an error, the run is still getting its data. */
export interface ListedRun {
  readonly folder: string;
  readonly name: string;
  readonly state?: RunState;
  /** Why the folder cannot be read, or why its process ended. */
  readonly error?: string;
}

export interface ShownRun extends ListedRun {
  readonly curves: readonly CurvePoint[];
}

/** In two or three words. */
export function statusText({ status, progress, result }: RunState): string {
  if (status === 'running') return progress ? `training, ${percentText(progress)}` : 'starting';
  if (!result) return progress ? `stopped at ${percentText(progress)}` : 'stopped';
  if (result.status === 'diverged') return 'diverged';
  if (!result.fit.good) return 'poor fit';
  return result.graph?.found ? counted(result.graph.edges, 'edge') : 'no graph';
}
