// Writes what an estimator found into the run folder, and sums it up for result.json.
import path from 'node:path';
import { writeArray, writeWhole } from '../../workspace/write-whole.js';
import { firstNotFinite } from '../data/value-checks.js';
import { Divergence, type Fit } from '../estimator.js';
import type { OpenRun } from './create-run.js';
import { RUN_FILES, type Finished } from './run-files.js';
import { runScores } from './run-scores.js';
import { taskOf } from './tasks/choose-task.js';

export async function saveFit(run: OpenRun, fit: Fit): Promise<Finished> {
  const { latents, quality, networks } = fit;
  if (firstNotFinite(latents) !== undefined) {
    throw new Divergence('The learned latents are not all finite. Look for extreme outliers, or try another seed.');
  }
  run.lock.confirm();
  const { folder, data, record } = run;
  const shape = [...data.frameShape, record.settings.latents];
  writeArray(path.join(folder, RUN_FILES.latents), { shape, data: latents });
  writeWhole(path.join(folder, RUN_FILES.encoder), networks.encoder);
  writeWhole(path.join(folder, RUN_FILES.decoder), networks.decoder);
  return {
    status: 'finished',
    fit: { good: quality.problems.length === 0, ...quality },
    graph: await taskOf(record.method).save(run, fit),
    scores: runScores(run, latents, fit),
    networks: networks.note,
  };
}
