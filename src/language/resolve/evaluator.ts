import { isInteger, parseDecimal, type Rational } from '../../math/rational.js';
import { ExpressionError, type NodeId } from '../../model/expression-graph.js';
import type { Span } from '../../model/model.js';
import { describeKind, type Binding } from '../binding.js';
import { LIMITS } from '../limits.js';
import { ALREADY_REPORTED, count, Problem, quote } from '../problem.js';
import type { Chain, Expression, Index, Loop, Name, Statement } from '../syntax/tree.js';
import { applyOperator, mapItems } from './arithmetic.js';
import { constantOf } from './constants.js';
import { located, type Context } from './context.js';
import { Definitions } from './definitions.js';
import { Foresight } from './foresight.js';
import { call } from './functions.js';
import { select } from './indexing.js';
import { lookUp, quickWhole, TOP, type Scope } from './scope.js';
import { describeShape, stack, transpose, type Value } from './values.js';

/** Turns expressions into nodes of the graph, unrolling loops and arrays. */
export class Evaluator {
  readonly definitions: Definitions;
  readonly foresight = new Foresight(this);
  /** The latents and actions, once all are declared. One whose declaration failed is missing. */
  variables?: ReadonlyMap<Binding, Value>;
  /** Loaded files, and results of the model's own functions on numbers, which a scene asks for again and again. */
  readonly calls = new Map<string, Value>();
  private readonly literals = new Map<string, NodeId>();
  private readonly wholeNumbers = new Map<number, NodeId>();

  constructor(readonly context: Context) {
    this.definitions = new Definitions(this);
  }

  value(node: Expression, scope: Scope): Value {
    const { context } = this;
    context.spend(1, node);
    try {
      switch (node.kind) {
        case 'number':
          return this.literals.get(node.text) ?? this.literal(node.text, node);
        case 'name':
          return this.named(node, scope);
        case 'chain':
          return this.chain(node, scope);
        case 'group':
          return this.value(node.operand, scope);
        case 'negate':
          return mapItems(context, this.value(node.operand, scope), node, (item) => context.graph.negate(item));
        case 'transpose':
          return transpose(this.value(node.operand, scope), node);
        case 'indexed':
          return node.binding ? this.global(node.binding, node) : this.element(node.base, node.indices, scope, node);
        case 'call':
          return call(this, node, scope);
        case 'matrix': {
          const rows = node.rows.map((row) =>
            stack(
              [row.length],
              row.map((entry) => this.value(entry, scope)),
              node,
            ),
          );
          const uneven = node.rows.find((row) => row.length !== node.rows[0].length);
          if (!uneven) return node.semicolons ? stack([rows.length], rows, node) : rows[0];
          const message = `This row has ${count(uneven.length, 'entry', 'entries')}, but the first has ${node.rows[0].length}.`;
          throw new Problem('shape-mismatch', message, { start: uneven[0].start, end: uneven.at(-1)!.end });
        }
        case 'string':
          throw new Problem(
            'wrong-kind',
            'A path belongs in load("...") or onnx("..."). A name with spaces takes backticks.',
            node,
          );
      }
    } catch (thrown) {
      throw thrown instanceof ExpressionError ? located(thrown, node) : thrown;
    }
  }

  /** With `untilZero`, a product of numbers ends at its first zero. */
  chain({ first, rest }: Chain, scope: Scope, untilZero = false): Value {
    let result = this.value(first, scope);
    let left = first;
    for (const { operator, at, operand } of rest) {
      if (untilZero && result === this.context.graph.zero && operator === '*') continue;
      const right = this.value(operand, scope);
      result = applyOperator(this.context, operator, result, right, at);
      if (typeof result === 'number' && typeof right !== 'number')
        this.context.dotProducts.note(result, left, right, at);
      left = operand;
    }
    return result;
  }

  element(base: Expression, indices: readonly Index[], scope: Scope, at: Span): Value {
    if (indices.length > 0 && base.kind === 'name' && base.binding && this.definitions.hasElements(base.binding)) {
      return this.definitions.elements(base.binding, indices, scope, at);
    }
    return select(this, this.value(base, scope), indices, scope, base);
  }

  scalar(node: Expression, scope: Scope): NodeId {
    const value = this.value(node, scope);
    if (typeof value === 'number') return value;
    if (value.items.length === 1) return value.items[0];
    const message = `${this.context.source(node)} is ${describeShape(value.shape)}, but one number is needed here.`;
    throw new Problem('shape-mismatch', message, node);
  }

