// All of a new run that needs no folder: gets the model and the data, and refuses what cannot work.
import path from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { modelGraph } from '../../analysis/sparsity/edges.js';
import { bitsToRows } from '../../math/bit-matrix.js';
import type { Model } from '../../model/model.js';
import { loadModel } from '../load-model.js';
import { usage, type RunRequest } from './request.js';
import { RUN_FILES, RUN_FORMAT, RUN_VERSION, type RunRecord } from './run-files.js';
import { chooseTask } from './tasks/choose-task.js';
import { dataSeedOf } from './tasks/get-data.js';
import type { Prepared } from './tasks/task.js';

export interface PreparedRun extends Pick<Prepared, 'data' | 'simulated'> {
  readonly record: RunRecord;
  /** The text has the values of `--set`. */
  readonly source?: { readonly text: string; readonly model: Model };
}

/** Writes nothing. The record's paths are relative to `folder`. */
export async function prepareRun(
  folder: string,
  request: RunRequest,
  note: (text: string) => void,
): Promise<PreparedRun> {
  const { file, estimator, set } = request;
  if (file === undefined && request.data === undefined) throw usage('Name a model file to simulate, or give --data.');
  if (file === undefined && set) throw usage("--set changes a model's params. Name the model file.");
  const source = file === undefined ? undefined : await loadModel(file, request);
  source?.notes.forEach(note);
  const prepared = await chooseTask(request, source?.model).prepare(request, source?.model, note);
  const { method, settings, data, described, simulated, actions, trueSlots } = prepared;
  const pathsTo = (place: string) => [path.relative(folder, place).replaceAll(path.sep, '/'), path.resolve(place)];
  const record: RunRecord = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    untangle: manifest.version,
    created: new Date().toISOString(),
    ...{ method, estimator, settings },
    data: {
      paths: pathsTo(request.data ?? path.join(folder, RUN_FILES.data)),
      simulated: simulated !== undefined,
      seed: simulated && dataSeedOf(request),
      ...described,
      fingerprints: data.fingerprints,
    },
    actions,
    model: source && { file: path.basename(file!), paths: pathsTo(file!), set, ...truthOf(source.model) },
    trueSlots,
  };
  return { record, data, simulated, source };
}

function truthOf(model: Model) {
  const { time, action } = modelGraph(model);
  return { latents: model.latents.map(({ name }) => name), time: bitsToRows(time), action: bitsToRows(action) };
}
