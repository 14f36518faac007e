import { isInteger, ONE, rational, sizeInBits, ZERO, type Rational } from '../math/rational.js';

/** A scalar expression: its position in an `ExpressionGraph`. Operands always come before the nodes that use them. */
export type NodeId = number;

export const Op = {
  constant: 0,
  pi: 1,
  variable: 2,
  // Two operands.
  add: 3,
  multiply: 4,
  divide: 5,
  /** The exponent is a constant whole number above 1. Other powers are written with `exp` and `log`. */
  power: 6,
  /** The second operand where the first is positive, else zero. Every piecewise function is built from it. */
  gate: 7,
  // One operand.
  negate: 8,
  sin: 9,
  cos: 10,
  exp: 11,
  log: 12,
  sqrt: 13,
  tanh: 14,
  sigmoid: 15,
  softplus: 16,
} as const;
export type Op = (typeof Op)[keyof typeof Op];

export type UnaryFunction =
  'sin' | 'cos' | 'tan' | 'exp' | 'log' | 'sqrt' | 'tanh' | 'abs' | 'sigmoid' | 'softplus' | 'relu';

/** A latent or an action. `lag` is 1 for the value that a statement reads by default, and k for `lag(x, k)`. */
export interface Variable {
  readonly kind: 'latent' | 'action';
  readonly index: number;
  readonly lag: number;
}

export function variableKey({ kind, index, lag }: Variable): string {
  return `${kind} ${index} ${lag}`;
}

/** An expression that has no value, or is past a limit. The message is meant for the model's author. */
export class ExpressionError extends Error {}

export const MAX_NODES = 8_000_000;
const MAX_CONSTANT_BITS = 8192;
const MAX_EXPONENT = 1_000_000n;

/**
 * All of a model's expressions and their derivatives. Equal subexpressions are one node, and constants are folded
 * exactly, so a term multiplied by a constant zero disappears. Knows nothing of names or source text.
 */
export class ExpressionGraph {
  /** Three numbers a node: its operation and its operands (for a leaf, its place in `constants` or `variables`). */
  private nodes = new Int32Array(3 * 256);
  private count = 0;
  /** An open-addressed set of node ids plus one: a Map with string keys is ten times slower on a rendered scene. */
  private table = new Int32Array(512);
  /** All zero between walks, so that a walk costs only what it visits. */
  private marks = new Uint8Array(0);
  private readonly constants: Rational[] = [];
  private readonly variables: Variable[] = [];
  private readonly leaves = new Map<string | bigint, NodeId>();

  readonly zero = this.constant(ZERO);
  readonly one = this.constant(ONE);
  readonly pi = this.node(Op.pi, 0, 0);

  get size(): number {
    return this.count;
  }

  op(id: NodeId): Op {
    return this.nodes[3 * id] as Op;
  }

  left(id: NodeId): NodeId {
    return this.nodes[3 * id + 1];
  }

  /** For an operation with one operand, the same as `left`. */
  right(id: NodeId): NodeId {
    return this.nodes[3 * id + 2];
  }

  isLeaf(id: NodeId): boolean {
    return this.op(id) <= Op.variable;
  }

  constantValue(id: NodeId): Rational | undefined {
    return this.op(id) === Op.constant ? this.constants[this.left(id)] : undefined;
  }

  variableAt(id: NodeId): Variable | undefined {
    return this.op(id) === Op.variable ? this.variables[this.left(id)] : undefined;
  }

  constant(value: Rational): NodeId {
    const key = isInteger(value) ? value.s * value.n : `${value.s * value.n}/${value.d}`;
    const known = this.leaves.get(key);
    if (known !== undefined) return known;
    if (sizeInBits(value) > MAX_CONSTANT_BITS) throw tooManyDigits();
    return this.leaf(key, Op.constant, this.constants.push(value) - 1);
  }

  integer(value: number): NodeId {
    return this.leaves.get(BigInt(value)) ?? this.constant(rational(value));
  }

