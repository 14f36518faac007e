import type { Budget } from '../math/budget.js';
import { ONE, type Rational } from '../math/rational.js';
import { Op, type ExpressionGraph, type NodeId } from './expression-graph.js';

/** Coefficients by monomial; a monomial is its atoms' ids, sorted, with repeats, joined by spaces. */
type Polynomial = ReadonlyMap<string, Rational>;

const MOST_PRODUCTS = 4000;
const MOST_NODES = 5000;
const HIGHEST_POWER = 64;

/**
 * Whether the expression is zero everywhere because it multiplies out to nothing. Whatever is not a sum, product or
 * power counts as an atom of its own, so true is a proof, and false decides nothing unless it is a small polynomial.
 */
export function expandsToZero(graph: ExpressionGraph, root: NodeId, budget: Budget): boolean {
  if (root === graph.zero) return true;
  const nodes = graph.reachableFrom([root]);
  if (nodes.length > MOST_NODES) return false;
  const expanded = new Map<NodeId, Polynomial>();
  for (const id of nodes) {
    const polynomial = expandNode(graph, id, expanded, budget);
    expanded.set(id, polynomial ?? new Map([[String(id), ONE]]));
  }
  return expanded.get(root)!.size === 0;
}

function expandNode(graph: ExpressionGraph, id: NodeId, expanded: Map<NodeId, Polynomial>, budget: Budget) {
  const constant = graph.constantValue(id);
  if (constant) return collect([['', constant]]);
  if (graph.isLeaf(id)) return undefined;
  const [a, b] = [expanded.get(graph.left(id))!, expanded.get(graph.right(id))!];
  switch (graph.op(id)) {
    case Op.add:
      budget.spend(10 * (a.size + b.size));
      return collect([...a, ...b]);
    case Op.negate:
      return collect([...a].map(([monomial, coefficient]) => [monomial, coefficient.neg()]));
    case Op.multiply:
      return product(a, b, budget);
    case Op.divide:
      return a.size === 0 ? a : undefined;
    case Op.gate:
      return b.size === 0 ? b : undefined;
    case Op.power: {
      const exponent = Number(b.get('')!.n);
      let power = exponent <= HIGHEST_POWER ? a : undefined;
      for (let k = 1; power && k < exponent; k++) power = product(power, a, budget);
      return power;
    }
    default:
      return undefined;
  }
}

function product(a: Polynomial, b: Polynomial, budget: Budget): Polynomial | undefined {
  if (a.size * b.size > MOST_PRODUCTS) return undefined;
  budget.spend(30 * a.size * b.size);
  const terms = [...a].flatMap(([left, x]) =>
    [...b].map(([right, y]) => [`${left} ${right}`.trim().split(' ').sort().join(' '), x.mul(y)] as const),
  );
  // Repeated squaring would double the length of a monomial or a coefficient at every node.
  return terms.some(([monomial, { n, d }]) => monomial.length > 1000 || Number(n * d) === Infinity)
    ? undefined
    : collect(terms);
}

function collect(terms: Iterable<readonly [string, Rational]>): Polynomial {
  const sums = new Map<string, Rational>();
  for (const [monomial, coefficient] of terms) sums.set(monomial, sums.get(monomial)?.add(coefficient) ?? coefficient);
  for (const [monomial, sum] of sums) if (sum.n === 0n) sums.delete(monomial);
  return sums;
}
