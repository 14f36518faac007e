// A sweep's folder and the runs in it, whoever is working there. Loads no training code.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../model/input-error.js';
import { holdsRun, readRun } from '../runs/read-run.js';
import type { RunState } from '../runs/run-files.js';
import { SWEEP_FILES, SWEEP_FORMAT, SWEEP_VERSION } from './sweep-files.js';
import type { Failure, MemberStatus, PlannedRun, SweepPlan } from './sweep-files.js';

/** One of a sweep's runs at one moment. */
export interface Member {
  readonly status: MemberStatus;
  readonly state?: RunState;
  readonly failure?: Failure;
}

export function holdsSweep(folder: string): boolean {
  return existsSync(path.join(folder, SWEEP_FILES.plan));
}

export function readPlan(folder: string): SweepPlan {
  const plan = readOwnJson<SweepPlan>(path.join(folder, SWEEP_FILES.plan));
  if (plan?.format !== SWEEP_FORMAT) {
    throw new InputError(`${folder} holds no sweep. Name the folder that was given to sweep as --out.`, 'usage');
  }
  if (plan.version > SWEEP_VERSION) throw new InputError(`${folder} needs a later release of Untangle.`, 'usage');
  return plan;
}

/** The first run of every row, then the second, so that a table fills evenly. */
export function runsInOrder({ rows }: SweepPlan): PlannedRun[] {
  const placed = rows.flatMap(({ runs }) => runs.map((run, place) => ({ run, place })));
  return placed.sort((a, b) => a.place - b.place).map(({ run }) => run);
}

export function memberPaths(folder: string, name: string) {
  const own = path.basename(name);
  const logs = path.join(folder, SWEEP_FILES.logs);
  return {
    run: path.join(folder, SWEEP_FILES.runs, own),
    log: path.join(logs, `${own}.log`),
    failure: path.join(logs, `${own}.failure.json`),
  };
}

export function readMember(folder: string, name: string): Member {
  const paths = memberPaths(folder, name);
  let state: RunState | undefined;
  try {
    state = holdsRun(paths.run) ? readRun(paths.run) : undefined;
  } catch (error) {
    return { status: 'failed', failure: { kind: 'error', cause: (error as Error).message } };
  }
  if (state?.result?.status === 'diverged') {
    return { status: 'failed', state, failure: { kind: 'diverged', cause: state.result.cause } };
  }
  if (state?.status === 'finished' || state?.status === 'running') return { status: state.status, state };
  const failure = readOwnJson<Failure>(paths.failure);
  return { status: failure ? 'failed' : state ? 'interrupted' : 'waiting', state, failure };
}

/** In one step, since a folder that a killed process left half deleted could neither be resumed nor started. */
export function removeRun(run: string): void {
  if (!existsSync(run)) return;
  const aside = `${run}.removed`;
  rmSync(aside, { recursive: true, force: true });
  renameSync(run, aside);
  rmSync(aside, { recursive: true, force: true });
}

/** Nothing if the file is missing or cut off. A start writes each of these files anew. */
export function readOwnJson<T>(file: string): T | undefined {
  try {
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
