// Lays expressions out as steps for a `BatchProgram`: long sums become one step, and registers are used again.
import { groupBy } from '../math/partition.js';
import { toNumber } from '../math/rational.js';
import { Op, variableKey, type ExpressionGraph, type NodeId, type Variable } from './expression-graph.js';

/** Beside the graph's own operations. */
export const BatchOp = { load: 20, store: 21, combine: 22 } as const;

/**
 * Each step is its operation, a register, and two more numbers. `load` and `store` give a position in the input or
 * output. `combine` gives a range of `terms` and `weights`, the first of which is a constant. All others give the
 * registers of their operands, except that `power` gives its exponent.
 */
export interface BatchSteps {
  readonly steps: Int32Array;
  readonly terms: Int32Array;
  readonly weights: Float64Array;
  readonly registers: number;
}

interface Combination {
  offset: number;
  readonly operands: NodeId[];
  readonly weights: number[];
}

export function batchSteps(graph: ExpressionGraph, roots: readonly NodeId[], inputs: readonly Variable[]): BatchSteps {
  const nodes = graph.reachableFrom(roots);
  const combinations = combinationsOf(graph, nodes, roots);
  const operandsOf = (id: NodeId) => {
    if (graph.op(id) === Op.variable) return [];
    return (
      combinations.get(id)?.operands ?? [graph.left(id), graph.op(id) === Op.power ? graph.left(id) : graph.right(id)]
    );
  };
  const readers = new Int32Array(graph.size);
  for (const root of roots) readers[root]++;
  for (const id of nodes.toReversed()) if (readers[id] > 0) for (const operand of operandsOf(id)) readers[operand]++;

  const positionOf = new Map(inputs.map((variable, position) => [variableKey(variable), position]));
  const outputsOf = groupBy(roots.keys(), (position) => roots[position]);
  const [steps, terms, weights, free]: number[][] = [[], [], [], []];
  const registerOf = new Int32Array(graph.size);
  const release = (id: NodeId) => --readers[id] === 0 && free.push(registerOf[id]);
  let registers = 0;
  for (const id of nodes) {
    if (readers[id] === 0) continue;
    const register = (registerOf[id] = free.pop() ?? registers++);
    const [variable, combination, op] = [graph.variableAt(id), combinations.get(id), graph.op(id)];
    if (variable) steps.push(BatchOp.load, register, positionOf.get(variableKey(variable))!, 0);
    else if (combination) {
      steps.push(BatchOp.combine, register, terms.length, terms.length + 1 + combination.operands.length);
      terms.push(0);
      weights.push(combination.offset);
      for (const operand of combination.operands) terms.push(registerOf[operand]);
      for (const weight of combination.weights) weights.push(weight);
    } else {
      const second = op === Op.power ? numberAt(graph, graph.right(id))! : registerOf[graph.right(id)];
      steps.push(op, register, registerOf[graph.left(id)], second);
    }
    operandsOf(id).forEach(release);
    for (const position of outputsOf.get(id) ?? []) {
      steps.push(BatchOp.store, register, position, 0);
      release(id);
    }
  }
  return {
    steps: Int32Array.from(steps),
    terms: Int32Array.from(terms),
    weights: Float64Array.from(weights),
    registers,
  };
}

/** Constants, sums, signs and constant factors. A part that nothing else reads melts into the whole. */
function combinationsOf(graph: ExpressionGraph, nodes: Int32Array, roots: readonly NodeId[]): Map<NodeId, Combination> {
  const readers = new Int32Array(graph.size);
  for (const root of roots) readers[root]++;
  for (const id of nodes) {
    if (graph.isLeaf(id)) continue;
    readers[graph.left(id)]++;
    if (graph.op(id) < Op.negate) readers[graph.right(id)]++;
  }
  const combinations = new Map<NodeId, Combination>();
  const melted = new Uint8Array(graph.size);
  for (const whole of nodes.toReversed()) {
    if (melted[whole] || (numberAt(graph, whole) === undefined && !linearParts(graph, whole))) continue;
    const combination: Combination = { offset: 0, operands: [], weights: [] };
    for (const open: [NodeId, number][] = [[whole, 1]]; open.length > 0;) {
      const [id, weight] = open.pop()!;
      const [value, parts] = [numberAt(graph, id), (id === whole || readers[id] === 1) && linearParts(graph, id)];
      if (value !== undefined) combination.offset += weight * value;
      else if (parts) {
        melted[id] = 1;
        for (const [part, factor] of parts) open.push([part, weight * factor]);
      } else {
        combination.operands.push(id);
        combination.weights.push(weight);
      }
    }
    combinations.set(whole, combination);
  }
  return combinations;
}

function linearParts(graph: ExpressionGraph, id: NodeId): [NodeId, number][] | undefined {
  const [op, left, right] = [graph.op(id), graph.left(id), graph.right(id)];
  if (op === Op.negate) return [[left, -1]];
  if (op === Op.add) return [left, right].map((part) => [part, 1]);
  if (op !== Op.multiply) return undefined;
  const [first, second] = [numberAt(graph, left), numberAt(graph, right)];
  return first !== undefined ? [[right, first]] : second !== undefined ? [[left, second]] : undefined;
}

function numberAt(graph: ExpressionGraph, id: NodeId): number | undefined {
  const constant = graph.constantValue(id);
  return constant ? toNumber(constant) : id === graph.pi ? Math.PI : undefined;
}
