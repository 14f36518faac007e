// Reductions, and the normalisations that are made of them.
import { add, apply, fold, maximum, mean, minimum, multiply, peak, subtract, sum } from '../taylor/arithmetic.js';
import { exp, log, power } from '../taylor/functions.js';
import { range, reshape } from '../taylor/layout.js';
import { demand, sizeOf, type Tensor } from '../taylor/tensor.js';
import { absolute } from './elementwise.js';
import type { Call, Operator } from './operator.js';

type Reduce = (x: Tensor, axes: readonly number[]) => Tensor;

const square = (x: Tensor) => multiply(x, x);
const axesFrom = (first: number, { shape }: Tensor) => range(shape.length).slice(first);

export const REDUCTIONS: Record<string, Operator> = {
  ReduceSum: reduction(sum),
  ReduceMean: reduction(mean),
  ReduceProd: reduction((x, axes) => fold(x, axes, multiply)),
  ReduceMax: reduction((x, axes) => fold(x, axes, maximum)),
  ReduceMin: reduction((x, axes) => fold(x, axes, minimum)),
  ReduceSumSquare: reduction((x, axes) => sum(square(x), axes)),
  ReduceL1: reduction((x, axes) => sum(absolute(x), axes)),
  ReduceL2: reduction((x, axes) => apply(power(0.5), sum(square(x), axes))),
  ReduceLogSumExp: reduction(logSumExp),
  GlobalAveragePool: ({ x }) => mean(x, axesFrom(2, x)),
  GlobalMaxPool: ({ x }) => fold(x, axesFrom(2, x), maximum),

  Softmax: (call) => softmax(call.x, softmaxAxes(call)),
  LogSoftmax: (call) => subtract(call.x, logSumExp(call.x, softmaxAxes(call))),

  BatchNormalization: (call) => {
    const training = call.number('training_mode', 0) || call.node.output.length > 1;
    demand(!training, 'it uses the statistics of each batch. Call .eval() before exporting');
    const [scale, shift, centre, variance] = [1, 2, 3, 4].map((position) => perChannel(call, position));
    const factor = multiply(scale, inverseRoot(variance, call));
    return add(multiply(call.x, factor), subtract(shift, multiply(centre, factor)));
  },
  InstanceNormalization: (call) => scaleChannels(standardise(call.x, 2, call), call),
  GroupNormalization: (call) => {
    const [{ shape }, groups] = [call.x, call.number('num_groups')];
    const grouped = standardise(reshape(call.x, [shape[0], groups, sizeOf(shape.slice(1)) / groups]), 2, call);
    // Before operator set 21, the scale and shift are given for each group.
    const scaled = scaleChannels(sizeOf(call.input(1).shape) === groups ? grouped : reshape(grouped, shape), call);
    return reshape(scaled, shape);
  },
  LayerNormalization: (call) => {
    const scaled = multiply(standardise(call.x, call.axis(call.number('axis', -1)), call), call.input(1));
    return add(scaled, call.optionalInput(2) ?? 0);
  },
  RMSNormalization: (call) => multiply(toUnitSquare(call.x, call.axis(call.number('axis', -1)), call), call.input(1)),
};

function reduction(reduce: Reduce): Operator {
  return (call) => {
    const given = call.optionalList('axes', 1)?.map((axis) => call.axis(axis)) ?? [];
    const axes = given.length > 0 || call.number('noop_with_empty_axes', 0) ? given : axesFrom(0, call.x);
    const reduced = reduce(call.x, axes);
    const shape = reduced.shape.filter((_, axis) => call.number('keepdims', 1) || !axes.includes(axis));
    return reshape(reduced, shape);
  };
}

function softmaxAxes(call: Call): number[] {
  if (call.opset >= 13) return [call.axis(call.number('axis', -1))];
  return axesFrom(call.axis(call.number('axis', 1)), call.x);
}

function softmax(x: Tensor, axes: readonly number[]): Tensor {
  const weights = apply(exp, subtract(x, peak(x, axes)));
  return multiply(weights, apply(power(-1), sum(weights, axes)));
}

function logSumExp(x: Tensor, axes: readonly number[]): Tensor {
  const shift = peak(x, axes);
  return add(apply(log, sum(apply(exp, subtract(x, shift)), axes)), shift);
}

function inverseRoot(variance: Tensor, call: Call): Tensor {
  return apply(power(-0.5), add(variance, call.number('epsilon', 1e-5)));
}

function toUnitSquare(x: Tensor, firstAxis: number, call: Call): Tensor {
  return multiply(x, inverseRoot(mean(square(x), axesFrom(firstAxis, x)), call));
}

function standardise(x: Tensor, firstAxis: number, call: Call): Tensor {
  return toUnitSquare(subtract(x, mean(x, axesFrom(firstAxis, x))), firstAxis, call);
}

function perChannel(call: Call, position: number, { shape } = call.x): Tensor {
  return reshape(call.input(position), [shape[1], ...shape.slice(2).fill(1)]);
}

function scaleChannels(x: Tensor, call: Call): Tensor {
  return add(multiply(x, perChannel(call, 1, x)), perChannel(call, 2, x));
}
