// Reads a run folder, whether or not a process is training in it. Loads no training code.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../model/input-error.js';
import { splitKey } from '../../workspace/open-file.js';
import { RUN_FILES, RUN_FORMAT, RUN_VERSION } from './run-files.js';
import type { CurvePoint, RunProgress, RunRecord, RunResult, RunState } from './run-files.js';
import { isLocked } from './run-lock.js';
import type { SavedViews } from './views/views.js';

export function readRun(folder: string): RunState {
  const record = readJson<RunRecord>(folder, RUN_FILES.record);
  if (record?.format !== RUN_FORMAT) throw new InputError(`${folder} holds no run of Untangle.`, 'usage');
  if (record.version > RUN_VERSION) {
    throw new InputError(`${folder} was written by Untangle ${record.untangle}. Update to open it.`, 'usage');
  }
  if (!record.settings || !record.data || !record.actions) throw damaged(folder, RUN_FILES.record);
  // In this order, a run that ends meanwhile is never taken for an interrupted one.
  const running = isLocked(folder);
  const result = readJson<RunResult>(folder, RUN_FILES.result);
  const progress = readJson<RunProgress>(folder, RUN_FILES.progress);
  return { status: result?.status ?? (running ? 'running' : 'interrupted'), record, progress, result };
}

export function readCurves(folder: string): CurvePoint[] {
  // What follows the last line break is still being written, or was cut off.
  const lines = readText(folder, RUN_FILES.curves)?.split('\n').slice(0, -1) ?? [];
  return lines.map((line) => parse<CurvePoint>(line, folder, RUN_FILES.curves));
}

/** Of a finished slot run. The run stands without them, so what keeps them from being read is not an error. */
export function readViews(folder: string): SavedViews {
  try {
    const views = readJson<SavedViews>(folder, RUN_FILES.views);
    if (views === undefined) return { failure: `The run's folder has no ${RUN_FILES.views}.` };
    if (!views || !('failure' in views || views.examples?.length)) throw damaged(folder, RUN_FILES.views);
    return views;
  } catch (error) {
    return { failure: (error as Error).message };
  }
}

export function holdsRun(folder: string): boolean {
  return existsSync(path.join(folder, RUN_FILES.record));
}

/** The first of a record's paths that still leads somewhere. */
export function findPlace(folder: string, paths: readonly string[]): string | undefined {
  return paths.map((place) => path.resolve(folder, place)).find((place) => existsSync(splitKey(place).path));
}

function readJson<T>(folder: string, name: string): T | undefined {
  const text = readText(folder, name);
  return text === undefined ? undefined : parse<T>(text, folder, name);
}

function readText(folder: string, name: string): string | undefined {
  try {
    return readFileSync(path.join(folder, name), 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function parse<T>(text: string, folder: string, name: string): T {
  try {
    return JSON.parse(text) as T;
  } catch {
    throw damaged(folder, name);
  }
}

function damaged(folder: string, name: string): InputError {
  return new InputError(`${path.join(folder, name)} is damaged: it is not what Untangle wrote.`);
}
