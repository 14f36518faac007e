// Steps that only move entries. Each is a table of where every entry comes from.
import { reserve } from './allowance.js';
import { demand, linearStep, showShape, sizeOf, step, type Tensor } from './tensor.js';
import { gathered, scattered, zeros } from './vector.js';

/** An axis of a table: its length, and how far each position along it is from the start of the source. */
export type Axis = readonly number[];
/** An offset for a position that lies in the padding. */
export const OUTSIDE = -Infinity;

export function range(length: number, step = 1, start = 0): number[] {
  return Array.from({ length: sizeOf([length]) }, (_, i) => start + i * step);
}

export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

export function axesOf(shape: readonly number[]): Axis[] {
  return stridesOf(shape).map((stride, axis) => range(shape[axis], stride));
}

/** For every position, last axis fastest, the sum of its offsets; -1 in the padding. */
export function tableOf(axes: readonly Axis[]): Int32Array {
  reserve(sizeOf(axes.map((axis) => axis.length)));
  let table = Int32Array.of(0);
  for (const axis of axes) {
    const longer = new Int32Array(table.length * axis.length);
    for (let i = 0, at = 0; i < table.length; i++) {
      for (let j = 0; j < axis.length; j++) longer[at++] = table[i] < 0 || axis[j] < 0 ? -1 : table[i] + axis[j];
    }
    table = longer;
  }
  return table;
}

export function reshape(x: Tensor, shape: readonly number[]): Tensor {
  demand(sizeOf(shape) === sizeOf(x.shape), `shape ${showShape(x.shape)} cannot become ${showShape(shape)}`);
  return { ...x, shape };
}

export function gather(x: Tensor, table: Int32Array, shape: readonly number[]): Tensor {
  if (table.length === sizeOf(x.shape) && table.every((from, to) => from === to)) return reshape(x, shape);
  return linearStep(x, shape, (vector) => gathered(vector, table));
}

export function scatter(x: Tensor, table: Int32Array, shape: readonly number[]): Tensor {
  return linearStep(x, shape, (vector) => scattered(vector, table, sizeOf(shape)));
}

export function view(x: Tensor, axes: readonly Axis[]): Tensor {
  const shape = axes.map((axis) => axis.length);
  return gather(x, tableOf(axes), shape);
}

export function transpose(x: Tensor, order: readonly number[]): Tensor {
  const axes = axesOf(x.shape);
  demand(order.toSorted((a, b) => a - b).join() === range(axes.length).join(), 'its axes do not match its input');
  const reordered = order.map((axis) => axes[axis]);
  return view(x, reordered);
}

/** Picks positions along some axes, and keeps the others whole. */
export function take(x: Tensor, positions: ReadonlyMap<number, readonly number[]>): Tensor {
  const axes = axesOf(x.shape).map(
    (offsets, axis) =>
      positions.get(axis)?.map((position) => {
        demand(position === OUTSIDE || position in offsets, 'an index is outside its input');
        return offsets[position] ?? OUTSIDE;
      }) ?? offsets,
  );
  return view(x, axes);
}

export function slice(x: Tensor, axis: number, start: number, length: number): Tensor {
  return take(x, new Map([[axis, range(length, 1, start)]]));
}

export function commonShape(...shapes: (readonly number[])[]): number[] {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return range(rank).map((axis) => {
    const lengths = new Set(shapes.map((shape) => shape.at(axis - rank) ?? 1).filter((length) => length !== 1));
    demand(lengths.size <= 1, `shapes ${shapes.map(showShape).join(' and ')} do not match`);
    return [...lengths][0] ?? 1;
  });
}

/** The axes of an array of one shape, repeated to fill another. */
export function broadcastAxes(from: readonly number[], to: readonly number[]): Axis[] {
  const axes = axesOf(from);
  return to.map((length, axis) =>
    from.at(axis - to.length) === length ? axes.at(axis - to.length)! : range(length, 0),
  );
}

export function expand(x: Tensor, shape: readonly number[]): Tensor {
  const full = commonShape(x.shape, shape);
  return sizeOf(full) === sizeOf(x.shape) ? reshape(x, full) : view(x, broadcastAxes(x.shape, full));
}

export function broadcast(...tensors: Tensor[]): Tensor[] {
  const shape = commonShape(...tensors.map((tensor) => tensor.shape));
  return tensors.map((tensor) => expand(tensor, shape));
}

export function concatenate(parts: readonly Tensor[], axis: number): Tensor {
  const length = parts.reduce((total, part) => total + part.shape[axis], 0);
  const shape = parts[0].shape.with(axis, length);
  demand(
    parts.every((part) => part.shape.toSpliced(axis, 1, length).join() === shape.join()),
    `shapes ${parts.map((part) => showShape(part.shape)).join(' and ')} cannot be joined`,
  );
  const [size, rows] = [sizeOf(shape), sizeOf(shape.slice(0, axis))];
  const widths = parts.map((part) => sizeOf(part.shape.slice(axis)));
  return step(parts, shape, (jets, { partials, spend }) =>
    partials.lists.map((_, position) => {
      if (!jets.some((jet) => jet[position])) return undefined;
      spend(size);
      const joined = zeros(size);
      for (let row = 0, at = 0; row < rows; row++) {
        widths.forEach((width, part) => {
          const vector = jets[part][position];
          for (let i = row * width, to = at; vector && to < at + width; i++, to++) {
            joined.values[to] = vector.values[i];
            joined.variances[to] = vector.variances[i];
          }
          at += width;
        });
      }
      return joined;
    }),
  );
}
