// Operators that slide a window over the axes after the batch and the channels.
import { reserve } from '../taylor/allowance.js';
import { add, divide, fold, maximum, select, sum } from '../taylor/arithmetic.js';
import { axesOf, expand, gather, OUTSIDE, range, reshape, stridesOf, tableOf } from '../taylor/layout.js';
import { matrixProduct } from '../taylor/matrix-product.js';
import { constant, demand, showShape, sizeOf, type Tensor } from '../taylor/tensor.js';
import type { Call, Operator } from './operator.js';

/** How the window moves along one axis. */
interface Slide {
  readonly taps: number;
  readonly stride: number;
  readonly dilation: number;
  readonly before: number;
  readonly after: number;
}

const reachOf = ({ taps, dilation }: Pick<Slide, 'taps' | 'dilation'>) => (taps - 1) * dilation + 1;

export const WINDOWS: Record<string, Operator> = {
  Conv: (call) => {
    const [x, weights, groups] = [call.x, call.input(1), call.number('group', 1)];
    const [[batch, channels, ...space], [filters, perGroup, ...kernel]] = [x.shape, weights.shape];
    demand(channels === perGroup * groups && kernel.length === space.length, mismatch(call));
    const slides = slidesOf(call, kernel);
    const shape = [batch, filters, ...positionsOf(space, slides, Math.floor)];
    const [batches, group, channel, ...places] = axesOf([batch, groups, filters / groups, ...shape.slice(2)]);
    const product = matrixProduct(x, weights, {
      groups,
      rows: sizeOf(shape.toSpliced(1, 1)),
      columns: channel.length,
      depth: sizeOf(weights.shape.slice(1)),
      dataTable: patchTable(x.shape, groups, shape.slice(2), slides),
      weightTable: tableOf(axesOf(weights.shape)),
      resultTable: tableOf([group, batches, ...places, channel]),
      shape,
    });
    return withBias(product, call);
  },

  // The transpose of a convolution: each position of the input adds a whole patch to the result.
  ConvTranspose: (call) => {
    const [x, weights, groups] = [call.x, call.input(1), call.number('group', 1)];
    const [[batch, channels, ...space], [inputs, perGroup, ...kernel]] = [x.shape, weights.shape];
    demand(channels === inputs && kernel.length === space.length, mismatch(call));
    const padsAreGiven = !call.attribute('output_shape') && !call.text('auto_pad', '').startsWith('SAME');
    demand(padsAreGiven, "its padding must be given as 'pads'");
    const [slides, extra] = [slidesOf(call, kernel), call.optionalList('output_padding')];
    const lengths = slides.map(
      (slide, k) => (space[k] - 1) * slide.stride + reachOf(slide) - slide.before - slide.after + (extra?.[k] ?? 0),
    );
    const shape = [batch, perGroup * groups, ...lengths];
    const [batches, group, channel, ...places] = axesOf([batch, groups, channels / groups, ...space]);
    const [weightGroup, weightChannel, patch] = axesOf([groups, channel.length, sizeOf(weights.shape.slice(1))]);
    const product = matrixProduct(x, weights, {
      groups,
      rows: sizeOf([batch, ...space]),
      columns: patch.length,
      depth: channel.length,
      dataTable: tableOf([group, batches, ...places, channel]),
      weightTable: tableOf([weightGroup, patch, weightChannel]),
      resultTable: patchTable(shape, groups, space, slides),
      shape,
    });
    return withBias(product, call);
  },

  AveragePool: (call) => {
    const { shape, patchesOf, slides } = pooling(call);
    // With `ceil_mode`, a window may reach past the padding too, and that part never counts.
    const counted = call.number('count_include_pad', 0)
      ? patchesOf(
          ones([...shape.slice(0, 2), ...slides.map((slide, k) => call.x.shape[k + 2] + slide.before + slide.after)]),
          slides.map((slide) => ({ ...slide, before: 0 })),
        )
      : patchesOf(ones(call.x.shape));
    return reshape(divide(sum(patchesOf(call.x), [1]), sum(counted, [1])), shape);
  },
  MaxPool: (call) => {
    const { shape, patchesOf } = pooling(call);
    return reshape(fold(select(patchesOf(ones(call.x.shape)), patchesOf(call.x), -Infinity), [1], maximum), shape);
  },
};

