import type { Budget } from '../math/budget.js';
import { Op, type ExpressionGraph, type NodeId } from './expression-graph.js';

/**
 * Symbolic derivatives, as further nodes of the same graph, so that any order is one more call and a derivative that
 * is zero by structure costs nothing. At a kink, the derivative is that of the piece that the point lies in.
 */
export class Derivatives {
  /** For each node, the variable nodes that it mentions, as a position in `sets`. Those are sorted. */
  private readonly setOf: number[] = [];
  private readonly sets: (readonly NodeId[])[] = [[]];
  private readonly unions = new Map<number, number>();
  private readonly known = new Map<NodeId, Map<NodeId, NodeId>>();

  constructor(readonly graph: ExpressionGraph) {}

  /** The variable nodes that the expression mentions, in increasing order. */
  variablesIn(node: NodeId): readonly NodeId[] {
    const { graph, setOf } = this;
    for (let id = setOf.length; id <= node; id++) {
      if (graph.op(id) === Op.variable) setOf.push(this.sets.push([id]) - 1);
      else setOf.push(graph.isLeaf(id) ? 0 : this.union(setOf[graph.left(id)], setOf[graph.right(id)]));
    }
    return this.sets[setOf[node]];
  }

  of(root: NodeId, variable: NodeId, budget: Budget): NodeId {
    const { graph } = this;
    if (!this.known.has(variable)) this.known.set(variable, new Map([[variable, graph.one]]));
    const known = this.known.get(variable)!;
    const lookUp = (id: NodeId) => (includes(this.variablesIn(id), variable) ? known.get(id) : graph.zero);
    // Not by recursion: a chain of `let`s can be deeper than the call stack.
    const stack = lookUp(root) === undefined ? [root] : [];
    while (stack.length > 0) {
      budget.spend(4);
      const id = stack[stack.length - 1];
      const left = graph.op(id) === Op.gate ? graph.zero : lookUp(graph.left(id));
      const right = lookUp(graph.right(id));
      if (left === undefined) stack.push(graph.left(id));
      else if (right === undefined) stack.push(graph.right(id));
      else known.set(stack.pop()!, this.rule(id, left, right));
    }
    return lookUp(root)!;
  }

  /** The derivative of a node, given those of its operands. */
  private rule(id: NodeId, da: NodeId, db: NodeId): NodeId {
    const g = this.graph;
    const [a, b] = [g.left(id), g.right(id)];
    if (da === g.zero && db === g.zero) return g.zero;
    switch (g.op(id)) {
      case Op.add:
        return g.add(da, db);
      case Op.negate:
        return g.negate(da);
      case Op.multiply:
        return g.add(g.multiply(da, b), g.multiply(a, db));
      case Op.divide:
        return g.divide(g.subtract(da, g.multiply(id, db)), b);
      case Op.gate:
        return g.gate(a, db);
      default:
        return g.multiply(this.slope(id, a, b), da);
    }
  }

  /** Written without differences such as 1 - tanh², which would lose every digit where the function saturates. */
  private slope(id: NodeId, a: NodeId, exponent: NodeId): NodeId {
    const g = this.graph;
    const bell = (x: NodeId) => g.multiply(g.apply('sigmoid', x), g.apply('sigmoid', g.negate(x)));
    switch (g.op(id)) {
      case Op.power:
        return g.multiply(exponent, g.power(a, g.subtract(exponent, g.one)));
      case Op.sin:
        return g.apply('cos', a);
      case Op.cos:
        return g.negate(g.apply('sin', a));
      case Op.exp:
        return id;
      case Op.log:
        return g.divide(g.one, a);
      case Op.sqrt:
        return g.divide(g.one, g.add(id, id));
      case Op.tanh:
        return g.multiply(g.integer(4), bell(g.add(a, a)));
      case Op.sigmoid:
        return bell(a);
      default:
        return g.apply('sigmoid', a);
    }
  }

  private union(a: number, b: number): number {
    if (a === b || a === 0 || b === 0) return a === 0 ? b : a;
    const key = Math.min(a, b) * 2 ** 26 + Math.max(a, b);
    if (!this.unions.has(key)) {
      const both = merged(this.sets[a], this.sets[b]);
      this.unions.set(key, [a, b].find((set) => this.sets[set].length === both.length) ?? this.sets.push(both) - 1);
    }
    return this.unions.get(key)!;
  }
}

function merged(a: readonly NodeId[], b: readonly NodeId[]): NodeId[] {
  const both: NodeId[] = [];
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    const least = Math.min(a[i], b[j]);
    both.push(least);
    if (a[i] === least) i++;
    if (b[j] === least) j++;
  }
  return both.concat(a.slice(i), b.slice(j));
}

function includes(sorted: readonly NodeId[], id: NodeId): boolean {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= id) low = middle;
    else high = middle;
  }
  return high > low && sorted[low] === id;
}
