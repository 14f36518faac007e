// Operators that make constants, or move entries without changing them.
import { select } from '../taylor/arithmetic.js';
import { axesOf, concatenate, expand, gather, OUTSIDE, range, reshape, slice } from '../taylor/layout.js';
import { stridesOf, tableOf, take, transpose } from '../taylor/layout.js';
import { constant, demand, sizeOf, type Tensor } from '../taylor/tensor.js';
import type { Call, Operator } from './operator.js';

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));
const modulo = (value: number, length: number) => ((value % length) + length) % length;
const fromEnd = (index: number, length: number) => (index < 0 ? index + length : index);

export const SHAPES: Record<string, Operator> = {
  Constant: (call) => {
    const [{ name = '', t, ints, floats }] = call.node.attribute;
    if (t) return call.readTensor(t);
    demand(/^value_(int|float)s?$/.test(name), `its '${name}' is not supported`);
    const values = name.endsWith('s') ? [...ints, ...floats] : [call.number(name)];
    return constant(values, name.endsWith('s') ? [values.length] : [], name.includes('int'));
  },
  ConstantOfShape: (call) => {
    const value = call.attribute('value')?.t;
    return expand(reshape(value ? call.readTensor(value) : constant([0]), []), call.list('shape', 0));
  },
  Range: (call) => {
    const [[start], [limit], [step]] = ['start', 'limit', 'delta'].map((name, position) => call.list(name, position));
    return constant(range(Math.max(0, Math.ceil((limit - start) / step)), step, start), undefined, call.x.integer);
  },
  Shape: (call) => constant(call.x.shape.slice(call.number('start', 0), call.number('end', Infinity)), undefined, true),
  Size: ({ x }) => constant([sizeOf(x.shape)], [], true),

  Reshape: (call) => reshape(call.x, askedShape(call)),
  Flatten: (call) => {
    const [{ shape }, axis] = [call.x, call.number('axis', 1)];
    return reshape(call.x, [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis))]);
  },
  Squeeze: (call) => {
    const axes = call.optionalList('axes', 1)?.map((axis) => call.axis(axis));
    const shape = call.x.shape.filter((length, axis) => (axes ? !axes.includes(axis) : length !== 1));
    return reshape(call.x, shape);
  },
  Unsqueeze: (call) => {
    const shape = [...call.x.shape];
    const axes = call.list('axes', 1).map((axis, _, all) => call.axis(axis, shape.length + all.length));
    for (const axis of axes.sort((a, b) => a - b)) shape.splice(axis, 0, 1);
    return reshape(call.x, shape);
  },
  Transpose: (call) => transpose(call.x, call.optionalList('perm') ?? range(call.x.shape.length).reverse()),
  Expand: (call) => expand(call.x, call.list('shape', 1)),
  Tile: (call) => {
    const repeats = call.list('repeats', 1);
    const positions = call.x.shape.map((length, axis) => range(length * repeats[axis]).map((i) => i % length));
    return take(call.x, new Map(positions.entries()));
  },
  Concat: (call) => concatenate(call.inputs, call.axis(call.number('axis'))),
  Split: (call) => {
    const axis = call.axis(call.number('axis', 0));
    const [length, parts] = [call.x.shape[axis], call.node.output.length];
    return split(call.x, axis, call.optionalList('split', 1) ?? evenParts(length, Math.ceil(length / parts)));
  },
  Slice: (call) => {
    const [starts, ends, steps] = [call.list('starts', 1), call.list('ends', 2), call.optionalList('steps', 4)];
    const axes = (call.optionalList('axes', 3) ?? range(starts.length)).map((axis) => call.axis(axis));
    const positions = axes.map((axis, k) => {
      const [length, step] = [call.x.shape[axis], steps?.[k] ?? 1];
      const start = clamp(fromEnd(starts[k], length), 0, step > 0 ? length : length - 1);
      const end = clamp(fromEnd(ends[k], length), step > 0 ? 0 : -1, step > 0 ? length : length - 1);
      return [axis, range(Math.max(0, Math.ceil((end - start) / step)), step, start)] as const;
    });
    return take(call.x, new Map(positions));
  },
  Gather: (call) => {
    const [{ shape }, axis] = [call.x, call.axis(call.number('axis', 0))];
    const positions = call.list('indices', 1).map((index) => fromEnd(index, shape[axis]));
    return reshape(take(call.x, new Map([[axis, positions]])), shape.toSpliced(axis, 1, ...call.input(1).shape));
  },
  GatherElements: (call) => gather(call.x, indexedElements(call), call.input(1).shape),
  GatherND: (call) => {
    demand(call.number('batch_dims', 0) === 0, "its 'batch_dims' is not supported");
    const { table, shape } = indexedSlices(call);
    return gather(call.x, table, shape);
  },
  // Assigning to a slice, as in `out[:, k] = f(z)`.
  ScatterND: (call) => scatter(call, indexedSlices(call).table),
  ScatterElements: (call) => scatter(call, indexedElements(call)),
  Trilu: (call) => {
    const [[height, width], [offset] = [0]] = [call.x.shape.slice(-2), call.optionalList('k', 1)];
    const side = call.number('upper', 1) ? 1 : -1;
    const kept = range(height * width).map((at) => +(side * ((at % width) - Math.floor(at / width) - offset) >= 0));
    return select(constant(kept, [height, width], true), call.x, 0);
  },
  DepthToSpace: (call) => {
    const [[batch, channels, height, width], block] = [call.x.shape, call.number('blocksize')];
    const depth = channels / block ** 2;
    const blocks =
      call.text('mode', 'DCR') === 'DCR'
        ? transpose(reshape(call.x, [batch, block, block, depth, height, width]), [0, 3, 4, 1, 5, 2])
        : transpose(reshape(call.x, [batch, depth, block, block, height, width]), [0, 1, 4, 2, 5, 3]);
    return reshape(blocks, [batch, depth, height * block, width * block]);
  },
  Pad: (call) => {
    const [pads, mode] = [call.list('pads', 1), call.text('mode', 'constant')];
    const axes = call.optionalList('axes', 3)?.map((axis) => call.axis(axis)) ?? range(call.x.shape.length);
    demand(Object.hasOwn(PADDING, mode), `its mode '${mode}' is not supported`);
    const positions = axes.map((axis, k) => {
      const length = call.x.shape[axis];
      const padded = range(length + pads[k] + pads[k + axes.length], 1, -pads[k]);
      return [axis, padded.map((i) => (i >= 0 && i < length ? i : PADDING[mode](i, length)))] as const;
    });
    const filler = mode === 'constant' ? (call.optionalInput(2) ?? call.attribute('value')?.f) : undefined;
    const [padded, isInside] = [call.x, expand(constant([1], []), call.x.shape)].map((x) =>
      take(x, new Map(positions)),
    );
    return filler === undefined ? padded : select(isInside, padded, filler);
  },
};

