// Entry-by-entry steps, with broadcasting, and reductions.
import { power, type Derivatives } from './functions.js';
import { broadcast, broadcastAxes, concatenate, range, reshape, scatter, slice, tableOf, transpose } from './layout.js';
import type { Split } from './partials.js';
import { constant, demand, linearStep, sizeOf, step, valuesOf, type Context, type Tensor } from './tensor.js';
import { addProduct, exact, sumOf, unlessZero, zeros, type Jet, type Vector } from './vector.js';

type Operand = Tensor | number;

const operands = (...all: Operand[]) => broadcast(...all.map((x) => (typeof x === 'number' ? constant([x], []) : x)));

export function add(a: Operand, b: Operand): Tensor {
  const inputs = operands(a, b);
  return step(inputs, inputs[0].shape, ([xs, ys], { partials, spend }) =>
    partials.lists.map((_, position) => {
      const [x, y] = [xs[position], ys[position]];
      if (!x || !y) return x ?? y;
      spend(x.values.length);
      return sumOf(x, y);
    }),
  );
}

export function negate(x: Tensor): Tensor {
  return linearStep(x, x.shape, ({ values, variances }) => ({ values: values.map((value) => -value), variances }));
}

export function subtract(a: Operand, b: Tensor): Tensor {
  return add(a, negate(b));
}

export function multiply(a: Operand, b: Operand): Tensor {
  const inputs = operands(a, b);
  return step(inputs, inputs[0].shape, ([x, y], { partials, spend }) =>
    partials.lists.map((_, position) => sumOfProducts(partials.productRule(position), x, y, spend)),
  );
}

export function divide(a: Operand, b: Tensor): Tensor {
  // Constants are divided outright: 49 * (1 / 49) is below 1, and sizes are rounded down.
  if (typeof a !== 'number' && valuesOf(a) && valuesOf(b)) return { ...flat(a, b, (x, y) => x / y), integer: false };
  return multiply(a, apply(power(-1), b));
}

export function apply(derivatives: Derivatives, x: Tensor, { piecewise = false } = {}): Tensor {
  const size = sizeOf(x.shape);
  const run = ([jet]: readonly Jet[], { partials, spend }: Context) => {
    spend(20 * size * (partials.order + 1));
    const atPoint = derivativesAt(derivatives, jet[0] ?? zeros(size), partials.order);
    // The jet of each derivative of the function follows from that of the next, which is needed to one order less.
    return atPoint.reduceRight<Jet>(
      (next, value, k) =>
        partials.lists.map(({ length }, position) => {
          if (length === 0) return unlessZero(value);
          return length + k > partials.order
            ? undefined
            : sumOfProducts(partials.chainRule(position), jet, next, spend);
        }),
      [],
    );
  };
  return { ...step([x], x.shape, run, piecewise), integer: false };
}

/** A function that is constant between its jumps, such as a comparison. */
export function flat(a: Operand, b: Operand, compute: (x: number, y: number) => number | boolean): Tensor {
  const inputs = operands(a, b);
  const size = sizeOf(inputs[0].shape);
  const run = ([[x = zeros(size)], [y = zeros(size)]]: readonly Jet[], { spend }: Context) => {
    spend(size);
    return [exact(x.values.map((value, i) => Number(compute(value, y.values[i]))))];
  };
  return step(inputs, inputs[0].shape, run, true);
}

export function select(condition: Tensor, ifTrue: Operand, otherwise: Operand): Tensor {
  const inputs = operands(condition, ifTrue, otherwise);
  const size = sizeOf(inputs[0].shape);
  const chosen = step(inputs, inputs[0].shape, ([[truth = zeros(size)], xs, ys], { partials, spend }) =>
    partials.lists.map((_, position) => {
      const [x, y] = [xs[position], ys[position]];
      if (!x && !y) return undefined;
      spend(size);
      const result = zeros(size);
      for (let i = 0; i < size; i++) {
        const from = truth.values[i] !== 0 ? x : y;
        if (!from) continue;
        result.values[i] = from.values[i];
        result.variances[i] = from.variances[i];
      }
      return unlessZero(result);
    }),
  );
  return { ...chosen, integer: inputs[1].integer && inputs[2].integer };
}