const ones = (shape: readonly number[]) => expand(constant([1], []), shape);

function pooling(call: Call) {
  const [[batch, channels, ...space], kernel] = [call.x.shape, call.list('kernel_shape')];
  const slides = slidesOf(call, kernel);
  const positions = positionsOf(space, slides, call.number('ceil_mode', 0) ? Math.ceil : Math.floor);
  const shape = [batch, channels, ...positions];
  const patchesOf = (x: Tensor, sliding = slides) => {
    const table = patchTable([batch * channels, 1, ...x.shape.slice(2)], 1, positions, sliding);
    return gather(x, table, [sizeOf(shape), sizeOf(kernel)]);
  };
  return { shape, slides, patchesOf };
}

function slidesOf(call: Call, kernel: readonly number[]): Slide[] {
  const [pads, strides, dilations] = ['pads', 'strides', 'dilations'].map((name) => call.optionalList(name));
  const automatic = call.text('auto_pad', 'NOTSET');
  return kernel.map((taps, k) => {
    const slide = { taps, stride: strides?.[k] ?? 1, dilation: dilations?.[k] ?? 1 };
    if (!automatic.startsWith('SAME'))
      return { ...slide, before: pads?.[k] ?? 0, after: pads?.[k + kernel.length] ?? 0 };
    const total = Math.max(0, reachOf(slide) - (call.x.shape[k + 2] % slide.stride || slide.stride));
    const before = (automatic === 'SAME_UPPER' ? Math.floor : Math.ceil)(total / 2);
    return { ...slide, before, after: total - before };
  });
}

/** How many places the window takes along each axis. Rounding up never adds one that lies wholly in the padding. */
function positionsOf(space: readonly number[], slides: readonly Slide[], round: (x: number) => number): number[] {
  return slides.map((slide, k) => {
    const moves = (space[k] + slide.before + slide.after - reachOf(slide)) / slide.stride;
    return 1 + (round(moves) * slide.stride < space[k] + slide.before ? round(moves) : Math.floor(moves));
  });
}

/** [group, batch, position of the window, channel in the group, tap]: the entry of an array of this shape, or -1. */
function patchTable(shape: readonly number[], groups: number, positions: readonly number[], slides: readonly Slide[]) {
  const [batch, channels, ...space] = shape;
  const [batches, group, channel] = axesOf([batch, groups, channels / groups, ...space]);
  const [starts, strides] = [tableOf([group, batches]), stridesOf(space)];
  const taps = sizeOf(slides.map((slide) => slide.taps));
  const table = new Int32Array(reserve(sizeOf([starts.length, ...positions, channel.length, taps])));
  const windows = slides.map(({ taps, stride, dilation, before }, k) =>
    range(positions[k], stride, -before).map((first) =>
      range(taps, dilation, first).map((i) => (i >= 0 && i < space[k] ? i * strides[k] : OUTSIDE)),
    ),
  );
  const [places, placeStrides] = [sizeOf(positions), stridesOf(positions)];
  for (let place = 0; place < places; place++) {
    const window = tableOf(windows.map((along, k) => along[Math.floor(place / placeStrides[k]) % positions[k]]));
    starts.forEach((start, row) => {
      let at = (row * places + place) * channel.length * taps;
      for (const offset of channel) for (const tap of window) table[at++] = tap < 0 ? -1 : start + offset + tap;
    });
  }
  return table;
}

function withBias(x: Tensor, call: Call): Tensor {
  const bias = call.optionalInput(2);
  return bias ? add(x, reshape(bias, [x.shape[1], ...x.shape.slice(2).fill(1)])) : x;
}

function mismatch(call: Call): string {
  return `weights of shape ${showShape(call.input(1).shape)} do not match its input, ${showShape(call.x.shape)}`;
}
