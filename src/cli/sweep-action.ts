import { availableParallelism } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { counted, listed } from '../analysis/wording.js';
import { machineOf } from '../learning/runs/request.js';
import { STOPPED_STATUS } from '../learning/runs/run-files.js';
import { openSweep, requireOwnFolder, supersededNote } from '../learning/sweeps/open-sweep.js';
import { planSweep, type TrainSyntax } from '../learning/sweeps/plan-sweep.js';
import { checkSlurm, queuedTasks, submit, type SlurmOptions } from '../learning/sweeps/slurm.js';
import { SWEEP_FILES, type PlannedRun, type SweepPlan } from '../learning/sweeps/sweep-files.js';
import { readMember } from '../learning/sweeps/sweep-folder.js';
import { groupBy } from '../math/partition.js';
import { InputError } from '../model/input-error.js';
import type { TableFormat } from '../pictures/sweep/table-formats.js';
import { alignedText } from '../pictures/sweep/table-text.js';
import { printSummary } from './sweep-summary.js';
import { trainSyntax } from './sweep-syntax.js';
import { EXECUTABLE, trainHere } from './sweep-training.js';
import { paragraph } from './terminal.js';

export interface SweepOptions extends SlurmOptions {
  readonly out?: string;
  readonly dryRun?: boolean;
  readonly retry?: boolean;
  readonly slurm?: boolean;
  readonly wait?: boolean;
  readonly format: TableFormat;
}

const ONLY_ON_SLURM = ['wait', 'partition', 'time', 'memory', 'sbatch'] as const;
/** The queue is asked less and less often, since every question burdens a cluster's controller. */
const LONGEST_WAIT_MS = 30_000;

export async function sweepAction(file: string, options: SweepOptions, train: Command): Promise<void> {
  const { out, slurm, dryRun } = options;
  const misplaced = !slurm && ONLY_ON_SLURM.find((name) => options[name] !== undefined);
  if (misplaced) throw new InputError(`--${misplaced} is for --slurm.`, 'usage');
  if (!out && !dryRun) throw new InputError('Name a folder for the runs with --out.', 'usage');
  if (slurm && !dryRun) checkSlurm(out!, options);
  if (out) requireOwnFolder(out);
  const note = (text?: string) => text && console.error(paragraph('note: ', text));
  const syntax = trainSyntax(train);
  const plan = await planSweep(file, out ?? '.', syntax, note);
  if (out) note(supersededNote(out, plan));
  if (!out || dryRun) return listRuns(plan, options);

  const { pending, lock } = openSweep(out, plan, options.retry ?? false);
  let failedHere = 0;
  try {
    if (slurm) {
      submitRest(out, pending, options);
    } else if (pending.length > 0) {
      await checkMachines(pending, syntax, note);
      failedHere = await trainHere(out, pending, options.jobs ?? jobsFor(pending), plan);
    }
  } finally {
    lock.release();
  }
  if (slurm && pending.length > 0 && !options.wait) {
    if (options.format !== 'text') await printSummary(out, options.format);
    return console.error(`For the table so far: untangle summary ${out}`);
  }
  for (let pause = 250; slurm && queuedTasks(out).length > 0; pause = Math.min(1.2 * pause, LONGEST_WAIT_MS)) {
    await sleep(pause);
  }

  const { planned, finished, failed } = (await printSummary(out, options.format)).counts;
  if (finished + failed < planned) {
    const logs = slurm ? ` What Slurm said is in ${path.join(out, SWEEP_FILES.slurm)}.` : '';
    console.error(`Some runs have not ended. The same command goes on with them.${logs}`);
  }
  // A full disk has no room for the record of a failure.
  const failures = Math.max(failed, failedHere);
  if (failures > 0) throw new InputError(`${counted(failures, 'run')} failed.`);
  if (finished < planned) process.exitCode = STOPPED_STATUS;
}

/** An engine or a GPU that is asked for must be here. On a cluster, only the nodes can tell. */
async function checkMachines(runs: readonly PlannedRun[], syntax: TrainSyntax, note: (text: string) => void) {
  const asked = runs.map(({ args }) => args.filter((arg) => /^--(engine|device)=/.test(arg)));
  for (const [args] of groupBy(asked, String).values()) {
    if (args.length === 0) continue;
    await (await import('../learning/engine/engine.js')).checkEngine(machineOf(syntax.parse(args)), note);
  }
}

function jobsFor(runs: readonly PlannedRun[]): number {
  return Math.max(1, Math.floor(availableParallelism() / Math.max(...runs.map(({ threads }) => threads))));
}

function submitRest(folder: string, pending: readonly PlannedRun[], options: SlurmOptions): void {
  const tasks = queuedTasks(folder);
  const queued = new Set(tasks.map(({ run }) => run));
  if (tasks.length > 0) {
    const jobs = listed([...new Set(tasks.map(({ job }) => job))]);
    console.error(`The queue already has ${counted(tasks.length, 'run')} of this sweep, in job ${jobs}.`);
  }
  // A task may have ended since the folder was read.
  const rest = pending.filter(({ name }) => !queued.has(name) && !readMember(folder, name).state?.result);
  const command = [process.execPath, EXECUTABLE, 'sweep-task', path.resolve(folder)];
  const report = (job: string, count: number) => console.error(`Submitted ${counted(count, 'run')} as job ${job}.`);
  if (rest.length > 0) submit(folder, rest, command, options, report);
}

function listRuns(plan: SweepPlan, { out, format }: SweepOptions): void {
  const runs = plan.rows.flatMap(({ labels, runs }) =>
    runs.map(({ name, seed, args }) => {
      const status = out ? readMember(out, name).status : 'waiting';
      return { name, labels, seed, status, args };
    }),
  );
  if (format === 'json') return console.log(JSON.stringify({ columns: plan.columns, runs }));
  const lines = runs.map(({ name, labels, seed, status }) => [...labels, String(seed), status, name]);
  console.log(alignedText([[...plan.columns, 'seed', 'status', 'run'], ...lines]));
  console.log(`${counted(runs.length, 'run')} in ${counted(plan.rows.length, 'row')}.`);
}
