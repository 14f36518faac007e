import { sizeOf } from '../../math/totals.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Span } from '../../model/model.js';
import { LIMITS } from '../limits.js';
import { count, Problem, tooManyAxes } from '../problem.js';
import type { Labels } from './labels.js';

export type Value = NodeId | Tensor;

/** A vector, a matrix or more, with the last index fastest. */
export interface Tensor {
  readonly shape: readonly number[];
  readonly items: readonly NodeId[];
  readonly labels?: Labels;
}

export const shapeOf = (value: Value) => (typeof value === 'number' ? [] : value.shape);
export const itemsOf = (value: Value) => (typeof value === 'number' ? [value] : value.items);

export function valueOf(shape: readonly number[], items: readonly NodeId[]): Value {
  return shape.length === 0 ? items[0] : { shape, items };
}

export function sameList(a: readonly number[], b: readonly number[]): boolean {
  return a.length === b.length && a.every((entry, position) => entry === b[position]);
}

/** Whether it is a vector, or a matrix of one row or one column. */
export function isLine(shape: readonly number[]): boolean {
  return shape.length === 1 || (shape.length === 2 && shape.includes(1));
}

export function describeShape(shape: readonly number[]): string {
  if (shape.length === 0) return 'a number';
  if (shape.length === 1) return `a vector of ${count(shape[0], 'entry', 'entries')}`;
  return `a ${shape.join(' × ')} ${shape.length === 2 ? 'matrix' : 'array'}`;
}

export function checkSize(size: number, at: Span): number {
  if (size <= LIMITS.entries) return size;
  throw new Problem('too-large', `An array may have at most ${count(LIMITS.entries, 'entry', 'entries')}.`, at);
}

/** Puts values of one shape side by side, along new leading axes. */
export function stack(leading: readonly number[], parts: readonly Value[], at: Span): Value {
  const shape = parts.length > 0 ? shapeOf(parts[0]) : [];
  const other = parts.find((part) => !sameList(shapeOf(part), shape));
  if (other !== undefined) {
    const message = `These parts do not make one array: one is ${describeShape(shape)}, another ${describeShape(shapeOf(other))}.`;
    throw new Problem('shape-mismatch', message, at);
  }
  checkSize(parts.length * sizeOf(shape), at);
  if (leading.length + shape.length > LIMITS.axes) throw tooManyAxes(at);
  return valueOf([...leading, ...shape], shape.length === 0 ? (parts as NodeId[]) : parts.flatMap(itemsOf));
}

export function transpose(value: Value, at: Span): Value {
  if (typeof value === 'number' || value.shape.length === 1) return value;
  const { shape, items, labels } = value;
  if (shape.length > 2)
    throw new Problem('shape-mismatch', `Only a matrix has a transpose, not ${describeShape(shape)}.`, at);
  const [rows, columns] = shape;
  return {
    shape: [columns, rows],
    items: items.map((_, k) => items[(k % rows) * columns + Math.floor(k / rows)]),
    labels: labels && { ...labels, rows: labels.columns, columns: labels.rows },
  };
}

/** For each axis one position, from 1, or a list of them, which keeps the axis. */
export type Selection = readonly (number | readonly number[])[];

export function selectedShape(selection: Selection): number[] {
  return selection.flatMap((axis) => (typeof axis === 'number' ? [] : [axis.length]));
}

/** Every combination of positions, with the last index fastest. */
export function combinations(selection: Selection): number[][] {
  let tuples: number[][] = [[]];
  for (const axis of selection) {
    if (typeof axis === 'number') for (const tuple of tuples) tuple.push(axis);
    else tuples = tuples.flatMap((tuple) => axis.map((position) => [...tuple, position]));
  }
  return tuples;
}

export function range(from: number, to: number): number[] {
  const positions: number[] = [];
  for (let position = from; position <= to; position++) positions.push(position);
  return positions;
}

export function allIndices(shape: readonly number[]): number[][] {
  return combinations(shape.map((length) => range(1, length)));
}

/** Orders index lists with the last index fastest. */
export function compareIndices(a: readonly number[], b: readonly number[]): number {
  for (let k = 0; k < a.length && k < b.length; k++) if (a[k] !== b[k]) return a[k] - b[k];
  return a.length - b.length;
}

/** The shape that these distinct index lists fill, if they fill one without a gap. */
export function boxOf(all: readonly (readonly number[])[]): number[] | undefined {
  if (all.length === 0 || all.some((indices) => indices.length !== all[0].length)) return undefined;
  const shape = all[0].map((_, axis) => all.reduce((most, indices) => Math.max(most, indices[axis]), 0));
  return sizeOf(shape) === all.length ? shape : undefined;
}
