import type { Edit } from '../../language/edits.js';
import { writeName, writeNames } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind } from '../../language/syntax/tree.js';
import { getBit, type BitMatrix } from '../../math/bit-matrix.js';
import type { ModelFiles } from '../../model/model-files.js';
import { Draft } from './draft.js';
import { extendMechanisms } from './extend-mechanisms.js';
import { widenActionGraph } from './widen-graph.js';

export interface Changes {
  /** The latents that each new action acts on. */
  readonly actions: readonly (readonly number[])[];
  /** Whether one-hot regimes without a control get one. */
  readonly controls: boolean;
  /** Existing actions whose effects come to depend on the new ones. */
  readonly modulated: readonly number[];
}

export interface WrittenDesign {
  /** Of the new actions. */
  readonly names: readonly string[];
  readonly lines: readonly string[];
  readonly edits: readonly Edit[];
}

/** An action that needs more is declared as a continuous dose, which is also much quicker to check. */
const MOST_LISTED_LEVELS = 8;

/** An action with m targets needs m + 1 levels, or its m effects cannot be independent. */
export const levelsFor = (targets: readonly unknown[]): number => targets.length + 1;

/** With every new action at 0, the edited model behaves as the original does. */
export function writeDesign(
  reading: Reading,
  files: ModelFiles,
  actionGraph: BitMatrix,
  changes: Changes,
): WrittenDesign {
  const { model, source } = reading;
  const draft = new Draft(reading, files);
  const names = changes.actions.map(() => draft.freshName('probe', { numbered: true }));
  const arrays = new Set(source.names.globals.filter(({ kind }) => kind === 'latent').map(({ name }) => name.text));
  const effects = new Map<number, string[]>();
  changes.actions.forEach((targets, position) => {
    const name = names[position];
    const { domain, effectOn } = dosing(name, levelsFor(targets));
    const children = targets.map((latent) => model.latents[latent].name);
    draft.lines.push(`action ${name} in ${domain}`, `${name} -> ${writeNames(children, (array) => arrays.has(array))}`);
    targets.forEach((latent, k) => effects.set(latent, [...(effects.get(latent) ?? []), effectOn(k + 1)]));
  });

  const terms = [...effects].map(([latent, parts]) => {
    const parents = changes.modulated.filter((action) => getBit(actionGraph, latent, action));
    const gain = ['1', ...parents.map((action) => writeName(model.actions[action].name))].join(' + ');
    return [latent, parts.map((part) => (parents.length > 0 ? `(${gain}) * ${part}` : part)).join(' + ')] as const;
  });
  extendMechanisms(draft, new Map(terms));
  widenActionGraph(draft, changes.actions);
  for (const { domain } of changes.controls ? ofKind(source.statements, 'action') : []) {
    if (domain?.kind === 'onehot' && !domain.control) draft.append(domain, ' or none');
  }
  return { names, lines: draft.lines.flatMap((line) => line.split('\n')), edits: draft.edits };
}

/** Effects that are orthogonal over the domain, so that their independence is plain however many there are. */
function dosing(name: string, levels: number): { domain: string; effectOn: (target: number) => string } {
  const times = (k: number) => (k === 1 ? '' : `${k} * `);
  if (levels === 2) return { domain: '{0, 1}', effectOn: () => name };
  return levels <= MOST_LISTED_LEVELS
    ? { domain: `{0..${levels - 1}}`, effectOn: (k) => `sin(${times(k)}pi * ${name} / ${levels})` }
    : { domain: `(-pi, pi) # at least ${levels} levels`, effectOn: (k) => `sin(${times(k)}${name})` };
}
