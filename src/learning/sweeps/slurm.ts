// A sweep as Slurm job arrays. Each array has a name of its own, and a file under that name that lists its runs.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import { writeWhole } from '../../workspace/write-whole.js';
import { SWEEP_FILES, type PlannedRun } from './sweep-files.js';
import { readOwnJson } from './sweep-folder.js';

export interface SlurmOptions {
  readonly partition?: string;
  readonly time?: string;
  readonly memory?: string;
  /** The most tasks at once. */
  readonly jobs?: number;
  readonly sbatch?: readonly string[];
}

export interface Task {
  readonly job: string;
  readonly run: string;
}

/** The command comes as the script's arguments, so no shell ever reads a user's text. */
const SCRIPT = { name: 'task.sh', text: '#!/bin/sh\nexec "$@"\n' };
const ARRAY_FILE = /^(untangle-[0-9a-f]+)\.json$/;
/** With these, the tasks would not run or could not be found again. */
const RESERVED = /^(--(array|job-name|chdir|output|wrap|clusters?|wait|test-only)(=|$)|-[aJDoMW])/;

export function checkSlurm(folder: string, { sbatch = [] }: SlurmOptions): void {
  if (path.resolve(folder).includes('\\')) {
    throw new InputError('Slurm cannot write to a path with a backslash. Choose another --out.', 'usage');
  }
  for (const option of sbatch) {
    if (RESERVED.test(option)) throw new InputError(`A sweep cannot pass ${option} to sbatch. Leave it out.`, 'usage');
    if (/^(--[a-z][\w-]*(=|$)|-[A-Za-z]\S)/.test(option)) continue;
    throw new InputError(`Give each option of sbatch in full, as in --sbatch=--account=lab, not ${option}.`, 'usage');
  }
  slurm('sbatch', ['--version']);
}

/** The sweep's tasks that are waiting or running. */
export function queuedTasks(folder: string): Task[] {
  const home = path.join(folder, SWEEP_FILES.slurm);
  const arrays = existsSync(home) ? readdirSync(home).flatMap((file) => ARRAY_FILE.exec(file)?.[1] ?? []) : [];
  if (arrays.length === 0) return [];
  const listing = slurm('squeue', [
    '--all',
    '--array',
    '--noheader',
    `--name=${arrays.join(',')}`,
    '--format=%j %F %K',
  ]);
  const tasks = [...listing.matchAll(/^(untangle-\w+) (\d+) (\d+)$/gm)];
  return [...groupBy(tasks, ([, array]) => array)].flatMap(([array, own]) => {
    const runs = arrayRuns(folder, array);
    return own.map(([, , job, index]) => ({ job, run: runs[Number(index)].name }));
  });
}

/** `command` is followed by an array's name, and must train the run that `taskRun` then gives. */
export function submit(
  folder: string,
  runs: readonly PlannedRun[],
  command: readonly string[],
  { partition, time, memory, jobs, sbatch = [] }: SlurmOptions,
  onSubmit: (job: string, count: number) => void,
): void {
  const home = path.resolve(folder, SWEEP_FILES.slurm);
  mkdirSync(home, { recursive: true });
  writeWhole(path.join(home, SCRIPT.name), SCRIPT.text);
  const most = largestArray();
  let previous: string | undefined;
  for (const [threads, alike] of groupBy(runs, (run) => run.threads)) {
    for (let from = 0; from < alike.length; from += most) {
      const tasks = alike.slice(from, from + most);
      const array = `untangle-${randomBytes(6).toString('hex')}`;
      // Written first, so that a submission is found in the queue even if this process dies before it hears back.
      writeWhole(arrayFile(folder, array), JSON.stringify(tasks));
      const options = [
        ...['--requeue', '--open-mode=append', '--nodes=1', '--ntasks=1', `--cpus-per-task=${threads}`],
        ...Object.entries({ partition, time, mem: memory }).flatMap(([name, value]) =>
          value ? `--${name}=${value}` : [],
        ),
        ...sbatch,
        ...['--parsable', `--job-name=${array}`, `--chdir=${home}`, `--output=${home.replaceAll('%', '%%')}/%A_%a.log`],
        `--array=0-${tasks.length - 1}${jobs ? `%${jobs}` : ''}`,
        // Slurm throttles each array on its own.
        ...(jobs && previous ? [`--dependency=afterany:${previous}`] : []),
      ];
      previous = /^\d+/m.exec(slurm('sbatch', [...options, path.join(home, SCRIPT.name), ...command, array]))?.[0];
      onSubmit(previous ?? array, tasks.length);
    }
  }
}

/** The run of the task that this process is. */
export function taskRun(folder: string, array: string): PlannedRun {
  const run = arrayRuns(folder, array).at(Number(process.env.SLURM_ARRAY_TASK_ID ?? Infinity));
  if (!run) throw new InputError(`This process is no task of the array ${array} in ${folder}.`, 'usage');
  return run;
}

function arrayFile(folder: string, array: string): string {
  return path.join(folder, SWEEP_FILES.slurm, `${array}.json`);
}

function arrayRuns(folder: string, array: string): PlannedRun[] {
  return readOwnJson<PlannedRun[]>(arrayFile(folder, array)) ?? [];
}

function largestArray(): number {
  const limits = slurm('scontrol', ['show', 'config']).matchAll(/(?:^MaxArraySize\s*=\s*|\bmax_array_tasks=)(\d+)/gm);
  const most = Math.min(...[...limits].map(([, count]) => Number(count)));
  if (most === 0) throw new InputError('This cluster has job arrays switched off (MaxArraySize is 0).', 'usage');
  return Math.min(most, Number.MAX_SAFE_INTEGER);
}

function slurm(program: string, args: readonly string[]): string {
  // A user's own filters for squeue would hide tasks that are queued.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SQUEUE_')));
  const { error, status, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status === 0) return stdout;
  if (error && 'code' in error && error.code === 'ENOENT') {
    throw new InputError(
      `${program} is not on the path. Run this on a cluster's login node, or leave out --slurm.`,
      'usage',
    );
  }
  throw new InputError(`${program} failed: ${error?.message ?? stderr.trim()}`, 'usage');
}
