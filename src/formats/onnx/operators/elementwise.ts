import { DATA_TYPE } from '../schema.js';
import {
  add,
  apply,
  divide,
  flat,
  maximum,
  minimum,
  multiply,
  negate,
  select,
  subtract,
} from '../taylor/arithmetic.js';
import * as f from '../taylor/functions.js';
import { expand } from '../taylor/layout.js';
import { constant, demand, valuesOf, type Tensor } from '../taylor/tensor.js';
import { isFloat } from '../weights.js';
import type { Call, Operator } from './operator.js';

const smooth = (derivatives: f.Derivatives) => (call: Call) => apply(derivatives, call.x);
const kinked = (derivatives: f.Derivatives, x: Tensor) => apply(derivatives, x, { piecewise: true });
const whole = (x: Tensor): Tensor => ({ ...x, integer: true });
const test = (holds: (x: number, y: number) => boolean) => (call: Call) =>
  whole(flat(call.x, call.optionalInput(1) ?? 0, holds));
const rounding = (round: (x: number) => number) => (call: Call) => ({
  ...flat(call.x, 0, round),
  integer: call.x.integer,
});
const folding = (combine: (a: Tensor, b: Tensor) => Tensor) => (call: Call) => call.inputs.reduce(combine);
const hardSigmoid = (x: Tensor, slope: number, offset: number) =>
  minimum(maximum(add(multiply(x, slope), offset), 0), 1);
const arcsine = (x: Tensor) => apply(f.atan, multiply(x, apply(f.power(-0.5), subtract(1, multiply(x, x)))));
const isPositive = (x: Tensor) => flat(x, 0, (value) => value > 0);

export const absolute = (x: Tensor): Tensor => ({ ...kinked(f.hinge(-1), x), integer: x.integer });

