// A sweep's runs on this machine, with a line for each on standard error.
import { fileURLToPath } from 'node:url';
import { counted } from '../analysis/wording.js';
import { STOPPED_STATUS } from '../learning/runs/run-files.js';
import { durationText } from '../learning/runs/run-words.js';
import { taskRun } from '../learning/sweeps/slurm.js';
import type { PlannedRun, SweepPlan } from '../learning/sweeps/sweep-files.js';
import { readMember, type Member } from '../learning/sweeps/sweep-folder.js';
import { runTitle } from '../learning/sweeps/sweep-words.js';
import { trainAll } from '../learning/sweeps/train-all.js';
import { stopSignal } from './stop-signal.js';
import { printable } from './terminal.js';

export const EXECUTABLE = fileURLToPath(new URL('./untangle.js', import.meta.url));

/** Gives the number of runs that failed. */
export async function trainHere(folder: string, runs: readonly PlannedRun[], jobs: number, plan?: SweepPlan) {
  const titles = new Map(
    plan?.rows.flatMap(({ labels, runs }) =>
      runs.map(({ name, seed }) => [name, runTitle(plan.columns, labels, seed)] as const),
    ),
  );
  const earlier = titles.size > runs.length ? ` The other ${titles.size - runs.length} had ended.` : '';
  console.error(`Training ${counted(runs.length, 'run')}, ${Math.min(jobs, runs.length)} at a time.${earlier}`);
  let [ended, failed] = [0, 0];
  await trainAll({ folder, script: EXECUTABLE, signal: stopSignal() }, runs, jobs, ({ name }, member) => {
    console.error(printable(`[${++ended}/${runs.length}] ${titles.get(name) ?? name}: ${outcomeText(member)}`));
    if (member.failure) failed++;
  });
  return failed;
}

export async function taskAction(folder: string, array: string): Promise<void> {
  const run = taskRun(folder, array);
  const failed = await trainHere(folder, [run], 1);
  process.exitCode = failed ? 1 : readMember(folder, run.name).status === 'finished' ? 0 : STOPPED_STATUS;
}

function outcomeText({ state, failure }: Member): string {
  if (failure) return `failed (${failure.kind}). ${failure.cause}`;
  if (state?.result?.status !== 'finished') return 'stopped';
  return `finished in ${durationText(state.result.seconds)}${state.result.fit.good ? '' : ', with a poor fit'}`;
}
