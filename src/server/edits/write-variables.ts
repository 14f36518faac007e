import { writeNames } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import type { Variable } from '../../model/expression-graph.js';

/** A list of latents and actions as source text. */
export function writeVariables(
  { model, values }: Reading,
  variables: readonly Pick<Variable, 'kind' | 'index'>[],
): string {
  const names = variables.map(({ kind, index }) => (kind === 'latent' ? model.latents : model.actions)[index].name);
  const arrays = new Set([...values].flatMap(([{ name }, value]) => (typeof value === 'number' ? [] : name.text)));
  return writeNames(names, (name) => arrays.has(name));
}

export function writeLatents(reading: Reading, latents: readonly number[]): string {
  return writeVariables(
    reading,
    latents.map((index) => ({ kind: 'latent', index })),
  );
}
