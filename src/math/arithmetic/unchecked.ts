import { toNumber } from '../rational.js';
import { Imprecise, type Arithmetic } from './arithmetic.js';

/** A sum this far below its terms counts as zero. */
const NOISE = 1e-8;

/** Plain doubles with a fixed threshold. They prove nothing, so they only polish the witness of a settled verdict. */
export const UNCHECKED: Arithmetic<number> = {
  isExact: false,
  zero: 0,
  one: 1,
  pi: () => Math.PI,
  from: toNumber,
  measured: (value) => value,
  add: (a, b) => (Math.abs(a + b) < NOISE * Math.abs(a) ? 0 : a + b),
  negate: (a) => 0 - a,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  apply() {
    throw new Imprecise();
  },
  isCertainlyNonzero: (a) => a !== 0,
  sign: Math.sign,
  log2Size: (a) => Math.log2(Math.abs(a)),
  relativeError: () => NOISE,
  toNumber: (a) => a,
};
