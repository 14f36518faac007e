import { locate } from '../analysis/locate.js';
import { edgeConflicts, modelGraph } from '../analysis/sparsity/edges.js';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import { readModel } from '../language/read-model.js';
import { InputError } from '../model/input-error.js';
import type { Model } from '../model/model.js';
import { diskFiles } from '../workspace/disk-files.js';
import { readModelSource, type ModelSource } from '../workspace/model-source.js';

const MOST_ERRORS = 5;

/** A model or graph file that has no errors. Its `expect` claims do not matter here. */
export async function loadModel(file: string, options: GraphOptions): Promise<ModelSource & { model: Model }> {
  const source = await readModelSource(file, options);
  const { model, findings } = readModel(source.text, diskFiles(file));
  const unreadable = findings.filter(({ severity }) => severity === 'error');
  const errors = (unreadable.length > 0 ? unreadable : edgeConflicts(model, modelGraph(model))).slice(0, MOST_ERRORS);
  if (errors.length === 0) return { ...source, model };
  const lines = locate(source.text, errors).map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`);
  throw new InputError(lines.join('\n'));
}
