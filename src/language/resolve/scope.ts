import type { Binding } from '../binding.js';
import type { Index } from '../syntax/tree.js';
import type { Value } from './values.js';

/** The values of local names, innermost first. A function that is being called has an entry too. */
export interface Scope {
  /** Left out for `end`, the length of the axis that is being indexed. */
  readonly binding?: Binding;
  /** Loop variables stay plain numbers until an expression needs a node, which keeps large loops quick. */
  readonly whole?: number;
  readonly value?: Value;
  /** How often the loops around it repeat it. */
  readonly repeats: number;
  readonly outer?: Scope;
}

export const TOP: Scope = { repeats: 1 };

export function lookUp(scope: Scope, binding: Binding | undefined): Scope | undefined {
  let entry: Scope | undefined = scope;
  while (entry && entry.binding !== binding) entry = entry.outer;
  return entry;
}

/** Most indices are sums and products of loop variables and literals, which need neither nodes nor fractions. */
export function quickWhole(node: Index, scope: Scope): number | undefined {
  if (node.kind === 'name') return node.binding?.kind === 'local' ? lookUp(scope, node.binding)?.whole : undefined;
  if (node.kind === 'number') return /^\d{1,15}$/.test(node.text) ? Number(node.text) : undefined;
  if (node.kind === 'group') return quickWhole(node.operand, scope);
  if (node.kind !== 'chain' || node.rest.length > 4) return undefined;
  let result = quickWhole(node.first, scope);
  for (const { operator, operand } of node.rest) {
    const other = result === undefined ? undefined : quickWhole(operand, scope);
    if (result === undefined || other === undefined) return undefined;
    result =
      operator === '+' ? result + other : operator === '-' ? result - other : operator === '*' ? result * other : NaN;
    if (!Number.isSafeInteger(result)) return undefined;
  }
  return result;
}
