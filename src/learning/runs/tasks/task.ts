// All that differs between a run that learns a graph and one that learns slots.
import type { Model } from '../../../model/model.js';
import type { ScoreOptions } from '../../../scores/score-representation.js';
import type { DataArrays } from '../../data/data-files.js';
import type { DataSet } from '../../data/data-set.js';
import type { Fit } from '../../estimator.js';
import type { Input } from '../../methods.js';
import type { OpenRun } from '../create-run.js';
import type { RunRequest } from '../request.js';
import type { DataRecord, GraphResult, RunRecord } from '../run-files.js';

export interface Task {
  /** Gets the data, refuses what cannot work, and settles the settings. Writes nothing. */
  prepare(request: RunRequest, model: Model | undefined, note: (text: string) => void): Promise<Prepared>;
  /** The data of an interrupted run, which lies at `source`. */
  reopen(folder: string, record: RunRecord, source: string): Promise<Pick<OpenRun, 'data' | 'model'>>;
  /** `fit` is left out while training goes on. */
  scoreOptions(record: RunRecord, fit?: Fit): ScoreOptions;
  /** Writes the files that only this kind of run has. */
  save(run: OpenRun, fit: Fit): GraphResult | null | Promise<null>;
}

export interface Prepared extends Pick<RunRecord, 'method' | 'settings' | 'actions' | 'trueSlots'> {
  readonly data: DataSet<Input>;
  readonly described: Omit<DataRecord, 'paths' | 'simulated' | 'seed' | 'fingerprints'>;
  /** What was simulated, to be kept in the run folder. */
  readonly simulated?: Partial<DataArrays>;
}
