import { locate } from '../analysis/locate.js';
import { edgeConflicts, modelGraph } from '../analysis/sparsity/edges.js';
import { readModel } from '../language/read-model.js';
import { InputError } from '../model/input-error.js';
import type { Model } from '../model/model.js';
import { diskFiles, type DiskOptions } from '../workspace/disk-files.js';
import { readModelSource, type ModelSource, type SourceOptions } from '../workspace/model-source.js';

export type LoadOptions = SourceOptions & DiskOptions;

const MOST_ERRORS = 5;

/** A model or graph file that has no errors. Its `expect` claims do not matter here. */
export async function loadModel(file: string, options: LoadOptions): Promise<ModelSource & { model: Model }> {
  const source = await readModelSource(file, options);
  return { ...source, model: modelOfText(source.text, file, options) };
}

/** As if the text were in `file`. */
export function modelOfText(text: string, file: string, options?: DiskOptions): Model {
  const { model, findings } = readModel(text, diskFiles(file, options));
  const unreadable = findings.filter(({ severity }) => severity === 'error');
  const errors = (unreadable.length > 0 ? unreadable : edgeConflicts(model, modelGraph(model))).slice(0, MOST_ERRORS);
  if (errors.length === 0) return model;
  const lines = locate(text, errors).map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`);
  throw new InputError(lines.join('\n'));
}