export const ELEMENTWISE: Record<string, Operator> = {
  Add: folding(add),
  Sum: folding(add),
  Sub: folding(subtract),
  Mul: folding(multiply),
  Div: folding((a, b) => (a.integer && b.integer ? flat(a, b, (x, y) => Math.trunc(x / y)) : divide(a, b))),
  Mean: ({ inputs }) => divide(inputs.reduce(add), constant([inputs.length], [])),
  Max: folding(maximum),
  Min: folding(minimum),
  Neg: ({ x }) => negate(x),
  Pow: folding(raise),
  Mod: (call) => {
    const round = call.number('fmod', 0) ? Math.trunc : Math.floor;
    const quotient = flat(call.x, call.input(1), (x, y) => round(x / y));
    return subtract(call.x, multiply(quotient, call.input(1)));
  },

  Reciprocal: smooth(f.power(-1)),
  Sqrt: smooth(f.power(0.5)),
  Exp: smooth(f.exp),
  Log: smooth(f.log),
  Sin: smooth(f.sin),
  Cos: smooth(f.cos),
  Atan: smooth(f.atan),
  Erf: smooth(f.erf),
  Tanh: smooth(f.tanh),
  Sigmoid: smooth(f.sigmoid),
  Softplus: smooth(f.softplus),
  Tan: ({ x }) => divide(apply(f.sin, x), apply(f.cos, x)),
  Sinh: ({ x }) => multiply(subtract(apply(f.exp, x), apply(f.exp, negate(x))), 0.5),
  Cosh: ({ x }) => multiply(add(apply(f.exp, x), apply(f.exp, negate(x))), 0.5),
  Asin: ({ x }) => arcsine(x),
  Acos: ({ x }) => subtract(Math.PI / 2, arcsine(x)),
  Asinh: ({ x }) => apply(f.log, add(x, apply(f.power(0.5), add(multiply(x, x), 1)))),
  Atanh: ({ x }) => multiply(apply(f.log, divide(add(x, 1), subtract(1, x))), 0.5),
  Mish: ({ x }) => multiply(x, apply(f.tanh, apply(f.softplus, x))),
  Swish: (call) => multiply(call.x, apply(f.sigmoid, multiply(call.x, call.number('alpha', 1)))),
  Gelu: (call) => multiply(call.x, geluGate(call.x, call.text('approximate', 'none'))),

  Abs: ({ x }) => absolute(x),
  Relu: ({ x }) => kinked(f.hinge(0), x),
  LeakyRelu: (call) => kinked(f.hinge(call.number('alpha', 0.01)), call.x),
  PRelu: folding((x, slope) => select(isPositive(x), x, multiply(x, slope))),
  Elu: (call) => kinked(f.exponentialHinge(1, call.number('alpha', 1), 1), call.x),
  Celu: (call) => kinked(f.exponentialHinge(1, call.number('alpha', 1), call.number('alpha', 1)), call.x),
  Selu: (call) => {
    const scale = call.number('gamma', 1.0507009873554805);
    return kinked(f.exponentialHinge(scale, scale * call.number('alpha', 1.6732632423543772), 1), call.x);
  },
  Softsign: ({ x }) => divide(x, add(absolute(x), 1)),
  HardSigmoid: (call) => hardSigmoid(call.x, call.number('alpha', 0.2), call.number('beta', 0.5)),
  HardSwish: ({ x }) => multiply(x, hardSigmoid(x, 1 / 6, 0.5)),
  Clip: (call) => {
    const low = call.optionalInput(1) ?? call.attribute('min')?.f;
    const high = call.optionalInput(2) ?? call.attribute('max')?.f;
    const raised = low === undefined ? call.x : maximum(call.x, low);
    return high === undefined ? raised : minimum(raised, high);
  },

  Where: (call) => select(call.x, call.input(1), call.input(2)),
  Equal: test((x, y) => x === y),
  Greater: test((x, y) => x > y),
  GreaterOrEqual: test((x, y) => x >= y),
  Less: test((x, y) => x < y),
  LessOrEqual: test((x, y) => x <= y),
  And: test((x, y) => x !== 0 && y !== 0),
  Or: test((x, y) => x !== 0 || y !== 0),
  Xor: test((x, y) => (x !== 0) !== (y !== 0)),
  Not: test((x) => x === 0),
  IsNaN: test(Number.isNaN),
  IsInf: test((x) => Math.abs(x) === Infinity),
  Sign: rounding(Math.sign),
  Floor: rounding(Math.floor),
  Ceil: rounding(Math.ceil),
  Round: rounding((x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x))),

  Identity: ({ x }) => x,
  Dropout: (call) => {
    demand(!call.optionalList('training_mode', 2)?.[0], 'it is in training mode. Call .eval() before exporting');
    return call.x;
  },
  Cast: (call) => {
    const type = call.number('to');
    return type === DATA_TYPE.bool ? whole(flat(call.x, 0, (x) => x !== 0)) : cast(call.x, !isFloat(type));
  },
  CastLike: (call) => cast(call.x, call.input(1).integer ?? false),
};

/** Every float is computed as a double: the question is about the function, not about its rounding. */
function cast(x: Tensor, integer: boolean): Tensor {
  return { ...(integer && !x.integer ? flat(x, 0, Math.trunc) : x), integer };
}

function raise(base: Tensor, exponent: Tensor): Tensor {
  const exponents = valuesOf(exponent);
  if (exponents && valuesOf(base)) return flat(base, exponent, Math.pow);
  if (!exponents) return apply(f.exp, multiply(exponent, apply(f.log, base)));
  // A negative base has whole powers but no logarithm, so each constant exponent is applied on its own.
  const distinct = [...new Set(exponents)];
  demand(distinct.length <= 64, 'it has more than 64 different constant exponents');
  const powers = distinct.map((value) => expand(apply(f.power(value), base), exponent.shape));
  const isAt = (position: number) => flat(exponent, distinct[position], (x, y) => x === y);
  return powers.reduce((others, power, position) => select(isAt(position), power, others));
}

function geluGate(x: Tensor, approximation: string): Tensor {
  if (approximation !== 'tanh') return multiply(add(apply(f.erf, multiply(x, Math.SQRT1_2)), 1), 0.5);
  const cubic = add(x, multiply(apply(f.power(3), x), 0.044715));
  return apply(f.sigmoid, multiply(cubic, 2 * Math.sqrt(2 / Math.PI)));
}