  constant(node: Expression, scope: Scope): Rational {
    return constantOf(this.context, this.scalar(node, scope), node);
  }

  whole(node: Expression, scope: Scope): number {
    return quickWhole(node, scope) ?? this.wholeOf(this.scalar(node, scope), node);
  }

  wholeOf(item: NodeId, at: Span): number {
    const value = constantOf(this.context, item, at);
    if (!isInteger(value)) {
      throw new Problem(
        'not-whole',
        `${this.context.source(at)} is ${Number(value)}, but a whole number is needed here.`,
        at,
      );
    }
    if (value.n <= Number.MAX_SAFE_INTEGER) return Number(value.s * value.n);
    throw new Problem('too-large', `${this.context.source(at)} is too large for a size, an index or a bound.`, at);
  }

  /** Runs a statement once for each turn of its loops. */
  eachTurnOf(statement: Statement, visit: (scope: Scope) => void): void {
    this.foresight.checkStatement(statement);
    let turns = 0;
    this.eachTurn(statement.loops, TOP, (scope) => {
      turns++;
      visit(scope);
    });
    if (turns > 0) return;
    const message = 'This loop has no turns, so the statement does nothing. A range counts upwards, as in 1..3.';
    this.context.warn('no-effect', message, { start: statement.loops[0].start, end: statement.end });
  }

  eachTurn(loops: readonly Loop[], outer: Scope, visit: (scope: Scope) => void, depth = 0): void {
    if (depth === loops.length) return visit(outer);
    const loop = loops[depth];
    const [from, to] = [this.whole(loop.from, outer), this.whole(loop.to, outer)];
    const repeats = outer.repeats * Math.max(0, to - from + 1);
    if (repeats > LIMITS.turns) {
      const message = `The loops of a statement may take at most ${count(LIMITS.turns, 'turn')} together. Use smaller ranges.`;
      throw new Problem('too-large', message, loop);
    }
    for (let whole = from; whole <= to; whole++) {
      this.context.spend(1, loop);
      this.eachTurn(loops, { binding: loop.variable.binding, whole, repeats, outer }, visit, depth + 1);
    }
  }

  global(binding: Binding, at: Span): Value {
    const { kind, name } = binding;
    if (kind === 'param' || kind === 'let' || kind === 'factor') return this.definitions.whole(binding, at);
    if (kind === 'observe') {
      const message = `${quote(name.text)} is observed, and nothing can depend on it. Name a shared value with 'let'.`;
      throw new Problem('wrong-kind', message, at);
    }
    if (kind === 'function')
      throw new Problem('wrong-kind', `${quote(name.text)} is a function. Call it with (...).`, at);
    if (!this.variables && kind !== 'broken') {
      const message = `${quote(name.text)} is ${describeKind(binding)}, but sizes and domains must be constant.`;
      throw new Problem('not-constant', message, at);
    }
    const value = this.variables?.get(binding);
    if (value === undefined) throw ALREADY_REPORTED;
    return value;
  }

  private named(name: Name, scope: Scope): Value {
    const { graph } = this.context;
    if (name.binding && name.binding.kind !== 'local') return this.global(name.binding, name);
    if (!name.binding && name.text !== 'end') return name.text === 'e' ? graph.apply('exp', graph.one) : graph.pi;
    const { whole, value } = lookUp(scope, name.binding)!;
    if (value !== undefined) return value;
    if (whole === undefined) throw new Problem('bad-index', "'end' has no value here. Write the number.", name);
    let node = this.wholeNumbers.get(whole);
    if (node === undefined) this.wholeNumbers.set(whole, (node = graph.integer(whole)));
    return node;
  }

  private literal(text: string, at: Span): NodeId {
    if (text.length > LIMITS.digits || Math.abs(Number(text.split(/e/i)[1] ?? 0)) > LIMITS.digits) {
      const message = `A number may have at most ${count(LIMITS.digits, 'digit')}, and an exponent between -${LIMITS.digits} and ${LIMITS.digits}.`;
      throw new Problem('too-large', message, at);
    }
    const node = this.context.graph.constant(parseDecimal(text));
    this.literals.set(text, node);
    return node;
  }
}
