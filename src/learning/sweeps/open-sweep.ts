// What comes before any run of a sweep, here or on a cluster: claims the folder, and settles what is left to do.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { counted, listed } from '../../analysis/wording.js';
import { InputError } from '../../model/input-error.js';
import { writeWhole } from '../../workspace/write-whole.js';
import { holdsRun } from '../runs/read-run.js';
import { RunLock } from '../runs/run-lock.js';
import { SWEEP_FILES, SWEEP_FORMAT, type PlannedRun, type SweepPlan } from './sweep-files.js';
import { holdsSweep, memberPaths, readMember, readOwnJson, readPlan, removeRun, runsInOrder } from './sweep-folder.js';

export interface OpenSweep {
  /** The runs that have no result yet. */
  readonly pending: readonly PlannedRun[];
  /** Whoever gets one releases it. */
  readonly lock: RunLock;
}

/** A failure that left no result is always tried again. With `retry`, every failed run starts afresh. */
export function openSweep(folder: string, plan: SweepPlan, retry: boolean): OpenSweep {
  requireOwnFolder(folder);
  mkdirSync(folder, { recursive: true });
  const lock = new RunLock(folder);
  try {
    writeWhole(path.join(folder, SWEEP_FILES.plan), `${JSON.stringify(plan)}\n`);
    mkdirSync(path.join(folder, SWEEP_FILES.logs), { recursive: true });
    rmSync(path.join(folder, SWEEP_FILES.stop), { force: true });
    const pending = runsInOrder(plan).filter(({ name }) => {
      const { status, state } = readMember(folder, name);
      const paths = memberPaths(folder, name);
      rmSync(paths.failure, { force: true });
      // A folder that cannot be read may still hold a result, so it is never deleted.
      if (!retry || status !== 'failed' || (!state && holdsRun(paths.run))) return !state?.result;
      removeRun(paths.run);
      return true;
    });
    return { pending, lock };
  } catch (error) {
    lock.release();
    throw error;
  }
}

export function requireOwnFolder(folder: string): void {
  if (readOwnJson<SweepPlan>(path.join(folder, SWEEP_FILES.plan))?.format === SWEEP_FORMAT)
    return void readPlan(folder);
  // A start that was killed before its plan was whole leaves only these.
  const isLeftOver = (name: string) => /^(\.|lock-)/.test(name) || name === `${SWEEP_FILES.plan}.partial`;
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => !isLeftOver(name)) : [];
  if (present.length === 0) return;
  throw new InputError(`${folder} holds ${listed(present, 4)}, but no sweep. Choose an empty --out.`, 'usage');
}

/** Says which of the folder's runs the new plan leaves out of the table, and why. */
export function supersededNote(folder: string, plan: SweepPlan): string | undefined {
  if (!holdsSweep(folder)) return undefined;
  const now = runsInOrder(plan);
  const names = new Set(now.map(({ name }) => name));
  const dropped = runsInOrder(readPlan(folder)).filter(
    ({ name }) => !names.has(name) && existsSync(memberPaths(folder, name).run),
  );
  if (dropped.length === 0) return undefined;
  const byArgs = new Map(now.map((run) => [run.args.join('\n'), run]));
  const changed = dropped.flatMap((run) => {
    const [before, after] = [run, byArgs.get(run.args.join('\n')) ?? run].map(hashesOf);
    return [...before.keys()].filter((file) => before.get(file) !== after.get(file)).map((file) => path.basename(file));
  });
  const cause = listed([...new Set(changed)]) || 'the grid';
  return `After the change to ${cause}, the table leaves out ${counted(dropped.length, 'earlier run')}. No folder was deleted.`;
}

function hashesOf({ inputs: { model, loaded, data } }: PlannedRun): Map<string, string> {
  const hashes = new Map(Object.entries(loaded));
  if (model) hashes.set(model.path, model.hash);
  if (data) hashes.set(data.path, JSON.stringify(data.fingerprints));
  return hashes;
}
