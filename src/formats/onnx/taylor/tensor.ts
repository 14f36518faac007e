// A network is lowered to a few kinds of step, each of which maps derivatives to derivatives. Steps on constants run at
// once, which is all that the arithmetic of shapes needs.
import { InputError } from '../../../model/input-error.js';
import { pastLimit, reserve, spendOnConstants } from './allowance.js';
import { Partials } from './partials.js';
import { exact, unlessZero, zeros, type Jet, type Vector } from './vector.js';

export interface Tensor {
  readonly shape: readonly number[];
  readonly source: Source;
  /** Whole numbers and truth values. */
  readonly integer?: boolean;
}

/** Tensors that differ only in shape share one. */
export type Source = { readonly constant: Vector } | Step;

export interface Step {
  readonly inputs: readonly Source[];
  readonly size: number;
  /** Whether the function has a kink or a jump. */
  readonly piecewise: boolean;
  readonly run: (inputs: readonly Jet[], context: Context) => Jet;
}

export interface Context {
  readonly point: ArrayLike<number>;
  readonly partials: Partials;
  readonly spend: (steps: number) => void;
}

const MAX_TENSOR_SIZE = 2 ** 25;
const VALUES_ONLY = new Partials([]);

/** Refuses a shape that is impossible or too large, before anything is allocated for it. */
export function sizeOf(shape: readonly number[]): number {
  const size = shape.reduce((product, length) => product * length, 1);
  if (!shape.every((length) => Number.isInteger(length) && length >= 0)) {
    throw new InputError(`${showShape(shape)} is no shape`);
  }
  if (Math.max(size, ...shape) > MAX_TENSOR_SIZE) {
    throw new InputError(pastLimit(`an array of shape ${showShape(shape)} is`, MAX_TENSOR_SIZE));
  }
  return size;
}

export function showShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`;
}

/** The fault is a clause; whoever knows the node makes a sentence of it. */
export function demand(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new InputError(fault);
}

export function constant(values: ArrayLike<number>, shape = [values.length], integer = false): Tensor {
  const array = values instanceof Float64Array ? values : Float64Array.from(values);
  demand(array.length === sizeOf(shape), `${array.length} numbers do not fill the shape ${showShape(shape)}`);
  return { shape, integer, source: { constant: exact(array) } };
}

export function valuesOf({ source }: Tensor): Float64Array | undefined {
  return 'constant' in source ? source.constant.values : undefined;
}

export function step(inputs: readonly Tensor[], shape: readonly number[], run: Step['run'], piecewise = false): Tensor {
  const size = sizeOf(shape);
  const sources = inputs.map((input) => input.source);
  const integer = inputs.every((input) => input.integer);
  if (!sources.every((source) => 'constant' in source)) {
    return { shape, integer, source: { inputs: sources, size, piecewise, run } };
  }
  reserve(size);
  const [folded = zeros(size)] = run(
    sources.map((source) => [source.constant]),
    { point: [], partials: VALUES_ONLY, spend: spendOnConstants },
  );
  return constant(folded.values, [...shape], integer);
}

/** A linear function acts on each derivative alone. */
export function linearStep(x: Tensor, shape: readonly number[], map: (vector: Vector) => Vector): Tensor {
  const work = sizeOf(shape) + sizeOf(x.shape);
  return step([x], shape, ([jet], { spend }) =>
    jet.map((vector) => {
      if (vector) spend(work);
      return unlessZero(vector && map(vector));
    }),
  );
}

export function inputVector(size: number): Tensor {
  const run: Step['run'] = (_, { point, partials }) =>
    partials.lists.map((list) => {
      if (list.length > 1) return undefined;
      return exact(Float64Array.from({ length: size }, (_, i) => (list.length === 0 ? point[i] : +(i === list[0]))));
    });
  return { shape: [size], source: { inputs: [], size, piecewise: false, run } };
}
