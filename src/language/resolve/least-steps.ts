// How many steps unrolling takes at the least, known from the text. It lets a model far past the limit be refused at once.
import type { Expression, Loop } from '../syntax/tree.js';
import type { Evaluator } from './evaluator.js';
import { TOP } from './scope.js';

/** `perTurn` is asked only if the loops have turns. Loops whose bounds vary may have none, so they count as none. */
export function leastStepsOfLoops(evaluator: Evaluator, loops: readonly Loop[], perTurn: () => number): number {
  let turns = 1;
  for (const { from, to } of loops) {
    if (turns === 0 || !isFixed(from) || !isFixed(to)) return 0;
    turns *= Math.max(0, evaluator.whole(to, TOP) - evaluator.whole(from, TOP) + 1);
  }
  return turns === 0 ? 0 : turns * (Math.min(loops.length, 1) + perTurn());
}

export function leastSteps(evaluator: Evaluator, node: Expression): number {
  const total = (parts: readonly Expression[]) => parts.reduce((steps, part) => steps + leastSteps(evaluator, part), 0);
  if (node.kind === 'chain') return 1 + total([node.first, ...node.rest.map(({ operand }) => operand)]);
  if (node.kind === 'matrix') return 1 + total(node.rows.flat());
  if ('operand' in node) return 1 + total([node.operand]);
  if (node.kind !== 'call') return 1;
  // The second argument of `lag` is a whole number, which takes no step.
  const [term] = node.operands;
  if (node.loops.length === 0) return 1 + total(node.callee.text === 'lag' ? node.operands.slice(0, 1) : node.operands);
  if (node.operands.length !== 1) return 1;
  // Within a sum, a product ends at its first zero.
  const certain =
    term.kind === 'chain'
      ? [term.first, ...term.rest.flatMap(({ operator, operand }) => (operator === '*' ? [] : operand))]
      : [term];
  return 1 + leastStepsOfLoops(evaluator, node.loops, () => total(certain));
}

function isFixed(node: Expression): boolean {
  if (node.kind === 'chain') return isFixed(node.first) && node.rest.every(({ operand }) => isFixed(operand));
  if ('operand' in node) return isFixed(node.operand);
  return node.kind === 'number' || (node.kind === 'name' && node.binding?.kind === 'param');
}