/** A sequence is held as its parts, beside the tensor that they were cut from. */
export const SEQUENCES: Record<string, Operator> = {
  SplitToSequence: (call) => {
    const [axis, lengths] = [call.axis(call.number('axis', 0)), call.optionalList('split', 1)];
    const isList = call.optionalInput(1)?.shape.length === 1;
    const parts = split(call.x, axis, isList ? lengths! : evenParts(call.x.shape[axis], lengths?.[0] ?? 1));
    const keepsAxis = lengths ?? call.number('keepdims', 1);
    const sequence = { ...call.x };
    PARTS.set(sequence, keepsAxis ? parts : parts.map((part) => reshape(part, part.shape.toSpliced(axis, 1))));
    return sequence;
  },
  SequenceAt: (call) => {
    const part = PARTS.get(call.x)?.at(call.list('position', 1)[0]);
    demand(part, 'its sequence has no such part');
    return part;
  },
};

const PARTS = new WeakMap<Tensor, Tensor[]>();

/** Operators for running a graph on one sample, when its shapes were written for a larger batch. */
export function withBatchOfOne(batch: number): Record<string, Operator> {
  const shrunk = (shape: readonly number[]) => (shape[0] % batch === 0 ? shape.with(0, shape[0] / batch) : shape);
  return {
    Reshape: (call) => {
      const shape = askedShape(call);
      return reshape(call.x, sizeOf(shape) === sizeOf(call.x.shape) ? shape : shrunk(shape));
    },
    // Exporters fold a coordinate grid into one constant for the whole batch.
    Concat: (call) => {
      const [axis, rows] = [call.axis(call.number('axis')), Math.min(...call.inputs.map((part) => part.shape[0]))];
      const parts = call.inputs.map((part) => (axis === 0 ? part : slice(part, 0, 0, rows)));
      return concatenate(parts, axis);
    },
    Expand: (call) => {
      const shape = call.list('shape', 1);
      return expand(call.x, shape[0] === call.x.shape.at(-shape.length) ? shape : shrunk(shape));
    },
  };
}