  variable(kind: Variable['kind'], index: number, lag = 1): NodeId {
    const key = variableKey({ kind, index, lag });
    return this.leaves.get(key) ?? this.leaf(key, Op.variable, this.variables.push({ kind, index, lag }) - 1);
  }

  add(a: NodeId, b: NodeId): NodeId {
    if (a === this.zero) return b;
    if (b === this.zero) return a;
    const x = this.constantValue(a);
    const y = x && this.constantValue(b);
    if (x && y) return this.constant(x.add(y));
    if (this.negated(a) === b || this.negated(b) === a) return this.zero;
    return this.node(Op.add, Math.min(a, b), Math.max(a, b));
  }

  subtract(a: NodeId, b: NodeId): NodeId {
    return this.add(a, this.negate(b));
  }

  /** Adds in a balanced tree, which keeps rounding errors and derivatives of long sums small. */
  sum(terms: readonly NodeId[]): NodeId {
    const nonzero = terms.filter((term) => term !== this.zero);
    const part = (from: number, to: number): NodeId => {
      const middle = (from + to) >>> 1;
      return to - from === 1 ? nonzero[from] : this.add(part(from, middle), part(middle, to));
    };
    return nonzero.length === 0 ? this.zero : part(0, nonzero.length);
  }

  negate(a: NodeId): NodeId {
    const x = this.constantValue(a);
    return x ? this.constant(x.neg()) : (this.negated(a) ?? this.node(Op.negate, a, a));
  }

  multiply(a: NodeId, b: NodeId): NodeId {
    if (a === this.zero || b === this.zero) return this.zero;
    if (a === this.one) return b;
    if (b === this.one) return a;
    const x = this.constantValue(a);
    const y = x && this.constantValue(b);
    if (x && y) return this.constant(x.mul(y));
    return this.node(Op.multiply, Math.min(a, b), Math.max(a, b));
  }

  divide(a: NodeId, b: NodeId): NodeId {
    if (b === this.zero) throw new ExpressionError('This divides by zero.');
    const y = this.constantValue(b);
    if (y) return this.multiply(a, this.constant(y.inverse()));
    return a === this.zero ? this.zero : this.node(Op.divide, a, b);
  }

  power(base: NodeId, exponent: NodeId): NodeId {
    const x = this.constantValue(base);
    const y = this.constantValue(exponent);
    if (y && y.s < 0n) return this.divide(this.one, this.power(base, this.negate(exponent)));
    if (exponent === this.zero || base === this.one) return this.one;
    if (exponent === this.one || (y && base === this.zero)) return base;
    if (y && y.d === 2n) return this.power(this.apply('sqrt', base), this.constant(rational(y.n)));
    if (!y || !isInteger(y)) return this.apply('exp', this.multiply(exponent, this.apply('log', base)));
    if (y.n > MAX_EXPONENT) throw new ExpressionError(`Whole exponents may be at most ${MAX_EXPONENT}.`);
    if (!x) return this.node(Op.power, base, exponent);
    if (Math.log2(Number(x.n > x.d ? x.n : x.d)) * Number(y.n) > MAX_CONSTANT_BITS) throw tooManyDigits();
    return this.constant(rational((x.s * x.n) ** y.n, x.d ** y.n));
  }

  gate(condition: NodeId, value: NodeId): NodeId {
    const known = this.constantValue(condition);
    if (known) return known.compare(ZERO) > 0 ? value : this.zero;
    return value === this.zero ? this.zero : this.node(Op.gate, condition, value);
  }

  max(a: NodeId, b: NodeId): NodeId {
    return this.choose(this.subtract(a, b), a, b);
  }

  min(a: NodeId, b: NodeId): NodeId {
    return this.choose(this.subtract(b, a), a, b);
  }

  leakyRelu(a: NodeId, slope: NodeId): NodeId {
    return this.multiply(a, this.choose(a, this.one, slope));
  }

