import { rmSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../model/input-error.js';
import { writeWhole } from '../../workspace/write-whole.js';
import { Divergence } from '../estimator.js';
import { loadEstimator } from '../load-estimator.js';
import { readCheckpoint } from './checkpoint-file.js';
import { discardRun, type OpenRun } from './create-run.js';
import { RUN_FILES, type Diverged, type Finished, type RunResult } from './run-files.js';
import { RunMonitor, Stopped, type Watching } from './run-monitor.js';
import { saveFit } from './save-fit.js';

/** Trains from the last checkpoint, or else from the start. Gives nothing if it was stopped. */
export async function trainRun(run: OpenRun, watching: Watching, isNew: boolean): Promise<RunResult | undefined> {
  const { version, method, estimator, settings } = run.record;
  const file = (name: keyof typeof RUN_FILES) => path.join(run.folder, RUN_FILES[name]);
  try {
    rmSync(file('stop'), { force: true });
    const resumed = readCheckpoint(file('checkpoint'));
    const monitor = new RunMonitor(run, watching, resumed);
    let outcome: Finished | Diverged;
    try {
      const estimate = await loadEstimator(method, estimator);
      outcome = await saveFit(run, await estimate(run.data.input, settings, monitor.observe, resumed));
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      if (error instanceof InputError && isNew && !monitor.hasBegun) discardRun(run);
      if (!(error instanceof Divergence)) throw error;
      outcome = { status: 'diverged', cause: error.message };
    }
    const result = { version, method, estimator, settings, seconds: Number(monitor.seconds.toFixed(2)), ...outcome };
    run.lock.confirm();
    writeWhole(file('result'), `${JSON.stringify(result)}\n`);
    rmSync(file('progress'), { force: true });
    return result;
  } finally {
    for (const litter of [file('stop'), `${file('progress')}.partial`]) rmSync(litter, { force: true });
    run.lock.release();
  }
}
