import { ZERO } from '../../math/rational.js';
import type { Constraint } from '../../model/model.js';
import { Problem, spanOf } from '../problem.js';
import type { StatementOf } from '../syntax/tree.js';
import { applyOperator } from './arithmetic.js';
import { constantOf } from './constants.js';
import { Reads } from './context.js';
import type { Evaluator } from './evaluator.js';
import { itemsOf } from './values.js';

const STEPS_PER_CONSTRAINT = 60;

/** Arrays are compared entry by entry. A comparison of constants is settled here. */
export function resolveConstraints(evaluator: Evaluator, statement: StatementOf<'where'>): Constraint[] {
  const { context } = evaluator;
  const constraints: Constraint[] = [];
  evaluator.eachTurnOf(statement, (scope) => {
    for (const { left, relation: written, right } of statement.comparisons) {
      const span = spanOf(left, right);
      const relation = written === '<' ? '>' : written === '<=' ? '>=' : written;
      const [a, b] = [evaluator.value(left, scope), evaluator.value(right, scope)];
      for (const node of itemsOf(
        relation === written ? applyOperator(context, '-', a, b, span) : applyOperator(context, '-', b, a, span),
      )) {
        context.spend(STEPS_PER_CONSTRAINT, span);
        if (context.reads(node) & Reads.lag) {
          throw new Problem(
            'bad-lag',
            "'where' restricts the values of one step. lag(...) belongs in 'next' and 'noise'.",
            span,
          );
        }
        if (context.reads(node) !== 0) constraints.push({ node, relation, span });
        else if (!holds(relation, constantOf(context, node, span).compare(ZERO))) {
          throw new Problem(
            'empty-domain',
            `${context.source(span)} is never true, so no point is allowed. Correct or remove it.`,
            span,
          );
        }
      }
    }
  });
  return constraints;
}

function holds(relation: Constraint['relation'], sign: number): boolean {
  return { '>': sign > 0, '>=': sign >= 0, '==': sign === 0, '!=': sign !== 0 }[relation];
}