export function maximum(a: Tensor, b: Operand): Tensor {
  const isGreater = flat(a, b, (x, y) => x > y);
  return select(isGreater, a, b);
}

export function minimum(a: Tensor, b: Operand): Tensor {
  const isLess = flat(a, b, (x, y) => x < y);
  return select(isLess, a, b);
}

/** Reductions keep their axes, with length 1. */
export function sum(x: Tensor, axes: readonly number[]): Tensor {
  const shape = reducedShape(x, axes);
  return scatter(x, tableOf(broadcastAxes(shape, x.shape)), shape);
}

export function mean(x: Tensor, axes: readonly number[]): Tensor {
  return divide(sum(x, axes), constant([sizeOf(axes.map((axis) => x.shape[axis]))], []));
}

/** Combines halves until one entry is left. */
export function fold(x: Tensor, axes: readonly number[], combine: (a: Tensor, b: Tensor) => Tensor): Tensor {
  const shape = reducedShape(x, axes);
  const kept = range(shape.length).filter((axis) => !axes.includes(axis));
  let rows = reshape(transpose(x, [...axes, ...kept]), [sizeOf(axes.map((axis) => x.shape[axis])), sizeOf(shape)]);
  demand(rows.shape[0] > 0, 'it reduces an empty array');
  while (rows.shape[0] > 1) {
    const half = rows.shape[0] >>> 1;
    const combined = combine(slice(rows, 0, 0, half), slice(rows, 0, half, half));
    rows = rows.shape[0] % 2 === 0 ? combined : concatenate([combined, slice(rows, 0, 2 * half, 1)], 0);
  }
  return reshape(rows, shape);
}

/** The largest entries, held constant: a shift that keeps `exp` in range and cancels afterwards, so it is no kink. */
export function peak(x: Tensor, axes: readonly number[]): Tensor {
  const shape = reducedShape(x, axes);
  const table = tableOf(broadcastAxes(shape, x.shape));
  return step([x], shape, ([[{ values } = zeros(table.length)]]) => {
    const peaks = new Float64Array(sizeOf(shape)).fill(-Infinity);
    table.forEach((to, from) => (peaks[to] = Math.max(peaks[to], values[from])));
    return [exact(peaks)];
  });
}

function reducedShape(x: Tensor, axes: readonly number[]): number[] {
  return x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
}

function sumOfProducts(terms: readonly Split[], a: Jet, b: Jet, spend: Context['spend']): Vector | undefined {
  let total: Vector | undefined;
  for (const { left, right, count } of terms) {
    const [x, y] = [a[left], b[right]];
    if (!x || !y) continue;
    spend(4 * x.values.length);
    addProduct((total ??= zeros(x.values.length)), count, x, y);
  }
  return unlessZero(total);
}

function derivativesAt(derivatives: Derivatives, x: Vector, order: number): Vector[] {
  const results = Array.from({ length: order + 1 }, () => zeros(x.values.length));
  const at = new Float64Array(order + 2);
  for (let i = 0; i < x.values.length; i++) {
    derivatives(x.values[i], at);
    for (let k = 0; k <= order; k++) {
      const slope = at[k + 1] * at[k + 1];
      const inherited = slope === 0 || x.variances[i] === 0 ? 0 : slope * x.variances[i];
      // Near its own root, a derivative comes from terms the size of its neighbours.
      const cancelled = k === 0 ? 0 : Math.min(slope, at[k - 1] * at[k - 1]);
      results[k].values[i] = at[k];
      results[k].variances[i] = inherited + cancelled + 4 * at[k] * at[k];
    }
  }
  return results;
}
