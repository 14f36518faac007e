import { toNumber } from '../../math/rational.js';
import type { Action, Expression } from '../../model/model.js';
import { Problem, quote, replaceWith, spanOf } from '../problem.js';
import type { StatementOf } from '../syntax/tree.js';
import { constantOf } from './constants.js';
import { fit } from './definitions.js';
import type { Evaluator } from './evaluator.js';
import { TOP } from './scope.js';
import { latentsOf } from './targets.js';

/** Reads `next`, or the `noise` of latents, into `given`: all of the statement, or none of it. */
export function resolveMechanism(
  evaluator: Evaluator,
  statement: StatementOf<'next' | 'noise'>,
  latents: readonly Action[],
  given: Map<number, Expression>,
): void {
  const { context } = evaluator;
  const { kind, targets } = statement;
  const [left, span] = [spanOf(targets[0], targets.at(-1)), spanOf(statement.value)];
  if (kind === 'noise' && targets[0].name.binding?.kind === 'observe') {
    throw new Problem(
      'wrong-kind',
      "All observed values share one noise level. Write 'noise observe = ...'.",
      left,
      replaceWith(left, 'observe'),
    );
  }
  const found = new Map<number, Expression>();
  evaluator.eachTurnOf(statement, (scope) => {
    const children = targets.flatMap((target) => latentsOf(evaluator, target, scope, `'${kind}' describes a latent`));
    const part = fit(evaluator.value(statement.value, scope), children.length, span);
    context.dotProducts.warnIfSpread(
      children.map((_, position) => part(position)),
      statement,
    );
    children.forEach((child, position) => {
      if (given.has(child) || found.has(child)) {
        throw new Problem(
          'duplicate-definition',
          `${quote(latents[child].name)} has its '${kind}' twice. Keep one.`,
          left,
        );
      }
      const node = part(position);
      if (kind === 'noise' && context.reads(node) === 0) standardDeviation(evaluator, node, span);
      found.set(child, { node, span });
    });
  });
  for (const [child, expression] of found) given.set(child, expression);
}

export function resolveObservationNoise(evaluator: Evaluator, { value, loops }: StatementOf<'next' | 'noise'>): number {
  if (loops.length > 0)
    throw new Problem('bad-noise', "All observed values share one noise level. Remove the 'for'.", loops[0]);
  return standardDeviation(evaluator, evaluator.scalar(value, TOP), value);
}

function standardDeviation({ context }: Evaluator, node: number, at: Expression['span']): number {
  const value = toNumber(constantOf(context, node, at));
  if (value >= 0 && value < Infinity) return value;
  throw new Problem('bad-noise', `A standard deviation is finite and not negative, but this one is ${value}.`, at);
}
