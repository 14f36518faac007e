import { sizeOf } from '../../math/totals.js';
import type { Span } from '../../model/model.js';
import { count, Problem } from '../problem.js';
import type { Index } from '../syntax/tree.js';
import type { Evaluator } from './evaluator.js';
import { checkPositional } from './labels.js';
import { quickWhole, type Scope } from './scope.js';
import {
  checkSize,
  describeShape,
  isLine,
  range,
  selectedShape,
  shapeOf,
  valueOf,
  type Selection,
  type Tensor,
  type Value,
} from './values.js';

/** `value[indices]`. `base` is the text that the value came from. */
export function select(evaluator: Evaluator, value: Value, indices: readonly Index[], scope: Scope, base: Span): Value {
  if (indices.length === 0) return value;
  const entry = typeof value !== 'number' && quickEntry(value, indices, scope);
  if (entry !== false) return entry;
  const { context } = evaluator;
  const given = shapeOf(value);
  const shape = typeof value !== 'number' && indices.length === 1 && isLine(given) ? [value.items.length] : given;
  if (typeof value === 'number' || indices.length !== shape.length) {
    const advice = shape.length === 2 && indices.length === 1 ? ' For a whole row, write [i, :].' : '';
    const message = `${context.source(base)} is ${describeShape(shape)}, so it takes ${shape.length === 0 ? 'no index' : count(shape.length, 'index', 'indices')}.${advice}`;
    throw new Problem('bad-index', message, { start: indices[0].start, end: indices.at(-1)!.end });
  }
  checkPositional(value, base);
  const selection = evaluateIndices(evaluator, indices, scope, base, shape);
  let offsets = [0];
  selection.forEach((axis, k) => {
    const next: number[] = [];
    for (const offset of offsets) for (const position of [axis].flat()) next.push(offset * shape[k] + position - 1);
    offsets = next;
  });
  return valueOf(
    selectedShape(selection),
    offsets.map((offset) => value.items[offset]),
  );
}

/** The usual case in a large loop, `G[i, j]`, without the lists that a general selection needs. */
function quickEntry({ shape, items, labels }: Tensor, indices: readonly Index[], scope: Scope): number | false {
  if (indices.length !== shape.length || labels?.mirrored) return false;
  let offset = 0;
  for (let axis = 0; axis < shape.length; axis++) {
    const position = quickWhole(indices[axis], scope) ?? 0;
    if (position < 1 || position > shape[axis]) return false;
    offset = offset * shape[axis] + position - 1;
  }
  return items[offset];
}

/** The positions that indices stand for, checked against the lengths of the axes where those are known. */
export function evaluateIndices(
  evaluator: Evaluator,
  indices: readonly Index[],
  outer: Scope,
  base: Span,
  lengths?: readonly number[],
): Selection {
  const { context } = evaluator;
  let size = 1;
  const selection = indices.map((index, axis) => {
    const length = lengths?.[axis];
    const scope = { whole: length, repeats: outer.repeats, outer };
    const check = (position: number, at: Span) => {
      if (position >= 1 && position <= (length ?? Infinity)) return position;
      const bounds =
        length === undefined ? 'Indices start at 1' : `Indices of ${context.source(base)} run from 1 to ${length}`;
      throw new Problem('bad-index', `${bounds}, but this one is ${position}.`, at);
    };
    if (index.kind === 'range') {
      const from = index.from ? evaluator.whole(index.from, scope) : 1;
      const to = index.to ? evaluator.whole(index.to, scope) : length;
      if (to === undefined) throw new Problem('bad-index', 'This range needs an end, as in 1..3.', index);
      if (from > to) return [];
      check(from, index.from ?? index);
      check(to, index.to ?? index);
      context.spend(checkSize((size *= to - from + 1), index), index);
      return range(from, to);
    }
    const mayBeList =
      index.kind === 'matrix' || (index.kind === 'name' && index.binding && index.binding.kind !== 'local');
    if (!mayBeList) return check(evaluator.whole(index, scope), index);
    const value = evaluator.value(index, scope);
    if (typeof value === 'number') return check(evaluator.wholeOf(value, index), index);
    context.spend(checkSize((size *= sizeOf(value.shape)), index), index);
    return value.items.map((item) => check(evaluator.wholeOf(item, index), index));
  });
  return selection;
}
