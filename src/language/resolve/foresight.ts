// The operations that loops and functions spell out, counted from the text, so that too many are refused before any is built.
import type { Binding } from '../binding.js';
import { LIMITS } from '../limits.js';
import { count, Problem, quote } from '../problem.js';
import type { Span } from '../../model/model.js';
import type { Call, Expression, Loop, Statement } from '../syntax/tree.js';
import type { Evaluator } from './evaluator.js';
import { TOP } from './scope.js';

/** `advice` says what to make smaller. */
export function checkOperations(operations: number, at: Span, advice: string): void {
  if (operations <= LIMITS.operations) return;
  const message = `This spells out ${count(operations, 'operation')}, and the limit is ${count(LIMITS.operations, 'operation')}. ${advice}`;
  throw new Problem('too-large', message, at);
}

/** Every count is a lower bound: an operation on an array is one, and loops whose bounds vary have no turns. */
export class Foresight {
  private readonly ofFunctions = new Map<Binding, number>();

  constructor(private readonly evaluator: Evaluator) {}

  /** A call counts once here, since the turns of a scene repeat most of their calls. */
  checkStatement(statement: Statement): void {
    if (!('value' in statement)) return;
    const operations = this.ofLoops(statement.loops, () => this.of(statement.value, () => 1));
    checkOperations(operations, statement, 'Use smaller loops.');
  }

  /** Functions that each call the one before twice double the work with every line. */
  checkCall(call: Call): void {
    if (this.expanded(call) <= LIMITS.expansion) return;
    const message = `One call of ${quote(call.callee.text)} expands to more than ${count(LIMITS.expansion, 'operation')}, with the functions that it calls. Name repeated values with 'let'.`;
    throw new Problem('too-large', message, call.callee);
  }

  private expanded({ callee: { binding } }: Call): number {
    const definition = binding?.statements[0];
    if (!binding || definition?.kind !== 'let' || this.evaluator.context.names.faulty.has(definition)) return 1;
    if (!this.ofFunctions.has(binding)) {
      // A function that calls itself meets this entry, and gets its own error when it is called.
      this.ofFunctions.set(binding, 1);
      this.ofFunctions.set(binding, 1 + this.of(definition.value, (call) => this.expanded(call)));
    }
    return this.ofFunctions.get(binding)!;
  }

  private of(node: Expression, ofCall: (call: Call) => number): number {
    const total = (parts: readonly Expression[]) => parts.reduce((sum, part) => sum + this.of(part, ofCall), 0);
    const chained = (first: Expression, rest: readonly { operand: Expression }[]) =>
      rest.length + total([first, ...rest.map(({ operand }) => operand)]);
    if (node.kind === 'chain') return chained(node.first, node.rest);
    if (node.kind === 'matrix') return total(node.rows.flat());
    if ('operand' in node) return total([node.operand]);
    if (node.kind !== 'call') return 0;
    if (node.loops.length === 0) return ofCall(node) + total(node.operands);
    const [term] = node.operands;
    // Within a sum, a product ends at its first zero.
    return this.ofLoops(node.loops, () =>
      term?.kind === 'chain'
        ? chained(
            term.first,
            term.rest.filter(({ operator }) => operator !== '*'),
          )
        : total(node.operands),
    );
  }

  /** `perTurn` is asked only if the loops have turns. */
  private ofLoops(loops: readonly Loop[], perTurn: () => number): number {
    let turns = 1;
    for (const { from, to } of loops) {
      if (turns === 0 || !isFixed(from) || !isFixed(to)) return 0;
      turns *= Math.max(0, this.evaluator.whole(to, TOP) - this.evaluator.whole(from, TOP) + 1);
    }
    // Loops past their own limit get that message.
    return turns === 0 || turns > LIMITS.turns ? 0 : turns * perTurn();
  }
}

function isFixed(node: Expression): boolean {
  if (node.kind === 'chain') return isFixed(node.first) && node.rest.every(({ operand }) => isFixed(operand));
  if ('operand' in node) return isFixed(node.operand);
  return node.kind === 'number' || (node.kind === 'name' && node.binding?.kind === 'param');
}
