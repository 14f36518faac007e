import type { Binding } from '../bind-names.js';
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
