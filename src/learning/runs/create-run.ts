// Everything that comes before training: gets the data, refuses what cannot work, and lays out the folder.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { modelGraph } from '../../analysis/sparsity/edges.js';
import { counted, listed } from '../../analysis/wording.js';
import type { GraphOptions } from '../../formats/graphs/graph-options.js';
import { bitsToRows } from '../../math/bit-matrix.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import { readData, writeData, type DataArrays, type NamedArray } from '../data/data-files.js';
import { dataSetOf, type DataSet } from '../data/data-set.js';
import { loadModel } from '../load-model.js';
import { dynamicsOf } from '../simulation/dynamics.js';
import { simulate } from '../simulation/simulate.js';
import { writeWhole } from '../write-whole.js';
import { declaredActions, observedActions } from './action-groups.js';
import { holdsRun } from './read-run.js';
import { RUN_FILES, RUN_FORMAT, RUN_VERSION, type RunRecord } from './run-files.js';
import { RunLock } from './run-lock.js';
import { checkOptions, settingsOf, type SettingOptions } from './settings.js';

export interface RunRequest extends SettingOptions, GraphOptions {
  readonly file?: string;
  readonly data?: string;
  /** For data that is simulated. */
  readonly samples?: number;
  readonly steps?: number;
}

/** A run that this process may train. Whoever gets one releases its lock. */
export interface OpenRun {
  readonly folder: string;
  readonly record: RunRecord;
  readonly data: DataSet;
  readonly lock: RunLock;
}

const USUAL_SAMPLES = 200_000;
/** Long or wide sequences get fewer samples by default. */
const USUAL_NUMBERS = 30_000_000;
/** While this file is there, the others are those of a start that did not get as far as run.json. */
const STARTING = 'starting';

export async function createRun(folder: string, request: RunRequest, note: (text: string) => void): Promise<OpenRun> {
  requireUnused(folder);
  const source = request.file === undefined ? undefined : await loadModel(request.file, request);
  const model = source?.model;
  source?.notes.forEach(note);
  checkOptions({ latents: model?.latents.length, ...request });
  const arrays = request.data === undefined ? simulated(model!, request, note) : await stored(request.data, note);
  const data = dataSetOf(arrays, {
    z: model?.latents.map(({ name }) => name),
    a: model?.actions.map(({ name }) => name),
  });
  if (model) requireAgreement(model, data);
  const { samples, steps, observed, actions } = data.observations;
  const fromModel = model && { latents: model.latents.length, lags: Math.max(1, dynamicsOf(model).lags) };
  const dataPath = path.resolve(request.data ?? path.join(folder, RUN_FILES.data));
  const record: RunRecord = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    untangle: manifest.version,
    created: new Date().toISOString(),
    method: 'sparsity',
    estimator: request.estimator,
    settings: settingsOf({ ...fromModel, ...request }, data.observations),
    data: {
      paths: [path.relative(folder, dataPath).replaceAll(path.sep, '/'), dataPath],
      simulated: request.data === undefined,
      ...{ samples, steps, observed, actions, fingerprints: data.fingerprints },
    },
    actions: model ? declaredActions(model) : observedActions(data.observations, data.actionNames),
    model: model && { file: path.basename(request.file!), ...truthOf(model) },
  };

  mkdirSync(folder, { recursive: true });
  const lock = new RunLock(folder);
  try {
    requireUnused(folder);
    writeFileSync(path.join(folder, STARTING), '');
    if (source) writeWhole(path.join(folder, RUN_FILES.model), source.text);
    if (record.data.simulated) writeData(dataPath, arrays);
    writeWhole(path.join(folder, RUN_FILES.record), `${JSON.stringify(record, null, 2)}\n`);
    rmSync(path.join(folder, STARTING));
  } catch (error) {
    lock.release();
    throw error;
  }
  return { folder, record, data, lock };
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
  if (holdsRun(folder)) {
    throw new InputError(`${folder} already holds a run. Choose another --out, or continue it with --resume.`, 'usage');
  }
  if (existsSync(path.join(folder, STARTING))) return;
  const present = Object.values(RUN_FILES).filter((name) => existsSync(path.join(folder, name)));
  if (present.length === 0) return;
  throw new InputError(`A run would overwrite ${listed(present)} in ${folder}. Choose another --out.`, 'usage');
}

function simulated(model: Model, request: RunRequest, note: (text: string) => void): DataArrays<NamedArray> {
  if (!dynamicsOf(model).program) {
    throw new InputError(`${request.file} has neither edges nor \`next\`, so there is no mechanism to learn.`);
  }
  const options = { seed: request.seed ?? 0, steps: request.steps };
  const { x, z } = simulate(model, { ...options, samples: 1 }).arrays;
  const samples =
    request.samples ?? Math.min(USUAL_SAMPLES, Math.ceil(USUAL_NUMBERS / (x.data.length + z.data.length)));
  const { arrays, notes } = simulate(model, { ...options, samples });
  notes.forEach(note);
  return {
    x: { ...arrays.x, name: 'The simulated x' },
    z: { ...arrays.z, name: 'The simulated z' },
    a: arrays.a && { ...arrays.a, name: 'The simulated a' },
  };
}

async function stored(source: string, note: (text: string) => void): Promise<DataArrays<NamedArray>> {
  const { arrays, unused } = await readData(source);
  if (unused.length > 0) note(`Not used: ${listed(unused)}. Only arrays named x, a and z are read.`);
  return arrays;
}

function requireAgreement({ latents, actions }: Model, { observations, truth }: DataSet): void {
  const disagree = (noun: string, declared: number, found: number) =>
    new InputError(`The model has ${counted(declared, noun)}, but the data has ${found}.`);
  if (observations.actions !== actions.length) throw disagree('action', actions.length, observations.actions);
  if (truth && truth.shape[1] !== latents.length) throw disagree('latent', latents.length, truth.shape[1]);
}

function truthOf(model: Model) {
  const { time, action } = modelGraph(model);
  return { latents: model.latents.map(({ name }) => name), time: bitsToRows(time), action: bitsToRows(action) };
}
