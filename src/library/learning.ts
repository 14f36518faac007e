import type { RunRequest } from '../learning/runs/request.js';
import type { RunResult } from '../learning/runs/run-files.js';
import type { SimulationOptions } from '../learning/simulation/simulate.js';
import type { SlurmOptions } from '../learning/sweeps/slurm.js';
import type { SweepSummary } from '../learning/sweeps/summary.js';
import type { DiskOptions } from '../workspace/disk-files.js';
import type { SourceOptions } from '../workspace/model-source.js';
import type { JobOptions } from './run-command.js';

export interface SimulateOptions extends Partial<SimulationOptions>, SourceOptions, JobOptions {
  readonly out: string;
  readonly overwrite?: boolean;
}

/** A new run from a model `file`, from `data`, or from both; or one that was interrupted. */
export type TrainRequest = JobOptions & { readonly checkpointEvery?: number } & (
    | (Partial<Omit<RunRequest, keyof DiskOptions>> & { readonly out: string })
    | { readonly resume: string; readonly data?: string }
  );

export interface SweepOptions extends SlurmOptions, JobOptions {
  readonly out: string;
  readonly retry?: boolean;
  readonly slurm?: boolean;
  readonly wait?: boolean;
}

async function run(name: string, request: JobOptions & { readonly file?: string }): Promise<void> {
  return (await import('./run-command.js')).runCommand(name, request);
}

/** Writes x.npy, z.npy and, with actions, a.npy into the folder `out`. */
export function simulate(file: string, options: SimulateOptions): Promise<void> {
  return run('simulate', { ...options, file });
}

/** Trains a run to its end, and gives its result.json. */
export async function train(request: TrainRequest): Promise<Extract<RunResult, { status: 'finished' }>> {
  await run('train', request);
  const folder = 'resume' in request ? request.resume : request.out;
  const { result } = (await import('../learning/runs/read-run.js')).readRun(folder);
  if (result?.status !== 'finished') throw new Error(`The run in ${folder} was stopped. It can be resumed.`);
  return result;
}

/** Trains the runs of a sweep file that `out` does not hold yet, and gives the table. Throws if one of them failed. */
export async function sweep(file: string, options: SweepOptions): Promise<SweepSummary> {
  await run('sweep', { ...options, file });
  return summary(options.out);
}

/** The table of the sweep in a folder, also while it runs. */
export async function summary(folder: string): Promise<SweepSummary> {
  const { Summariser } = await import('../learning/sweeps/summarise.js');
  return new Summariser(folder).summary();
}
