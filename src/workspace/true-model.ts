// What scoring needs to know of a model.
import { checkModel } from '../analysis/check.js';
import { readModel } from '../language/read-model.js';
import { countOnes } from '../math/bit-matrix.js';
import { InputError } from '../model/input-error.js';
import type { Model } from '../model/model.js';
import { columnCount, type Latents } from '../scores/samples.js';
import type { ScoreOptions } from '../scores/score-representation.js';
import { diskFiles } from './disk-files.js';
import { readModelSource, type SourceOptions } from './model-source.js';

export interface TrueModel {
  readonly file: string;
  readonly latents: readonly string[];
  readonly actions: readonly string[];
  readonly resolved: Model;
  readonly graphs: ScoreOptions['graphs'];
  readonly notes: readonly string[];
}

/** The files that the model loads are looked for beside `liesAt`. */
export async function readTrueModel(file: string, options: SourceOptions, liesAt = file): Promise<TrueModel> {
  const source = await readModelSource(file, options);
  const { model, findings } = readModel(source.text, diskFiles(liesAt));
  // The mask does not depend on the generator, whose analysis is slow, or on what the model claims.
  const dynamics = { ...model, generator: undefined, claims: [] };
  const { diagnostics, sparsity } = checkModel(source.text, { model: dynamics, findings }, { file });
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new InputError(`${file}, line ${error.line}, column ${error.column}: ${error.message}`);

  const notes = [...source.notes];
  if (sparsity && countOnes(sparsity.guarantee.mask) > countOnes(sparsity.mask)) {
    notes.push(`R_con uses the graph's mask, but the model guarantees less. ${sparsity.guarantee.reason}`);
  }
  return {
    file,
    latents: model.latents.map(({ name }) => name),
    actions: model.actions.map(({ name }) => name),
    resolved: model,
    graphs: sparsity ?? undefined,
    notes,
  };
}

/** The truth under the model's names. A header that has those names decides the order of the columns. */
export function inModelOrder(truth: Latents, { file, latents }: TrueModel): { truth: Latents; notes: string[] } {
  const width = columnCount(truth);
  const name = truth.name ?? 'the truth';
  if (width !== latents.length)
    throw new InputError(`${file} has ${latents.length} latents, but ${name} has ${width} columns.`);
  const order = positionsByName(latents, truth.columnNames ?? []);
  const named = { ...truth, columnNames: latents };
  if (order.every((from, to) => from === undefined || from === to)) return { truth: named, notes: [] };
  if (order.includes(undefined)) {
    const [misplaced, absent] = [
      order.findIndex((from, to) => from !== undefined && from !== to),
      order.indexOf(undefined),
    ];
    // A header that counts from 0, as in z0, z1, …, only seems shifted against z[1], z[2], ….
    if (order.every((from, to) => from === undefined || from === to + 1) && /\D0\W?$/.test(truth.columnNames![0]))
      return { truth: named, notes: [] };
    throw new InputError(
      `${name} has '${latents[misplaced]}' in another place than ${file} does, and no column '${latents[absent]}'. Name all its columns after the model's latents, or put them in the model's order.`,
    );
  }
  const data = truth.data.map((_, at) => truth.data[at - (at % width) + order[at % width]!]);
  return {
    truth: { ...named, data },
    notes: [`The columns of ${name} were put in the model's order, by their names.`],
  };
}

/** Where each wanted name is among `names`. Failing an exact match, `z[1]`, `Z1` and `z_1` are the same. */
export function positionsByName(wanted: readonly string[], names: readonly string[]): (number | undefined)[] {
  const loosely = (name: string) =>
    name
      .normalize()
      .toLowerCase()
      .replace(/[\s_.[\]]/g, '');
  const keyOf = new Set(wanted.map(loosely)).size === wanted.length ? loosely : (name: string) => name.normalize();
  const positions = new Map(names.map((name, at) => [keyOf(name), at]));
  return wanted.map((name) => positions.get(keyOf(name)));
}
