import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MEBIBYTE, textOf } from '../formats/byte-source.js';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import { setParams, type ParamValues } from '../language/set-params.js';
import { InputError } from '../model/input-error.js';
import { isGraphFile } from './model-paths.js';
import { splitKey, withFile } from './open-file.js';

export interface ModelSource {
  readonly text: string;
  /** How a graph file was read, in sentences for the user. A model file has none. */
  readonly notes: readonly string[];
}

export interface SourceOptions extends GraphOptions {
  /** Other values for the model's params. */
  readonly set?: ParamValues;
}

export const MAX_MODEL_BYTES = 64 * MEBIBYTE;

/** A model file's text, or the model that is equivalent to a graph file. */
export async function readModelSource(path: string, options: SourceOptions = {}): Promise<ModelSource> {
  if (/\.ya?ml$/i.test(path)) throw new InputError(`${path} is no model. A sweep is run by 'untangle sweep'.`, 'usage');
  const { text, notes } =
    isGraphFile(path) && !isModelOfRun(path)
      ? await readGraphFile(path, options)
      : { text: withFile(path, path, (source) => textOf(source, MAX_MODEL_BYTES)), notes: [] };
  return { text: setParams(text, options.set ?? {}), notes };
}

/** A run keeps its model under a name that is otherwise a graph file's. */
function isModelOfRun(path: string): boolean {
  return basename(path) === 'model.txt' && existsSync(join(dirname(path), 'run.json'));
}

/** The model that is equivalent to a graph file, whatever its name ends in. */
export async function readGraphFile(spec: string, options: GraphOptions = {}): Promise<ModelSource> {
  const { path, key } = splitKey(spec);
  if (/\.ident$/i.test(path)) throw new InputError(`${path} is a model already, not a graph file.`, 'usage');
  const { importGraph } = await import('../formats/graphs/import-graph.js');
  return withFile(path, path, (source) => importGraph(source, key, options));
}
