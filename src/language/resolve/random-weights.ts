// `random_matrix` and `random_layer`. Models and published results rest on these numbers, so they must never change.
import { Random } from '../../math/random.js';
import { rational } from '../../math/rational.js';
import type { NodeId } from '../../model/expression-graph.js';
import { Problem } from '../problem.js';
import type { Call, Expression } from '../syntax/tree.js';
import { applyOperator, checkProduct } from './arithmetic.js';
import type { Evaluator } from './evaluator.js';
import type { Scope } from './scope.js';
import { checkSize, itemsOf, type Tensor, type Value } from './values.js';

/** Weights are whole multiples of one over this: short enough to read and to compute with exactly. */
const UNIT = 10_000;

export function randomMatrix(evaluator: Evaluator, node: Call, scope: Scope): Value {
  const [rows, columns] = node.operands.slice(0, 2).map((operand) => sizeFrom(evaluator, operand, scope));
  return weights(evaluator, node, scope, [rows, columns], (row) => row);
}

/** Rows of length 1 keep standard normal inputs standard normal, however wide the layer. */
export function randomLayer(evaluator: Evaluator, node: Call, scope: Scope): Value {
  const items = itemsOf(evaluator.value(node.operands[0], scope));
  const shape = [sizeFrom(evaluator, node.operands[1], scope), items.length];
  checkProduct(shape[0] * shape[1], node);
  const matrix = weights(evaluator, node, scope, shape, ofUnitLength);
  return applyOperator(evaluator.context, '*', matrix, { shape: [items.length], items }, node);
}

function sizeFrom(evaluator: Evaluator, operand: Expression, scope: Scope): number {
  const size = evaluator.whole(operand, scope);
  if (size < 0) throw new Problem('bad-index', `A size cannot be negative, but this one is ${size}.`, operand);
  return checkSize(size, operand);
}

/** Each row has a stream of its own, so a larger matrix extends a smaller one of the same seeds. */
function weights(
  evaluator: Evaluator,
  node: Call,
  scope: Scope,
  [rows, columns]: readonly number[],
  rescale: (row: number[]) => number[],
): Tensor {
  const { context } = evaluator;
  const seed = combined(node.operands.slice(2).map((operand) => evaluator.whole(operand, scope)));
  context.spend(checkSize(rows * columns, node) + STEPS_PER_ROW * rows, node);
  const constants = new Map<number, NodeId>();
  const items: NodeId[] = [];
  for (let row = 0; row < rows; row++) {
    const random = new Random(seed, row);
    for (const units of rescale(Array.from({ length: columns }, () => nonzeroUnits(random)))) {
      if (!constants.has(units)) constants.set(units, context.graph.constant(rational(units, UNIT)));
      items.push(constants.get(units)!);
    }
  }
  return { shape: [rows, columns], items };
}

const STEPS_PER_ROW = 20;

/** One seed from a list, in which order and length matter. */
function combined(seeds: readonly number[]): number {
  return seeds.reduce((earlier, seed) => {
    const random = new Random(seed, new Random(earlier).index(2 ** 32));
    return random.index(2 ** 21) * 2 ** 32 + random.index(2 ** 32);
  }, 0);
}

/** Never zero, since a zero weight would remove a dependency by chance. */
function nonzeroUnits(random: Random): number {
  const drawn = random.index(2 * UNIT) - UNIT;
  return drawn < 0 ? drawn : drawn + 1;
}

/** Whole numbers, a square root and a division round alike on every machine. */
function ofUnitLength(row: number[]): number[] {
  const length = Math.sqrt(row.reduce((sum, units) => sum + units * units, 0));
  return row.map((units) => Math.sign(units) * Math.max(1, Math.round((Math.abs(units) * UNIT) / length)));
}