function askedShape(call: Call): number[] {
  const keepsZero = call.number('allowzero', 0);
  const shape = call.list('shape', 1).map((length, axis) => (length || keepsZero ? length : call.x.shape[axis]));
  const rest = sizeOf(call.x.shape) / sizeOf(shape.filter((length) => length !== -1));
  return shape.includes(-1) ? shape.with(shape.indexOf(-1), rest) : shape;
}

const PADDING: Record<string, (index: number, length: number) => number> = {
  constant: () => OUTSIDE,
  edge: (index, length) => clamp(index, 0, length - 1),
  wrap: modulo,
  reflect: (index, length) => length - 1 - Math.abs(modulo(index, 2 * length - 2 || 1) - (length - 1)),
};

/** Lengths of `part`, and a shorter one for what is left. */
function evenParts(length: number, part: number): number[] {
  return range(Math.ceil(length / part), part).map((start) => Math.min(part, length - start));
}

function split(x: Tensor, axis: number, lengths: readonly number[]): Tensor[] {
  let end = 0;
  return lengths.map((length) => slice(x, axis, (end += length) - length, length));
}

/** The entries of the first input that the second one names, each of its rows giving the leading indices. */
function indexedSlices(call: Call): { table: Int32Array; shape: number[] } {
  const [{ shape }, indices, given] = [call.x, call.list('indices', 1), call.input(1).shape];
  const [depth, strides] = [given.at(-1) ?? 1, stridesOf(shape)];
  const starts = range(indices.length / depth, depth).map((at) =>
    range(depth).reduce((start, axis) => start + fromEnd(indices[at + axis], shape[axis]) * strides[axis], 0),
  );
  const table = inside(tableOf([starts, range(sizeOf(shape.slice(depth)))]), call.x);
  return { table, shape: [...given.slice(0, -1), ...shape.slice(depth)] };
}

/** The entries of the first input that the second one names, each of its entries giving the index along one axis. */
function indexedElements(call: Call): Int32Array {
  const [{ shape }, axis] = [call.x, call.axis(call.number('axis', 0))];
  const [indices, given, strides] = [call.list('indices', 1), call.input(1).shape, stridesOf(shape)];
  const starts = tableOf(given.map((length, other) => range(length, other === axis ? 0 : strides[other])));
  return inside(
    starts.map((start, at) => start + fromEnd(indices[at], shape[axis]) * strides[axis]),
    call.x,
  );
}

/** The first input, with the third one's entries written to these places. */
function scatter(call: Call, places: Int32Array): Tensor {
  demand(call.text('reduction', 'none') === 'none', "its 'reduction' is not supported");
  const [old, updates] = [call.x, call.input(2)].map((tensor) => reshape(tensor, [sizeOf(tensor.shape)]));
  const sources = tableOf(axesOf(old.shape));
  places.forEach((to, from) => (sources[to] = sources.length + from));
  const both = concatenate([old, updates], 0);
  return gather(both, inside(sources, both), call.x.shape);
}

function inside(table: Int32Array, x: Tensor): Int32Array {
  const size = sizeOf(x.shape);
  demand(!table.some((at) => at < 0 || at >= size), 'an index is outside its input');
  return table;
}
