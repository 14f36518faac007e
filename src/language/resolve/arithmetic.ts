// Operators on numbers, vectors and matrices, as in mathjs.
import { sizeOf } from '../../math/totals.js';
import { isInteger } from '../../math/rational.js';
import type { ExpressionGraph, NodeId } from '../../model/expression-graph.js';
import type { Span } from '../../model/model.js';
import { Problem, replaceWith } from '../problem.js';
import type { Operator } from '../syntax/tree.js';
import type { Context } from './context.js';
import { checkOperations } from './foresight.js';
import { alignWithColumns, checkPositional } from './labels.js';
import {
  checkSize,
  describeShape,
  isLine,
  itemsOf,
  sameList,
  shapeOf,
  transpose,
  valueOf,
  type Tensor,
  type Value,
} from './values.js';

export function applyOperator(context: Context, operator: Operator, a: Value, b: Value, at: Span): Value {
  const { graph } = context;
  if (typeof a === 'number' && typeof b === 'number') return context.paidFor(onNumbers(graph, operator, a, b), at);
  if (operator === '*' && typeof a !== 'number' && typeof b !== 'number') return matrixProduct(context, a, b, at);
  if (operator === '^') return matrixPower(context, a, b, at);
  if (operator === '/' && typeof b !== 'number')
    throw needsDot('/', `'/' cannot divide by ${describeShape(b.shape)}.`, at);
  return elementwise(context, a, b, at, (x, y) => onNumbers(graph, operator, x, y));
}

function onNumbers(graph: ExpressionGraph, operator: Operator, a: NodeId, b: NodeId): NodeId {
  switch (operator) {
    case '+':
      return graph.add(a, b);
    case '-':
      return graph.subtract(a, b);
    case '*':
    case '.*':
      return graph.multiply(a, b);
    case '/':
    case './':
      return graph.divide(a, b);
    case '^':
    case '.^':
      return graph.power(a, b);
  }
}

export function mapItems(context: Context, value: Value, at: Span, change: (item: NodeId) => NodeId): Value {
  if (typeof value === 'number') return change(value);
  context.spend(value.items.length, at);
  return { ...value, items: value.items.map((item) => context.paidFor(change(item), at)) };
}

/** Axes of length 1 are repeated to fit, but a vector and a column of the same length are paired entry by entry. */
export function elementwise(
  context: Context,
  a: Value,
  b: Value,
  at: Span,
  combine: (x: NodeId, y: NodeId) => NodeId,
): Value {
  if (typeof a === 'number') return mapItems(context, b, at, (y) => combine(a, y));
  if (typeof b === 'number') return mapItems(context, a, at, (x) => combine(x, b));
  const paired =
    a.shape.length !== b.shape.length && isLine(a.shape) && isLine(b.shape) && a.items.length === b.items.length;
  if (paired || sameList(a.shape, b.shape)) {
    context.spend(a.items.length, at);
    const items = a.items.map((x, k) => context.paidFor(combine(x, b.items[k]), at));
    return paired ? { shape: [items.length], items } : { shape: a.shape, items, labels: a.labels ?? b.labels };
  }
  const rank = Math.max(a.shape.length, b.shape.length);
  const [left, right] = [a, b].map(({ shape }) => [...new Array<number>(rank - shape.length).fill(1), ...shape]);
  if (left.some((length, axis) => length !== right[axis] && length !== 1 && right[axis] !== 1)) {
    const message = `The two sides do not fit: one is ${describeShape(a.shape)}, the other ${describeShape(b.shape)}.`;
    throw new Problem('shape-mismatch', message, at);
  }
  const shape = left.map((length, axis) => (length === 1 ? right[axis] : length));
  context.spend(checkSize(sizeOf(shape), at) * rank, at);
  const source = (from: number[], position: number) => {
    let offset = 0;
    for (let axis = rank - 1, stride = 1; axis >= 0; stride *= from[axis--]) {
      offset += ((position % shape[axis]) % from[axis]) * stride;
      position = Math.floor(position / shape[axis]);
    }
    return offset;
  };
  const entry = (_: unknown, k: number) =>
    context.paidFor(combine(a.items[source(left, k)], b.items[source(right, k)]), at);
  return { shape, items: Array.from({ length: sizeOf(shape) }, entry) };
}

/** A vector is a row on the left and a column on the right. */
function matrixProduct(context: Context, a: Tensor, given: Tensor, at: Span): Value {
  const { graph } = context;
  // A file does not tell a vector from a column.
  if (a.labels && given.shape.length === 1 && given.shape[0] > 1 && sameList(a.shape, [given.shape[0], 1])) {
    return itemsOf(matrixProduct(context, transpose(a, at) as Tensor, given, at))[0];
  }
  const inner = a.shape.at(-1)!;
  if (a.shape.length > 2 || given.shape.length > 2 || inner !== given.shape[0]) {
    const seen = `'*' cannot multiply ${describeShape(a.shape)} by ${describeShape(given.shape)}: the left needs as many columns as the right has rows.`;
    throw sameList(a.shape, given.shape) ? needsDot('*', seen, at) : new Problem('shape-mismatch', seen, at);
  }
  checkPositional(a, at);
  checkPositional(given, at);
  const b = alignWithColumns(context, a, given);
  const shape = [...a.shape.slice(0, -1), ...b.shape.slice(1)];
  const [rows, columns] = [a.shape.length === 2 ? a.shape[0] : 1, b.shape[1] ?? 1];
  context.spend(checkSize(rows * columns, at) * inner, at);
  checkProduct(nonzeroTerms(graph, a, b, inner), at);
  const items: NodeId[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const terms: NodeId[] = [];
      for (let k = 0; k < inner; k++) {
        terms.push(context.paidFor(graph.multiply(a.items[row * inner + k], b.items[k * columns + column]), at));
      }
      items.push(context.sum(terms, at));
    }
  }
  return valueOf(shape, items);
}

/** A term is a multiplication and an addition. */
export function checkProduct(terms: number, at: Span): void {
  checkOperations(2 * terms, at, 'Use smaller matrices and layers, or give a large network as onnx("...").');
}

function nonzeroTerms({ zero }: ExpressionGraph, a: Tensor, b: Tensor, inner: number): number {
  const inColumns = new Int32Array(inner);
  a.items.forEach((item, at) => item !== zero && inColumns[at % inner]++);
  const columns = b.items.length / inner;
  return b.items.reduce((terms, item, at) => terms + (item === zero ? 0 : inColumns[Math.floor(at / columns)]), 0);
}

function matrixPower(context: Context, base: Value, exponent: Value, at: Span): Value {
  const { graph } = context;
  const shape = shapeOf(base);
  const times = typeof exponent === 'number' ? graph.constantValue(exponent) : undefined;
  if (shape.length !== 2 || shape[0] !== shape[1] || !times || !isInteger(times) || times.s < 0n) {
    throw needsDot('^', "On arrays, '^' is the power of a square matrix, with a whole exponent from 0.", at);
  }
  let result: Value = {
    shape,
    items: itemsOf(base).map((_, k) => (k % (shape[0] + 1) === 0 ? graph.one : graph.zero)),
  };
  for (const bit of times.n.toString(2)) {
    result = applyOperator(context, '*', result, result, at);
    if (bit === '1') result = applyOperator(context, '*', result, base, at);
  }
  return result;
}

function needsDot(operator: string, seen: string, at: Span): Problem {
  const message = `${seen} Use '.${operator}' to work entry by entry.`;
  return new Problem('shape-mismatch', message, at, replaceWith(at, `.${operator}`));
}
