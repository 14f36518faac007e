import type { Action, Factor } from '../../model/model.js';
import { error, quote, spanOf } from '../problem.js';
import type { Evaluator } from './evaluator.js';
import { itemsOf } from './values.js';

export function resolveFactors({ context, definitions }: Evaluator, latents: readonly Action[]): Factor[] {
  const owners = new Map<number, Factor>();
  const declared = new Map<string, Factor>();
  for (const binding of context.names.globals.filter(({ kind }) => kind === 'factor')) {
    for (const { element, value } of definitions.all(binding)) {
      const { target } = element.statement;
      const members = [...new Set(itemsOf(value).map((item) => context.graph.variableAt(item)!.index))];
      const factor = { name: element.name(), latents: members.sort((a, b) => a - b), span: spanOf(target.name) };
      const shared = members.find((latent) => owners.has(latent));
      if (members.length === 0) {
        context.report(error('bad-index', `${quote(factor.name)} has no latents, because its range is empty.`, target));
      } else if (shared !== undefined) {
        const message = `${quote(latents[shared].name)} is in both ${quote(owners.get(shared)!.name)} and ${quote(factor.name)}. A latent belongs to one factor.`;
        context.report(error('duplicate-definition', message, target));
      } else {
        for (const latent of members) owners.set(latent, factor);
        declared.set(factor.name, factor);
      }
    }
  }
  const factors = latents.map(({ name, span }, latent) => {
    const namesake = owners.has(latent) ? undefined : declared.get(name);
    if (namesake) {
      const message = `The latent ${quote(name)} is already a factor of its own. Rename this factor, or add that latent to it.`;
      context.report(error('duplicate-name', message, namesake.span));
    }
    return owners.get(latent) ?? { name, latents: [latent], span };
  });
  return [...new Set(factors)];
}
