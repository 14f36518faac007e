// Where expressions are kept: equal ones are one node. Knows no rule of algebra.
import { isInteger, rational, sizeInBits, type Rational } from '../math/rational.js';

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
export const MAX_CONSTANT_BITS = 8192;

export class NodeStore {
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

  private leaf(key: string | bigint, op: Op, position: number): NodeId {
    const id = this.node(op, position, 0);
    this.leaves.set(key, id);
    return id;
  }

  protected node(op: Op, left: number, right: number): NodeId {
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

export function tooManyDigits(): ExpressionError {
  return new ExpressionError(`This number needs more than ${MAX_CONSTANT_BITS} bits to be exact. Use a smaller one.`);
}
