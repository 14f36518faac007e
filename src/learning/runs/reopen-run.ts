import { listed } from '../../analysis/wording.js';
import { InputError } from '../../model/input-error.js';
import type { OpenRun } from './create-run.js';
import { findPlace } from './read-run.js';
import type { RunRecord } from './run-files.js';
import { RunLock } from './run-lock.js';
import { taskOf } from './tasks/choose-task.js';

/** Takes up an interrupted run, if its data is still what it was. `movedTo` says where the data lies now. */
export async function reopenRun(folder: string, record: RunRecord, movedTo?: string): Promise<OpenRun> {
  const { paths } = record.data;
  const source = movedTo ?? findPlace(folder, paths);
  if (source === undefined) {
    throw new InputError(`The run's data is no longer at ${paths.at(-1)}. Say where it is with --data.`, 'usage');
  }
  const lock = new RunLock(folder);
  try {
    const { data, model } = await taskOf(record.method).reopen(folder, record, source);
    const [then, now] = [record.data.fingerprints, data.fingerprints];
    const changed = Object.keys({ ...then, ...now }).filter((name) => then[name] !== now[name]);
    if (changed.length === 0) return { folder, record, data, model, lock };
    throw new InputError(
      `The data in ${source} has changed since the run began (${listed(changed)}). Restore it, or start a new run.`,
    );
  } catch (error) {
    lock.release();
    throw error;
  }
}
