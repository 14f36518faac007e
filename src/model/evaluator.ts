import { Imprecise, type Arithmetic, type Elementary } from '../math/arithmetic/arithmetic.js';
import { fromNumber, toNumber, type Rational } from '../math/rational.js';
import { Op, variableKey, type ExpressionGraph, type NodeId, type Variable } from './expression-graph.js';
import type { Domain, Model } from './model.js';
import { declarationOf } from './sampling.js';

/** Values of some latents and actions. Each stands for the exact number that it prints as, or the finite value nearest. */
export interface Point {
  readonly variables: readonly Variable[];
  readonly values: Float64Array;
}

/** The expression has no value at this point. */
export class NotDefined extends Error {}

/** The result of the work, or `undefined` if something in it has no value or is beyond the arithmetic. */
export function ifEvaluable<R>(work: () => R): R | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof NotDefined || error instanceof Imprecise) return undefined;
    throw error;
  }
}

const ELEMENTARY = Object.fromEntries(Object.entries(Op).map(([name, op]) => [op, name as Elementary]));

/** Evaluates nodes at one point after another, in any arithmetic, visiting only what a value needs. */
export class Evaluator<T> {
  /** Whether the values so far at this point met a kink or a pole. */
  metSingularity = false;
  private readonly graph: ExpressionGraph;
  /** `undefined` where there is no value. */
  private readonly values: (T | undefined)[] = [];
  /** The visit in which each value was computed; those without variables last for ever. */
  private visits = new Float64Array(0);
  private visit = 0;
  private readonly finiteValues = new Map<Domain, Map<number, Rational>>();
  private point?: Point;
  private positions = new Map<string, number>();

  constructor(
    private readonly model: Model,
    private readonly field: Arithmetic<T>,
  ) {
    this.graph = model.expressions;
  }

  at(point: Point): this {
    if (point === this.point) return this;
    if (point.variables !== this.point?.variables) {
      this.positions = new Map(point.variables.map((variable, position) => [variableKey(variable), position]));
    }
    this.point = point;
    this.metSingularity = false;
    this.visit++;
    return this;
  }

  value(root: NodeId): T {
    const { graph, values, visit } = this;
    while (values.length < graph.size) values.push(undefined);
    if (this.visits.length < graph.size) {
      const grown = new Float64Array(2 * graph.size);
      grown.set(this.visits);
      this.visits = grown;
    }
    const { visits } = this;
    const stack = visits[root] < visit ? [root] : [];
    while (stack.length > 0) {
      const id = stack[stack.length - 1];
      const op = graph.op(id);
      const [left, right] = [graph.left(id), graph.right(id)];
      if (graph.isLeaf(id)) {
        values[id] = this.leaf(id);
        visits[stack.pop()!] = op === Op.variable ? visit : Infinity;
      } else if (visits[left] < visit) {
        stack.push(left);
      } else if (this.isZeroAnyway(op, values[left])) {
        values[id] = this.field.zero;
        visits[stack.pop()!] = visit;
      } else if (visits[right] < visit) {
        stack.push(right);
      } else {
        values[id] = this.operate(op, values[left], values[right], right);
        this.metSingularity ||= values[id] === undefined;
        visits[stack.pop()!] = Math.min(visits[left], visits[right]);
      }
    }
    const result = values[root];
    if (result === undefined) throw new NotDefined();
    return result;
  }

  private isZeroAnyway(op: Op, left: T | undefined): boolean {
    if (op !== Op.gate || left === undefined) return false;
    const side = this.field.sign(left);
    this.metSingularity ||= side === 0;
    return side <= 0;
  }

  private operate(op: Op, a: T | undefined, b: T | undefined, rightNode: NodeId): T | undefined {
    const { field } = this;
    // Where a piece is flat, the chain rule multiplies by zero a slope that need not exist, as in sqrt(relu(x)).
    if (a === field.zero && (op === Op.multiply || (op === Op.divide && b === field.zero))) {
      this.metSingularity ||= op === Op.divide;
      return a;
    }
    if (b === field.zero && op === Op.multiply) return b;
    if (a === undefined || b === undefined) return undefined;
    switch (op) {
      case Op.add:
        return field.add(a, b);
      case Op.negate:
        return field.negate(a);
      case Op.multiply:
        return field.multiply(a, b);
      case Op.divide:
        return field.sign(b) === 0 ? undefined : field.divide(a, b);
      case Op.power:
        return this.power(a, Number(this.graph.constantValue(rightNode)!.n));
      case Op.gate:
        return b;
      case Op.log:
        return field.sign(a) > 0 ? field.apply('log', a) : undefined;
      case Op.sqrt:
        return field.sign(a) >= 0 ? field.apply('sqrt', a) : undefined;
      default:
        return field.apply(ELEMENTARY[op], a);
    }
  }

  private power(base: T, exponent: number): T {
    if (exponent === 1) return base;
    const half = this.power(base, exponent >>> 1);
    const even = this.field.multiply(half, half);
    return exponent % 2 === 0 ? even : this.field.multiply(even, base);
  }

  private leaf(id: NodeId): T {
    const variable = this.graph.variableAt(id);
    const exact = variable ? this.exactValue(variable) : this.graph.constantValue(id);
    return id === this.graph.one ? this.field.one : exact ? this.field.from(exact) : this.field.pi();
  }

  private exactValue(variable: Variable): Rational {
    const value = this.point!.values[this.positions.get(variableKey(variable))!];
    const { domain } = declarationOf(this.model, variable);
    if (domain.kind !== 'finite') return fromNumber(value);
    if (!this.finiteValues.has(domain))
      this.finiteValues.set(domain, new Map(domain.values.map((exact) => [toNumber(exact), exact])));
    return this.finiteValues.get(domain)!.get(value)!;
  }
}
