import type { Name, Statement } from './syntax/tree.js';

/** A declared name. */
export interface Binding {
  /** `local` is a loop variable or a function's parameter; `broken` comes from a statement that could not be parsed. */
  readonly kind: 'latent' | 'action' | 'param' | 'let' | 'function' | 'factor' | 'observe' | 'local' | 'broken';
  /** Where it is first declared. */
  readonly name: Name;
  /** Several where it is defined element by element. */
  readonly statements: Statement[];
  /** Its declarations too. */
  readonly uses: Name[];
  /** Whether a statement that may define part of it could not be parsed. */
  incomplete?: boolean;
}

const KIND_NAMES: Record<Binding['kind'], string> = {
  latent: 'a latent',
  action: 'an action',
  param: 'a constant',
  let: "a 'let' value",
  function: 'a function',
  factor: 'a factor',
  observe: 'an observed value',
  local: 'a local variable',
  broken: 'a name',
};

export const describeKind = (binding: Binding) => KIND_NAMES[binding.kind];
