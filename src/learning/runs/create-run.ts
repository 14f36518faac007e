// Lays out the folder of a new run, and never over anything that is there.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listed } from '../../analysis/wording.js';
import type { Model } from '../../model/model.js';
import { writeWhole } from '../../workspace/write-whole.js';
import { writeData } from '../data/data-files.js';
import type { DataSet } from '../data/data-set.js';
import { checkEngine } from '../engine/engine.js';
import type { Input } from '../methods.js';
import { prepareRun } from './prepare-run.js';
import { holdsRun } from './read-run.js';
import { machineOf, usage, type RunRequest } from './request.js';
import { RUN_FILES, type RunRecord } from './run-files.js';
import { RunLock } from './run-lock.js';

/** A run that this process may train. Whoever gets one releases its lock. */
export interface OpenRun {
  readonly folder: string;
  readonly record: RunRecord;
  readonly data: DataSet<Input>;
  /** The model that the data was simulated from. A resumed run has it only if it learns slots. */
  readonly model?: Model;
  readonly lock: RunLock;
}

/** While this file is there, the others are those of a start that did not get as far as run.json. */
const STARTING = 'starting';

export async function createRun(folder: string, request: RunRequest, note: (text: string) => void): Promise<OpenRun> {
  requireUnused(folder);
  await checkEngine(machineOf(request), note);
  const { record, data, simulated, source } = await prepareRun(folder, request, note);
  mkdirSync(folder, { recursive: true });
  const lock = new RunLock(folder);
  try {
    requireUnused(folder);
    writeFileSync(path.join(folder, STARTING), '');
    if (source) writeWhole(path.join(folder, RUN_FILES.model), source.text);
    if (simulated) writeData(path.join(folder, RUN_FILES.data), simulated);
    writeWhole(path.join(folder, RUN_FILES.record), `${JSON.stringify(record, null, 2)}\n`);
    rmSync(path.join(folder, STARTING));
  } catch (error) {
    lock.release();
    throw error;
  }
  return { folder, record, data, model: simulated && source!.model, lock };
}

/** Takes back `createRun`, for a run that its estimator refused outright. */
export function discardRun({ folder, record }: OpenRun): void {
  const names = [
    RUN_FILES.record,
    RUN_FILES.curves,
    record.model && RUN_FILES.model,
    record.data.simulated && RUN_FILES.data,
  ];
  for (const name of names) if (name) rmSync(path.join(folder, name), { recursive: true, force: true });
}

function requireUnused(folder: string): void {
  if (holdsRun(folder))
    throw usage(`${folder} already holds a run. Choose another --out, or continue it with --resume.`);
  if (existsSync(path.join(folder, STARTING))) return;
  const present = Object.values(RUN_FILES).filter((name) => existsSync(path.join(folder, name)));
  if (present.length > 0) throw usage(`A run would overwrite ${listed(present)} in ${folder}. Choose another --out.`);
}