  apply(name: UnaryFunction, a: NodeId): NodeId {
    if (name === 'relu') return this.gate(a, a);
    if (name === 'abs') return this.leakyRelu(a, this.integer(-1));
    if (name === 'tan') return this.divide(this.apply('sin', a), this.apply('cos', a));
    const x = this.constantValue(a);
    if (name === 'log' && x && x.compare(ZERO) <= 0) throw new ExpressionError('log needs a number above zero.');
    if (name === 'sqrt' && x && x.compare(ZERO) < 0) throw new ExpressionError('A negative number has no real root.');
    if (a === this.zero && (name === 'sin' || name === 'tanh' || name === 'sqrt')) return this.zero;
    if (a === this.zero && (name === 'cos' || name === 'exp')) return this.one;
    if (a === this.one && name === 'log') return this.zero;
    if (a === this.one && name === 'sqrt') return this.one;
    return this.node(Op[name], a, a);
  }

  /** The nodes that these expressions are made of, operands first. */
  reachableFrom(roots: Iterable<NodeId>): Int32Array {
    if (this.marks.length < this.count) this.marks = new Uint8Array(this.nodes.length / 3);
    const { marks } = this;
    const found: NodeId[] = [];
    const reach = (id: NodeId) => {
      if (marks[id] === 0) found.push(id);
      marks[id] = 1;
    };
    for (const root of roots) reach(root);
    for (const id of found) {
      if (this.isLeaf(id)) continue;
      reach(this.left(id));
      reach(this.right(id));
    }
    for (const id of found) marks[id] = 0;
    return new Int32Array(found).sort();
  }

  /** The variable nodes that these expressions mention. */
  variablesIn(roots: Iterable<NodeId>): NodeId[] {
    return [...this.reachableFrom(roots).filter((id) => this.op(id) === Op.variable)];
  }

  /** The variables of those nodes. */
  variablesOf(roots: Iterable<NodeId>): Variable[] {
    return this.variablesIn(roots).map((id) => this.variables[this.left(id)]);
  }

  /** One value or the other, never their difference, so that the one not chosen leaves no rounding error behind. */
  private choose(condition: NodeId, ifPositive: NodeId, otherwise: NodeId): NodeId {
    const notPositive = this.subtract(this.one, this.gate(condition, this.one));
    return this.add(this.gate(condition, ifPositive), this.multiply(notPositive, otherwise));
  }

  private negated(id: NodeId): NodeId | undefined {
    return this.op(id) === Op.negate ? this.left(id) : undefined;
  }

  private leaf(key: string | bigint, op: Op, position: number): NodeId {
    const id = this.node(op, position, 0);
    this.leaves.set(key, id);
    return id;
  }

  private node(op: Op, left: number, right: number): NodeId {
    const slot = this.slotOf(op, left, right);
    if (this.table[slot] !== 0) return this.table[slot] - 1;
    if (this.count === MAX_NODES) {
      throw new ExpressionError(`The model's expressions have more than ${MAX_NODES.toLocaleString('en')} operations.`);
    }
    const id = this.count++;
    this.nodes[3 * id] = op;
    this.nodes[3 * id + 1] = left;
    this.nodes[3 * id + 2] = right;
    this.table[slot] = id + 1;
    if (3 * this.count === this.nodes.length) this.grow();
    return id;
  }

  private slotOf(op: Op, left: number, right: number): number {
    const { nodes, table } = this;
    const hash = Math.imul(Math.imul(left, 0x9e3779b1) + right + (op << 26), 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
      const at = 3 * (table[slot] - 1);
      if (at < 0 || (nodes[at] === op && nodes[at + 1] === left && nodes[at + 2] === right)) return slot;
    }
  }

  private grow(): void {
    const nodes = new Int32Array(2 * this.nodes.length);
    nodes.set(this.nodes);
    this.nodes = nodes;
    this.table = new Int32Array(2 * this.table.length);
    for (let id = 0; id < this.count; id++)
      this.table[this.slotOf(this.op(id), this.left(id), this.right(id))] = id + 1;
  }
}

function tooManyDigits(): ExpressionError {
  return new ExpressionError(`This number needs more than ${MAX_CONSTANT_BITS} bits to be exact. Use a smaller one.`);
}
