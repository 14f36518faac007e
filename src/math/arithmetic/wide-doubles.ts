import { toScaledNumber } from '../rational.js';
import type { Floats } from './bounded.js';

/** A double, or `mantissa * 2^exponent` where a product could underflow or overflow, as the tail of a soft edge does. */
export type Wide = number | Scaled;

interface Scaled {
  readonly mantissa: number;
  readonly exponent: number;
}

const PLAIN_EXPONENTS = 480;
const [SMALLEST, LARGEST] = [2 ** -PLAIN_EXPONENTS, 2 ** PLAIN_EXPONENTS];

function wide(mantissa: number, exponent = 0): Wide {
  const size = Math.abs(mantissa);
  if (size === 0 || (exponent === 0 && size > SMALLEST && size < LARGEST)) return mantissa;
  const shift = Math.max(-1000, Math.floor(Math.log2(size)));
  const [unit, power] = [mantissa * 2 ** -shift, exponent + shift];
  return Math.abs(power) < PLAIN_EXPONENTS ? unit * 2 ** power : { mantissa: unit, exponent: power };
}

const mantissaOf = (a: Wide) => (typeof a === 'number' ? a : a.mantissa);
const exponentOf = (a: Wide) => (typeof a === 'number' ? 0 : a.exponent);
const toNumber = (a: Wide) => (typeof a === 'number' ? a : a.mantissa * 2 ** a.exponent);
const divide = (a: Wide, b: Wide) => wide(mantissaOf(a) / mantissaOf(b), exponentOf(a) - exponentOf(b));
const log2Size = (a: Wide) => Math.log2(Math.abs(mantissaOf(a))) + exponentOf(a);

export const WIDE_DOUBLES: Floats<Wide> = {
  roundoff: Number.EPSILON,
  cost: 1,
  pi: () => Math.PI,
  from(value) {
    const { mantissa, exponent } = toScaledNumber(value);
    return wide(mantissa, exponent);
  },
  fromNumber: (value) => wide(value),
  add(a, b) {
    if (typeof a === 'number' && typeof b === 'number') return wide(a + b);
    if (a === 0 || b === 0) return a === 0 ? b : a;
    const top = Math.max(exponentOf(a), exponentOf(b));
    return wide(mantissaOf(a) * 2 ** (exponentOf(a) - top) + mantissaOf(b) * 2 ** (exponentOf(b) - top), top);
  },
  negate: (a) => (typeof a === 'number' ? -a : { mantissa: -a.mantissa, exponent: a.exponent }),
  multiply: (a, b) => wide(mantissaOf(a) * mantissaOf(b), exponentOf(a) + exponentOf(b)),
  divide,
  apply(name, a) {
    if (name === 'log') return Math.log(mantissaOf(a)) + exponentOf(a) * Math.LN2;
    if (name === 'sqrt') {
      const half = Math.floor(exponentOf(a) / 2);
      return wide(Math.sqrt(mantissaOf(a) * 2 ** (exponentOf(a) - 2 * half)), half);
    }
    if (name === 'sin' && typeof a !== 'number') return a;
    const argument = toNumber(a);
    const exponent = name === 'exp' && Math.abs(argument) > 300 ? Math.round(argument / Math.LN2) : 0;
    return wide(Math[name](argument - exponent * Math.LN2), exponent);
  },
  sign: (a) => Math.sign(mantissaOf(a)),
  ratio: (a, b) =>
    typeof a === 'number' && typeof b === 'number' ? Math.abs(a / b) : 2 ** (log2Size(a) - log2Size(b)),
  log2Size,
  toNumber,
};
