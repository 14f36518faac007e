import type { Variable } from '../../model/expression-graph.js';
import { describeKind } from '../binding.js';
import { Problem } from '../problem.js';
import type { Target } from '../syntax/tree.js';
import type { Evaluator } from './evaluator.js';
import type { Scope } from './scope.js';
import { itemsOf } from './values.js';

/** The latents and actions that a name in a list stands for. `rule` starts the message for anything else. */
export function variablesOf(evaluator: Evaluator, target: Target, scope: Scope, rule: string): Variable[] {
  const { context } = evaluator;
  const binding = target.binding ?? target.name.binding!;
  const { kind } = binding;
  if (!['latent', 'action', 'factor', 'let', 'broken'].includes(kind)) throw wrongKind(evaluator, target, rule);
  const value = target.binding
    ? evaluator.global(binding, target)
    : evaluator.element(target.name, target.indices, scope, target);
  const items = itemsOf(value);
  context.spend(items.length, target);
  return items.map((item) => {
    // A `let` serves only where it is another name for latents or actions.
    const variable = context.graph.variableAt(item);
    if (variable?.lag !== 1) throw wrongKind(evaluator, target, rule);
    return variable;
  });
}

export function latentsOf(evaluator: Evaluator, target: Target, scope: Scope, rule: string): number[] {
  return variablesOf(evaluator, target, scope, rule).map(({ kind, index }) => {
    if (kind === 'action') throw wrongKind(evaluator, target, rule);
    return index;
  });
}

function wrongKind({ context }: Evaluator, target: Target, rule: string): Problem {
  const kind = describeKind(target.binding ?? target.name.binding!);
  return new Problem('wrong-kind', `${rule}, but ${context.source(target)} is ${kind}.`, target);
}
