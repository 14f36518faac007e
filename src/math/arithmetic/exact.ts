import { ONE, toNumber, toScaledNumber, ZERO, type Rational } from '../rational.js';
import { Imprecise, type Arithmetic, type Meter } from './arithmetic.js';

/** Past this size, reducing fractions costs more than a few hundred digits of floating point. */
const TOO_LARGE = 2n ** 1500n;
const WORD = 2n ** 64n;

/** Fractions. Whatever is irrational or too large is left to another arithmetic. */
export class ExactArithmetic implements Arithmetic<Rational> {
  readonly isExact = true;
  readonly zero = ZERO;
  readonly one = ONE;

  constructor(private readonly meter: Meter) {}

  pi(): never {
    throw new Imprecise();
  }

  measured(): never {
    throw new Imprecise();
  }

  apply(): never {
    throw new Imprecise();
  }

  from(value: Rational): Rational {
    return value.n === 0n ? ZERO : value;
  }

  add(a: Rational, b: Rational): Rational {
    return a === ZERO ? b : b === ZERO ? a : this.checked(a.add(b));
  }

  negate(a: Rational): Rational {
    return a === ZERO ? a : a.neg();
  }

  multiply(a: Rational, b: Rational): Rational {
    return a === ZERO || b === ZERO ? ZERO : a === ONE ? b : b === ONE ? a : this.checked(a.mul(b));
  }

  divide(a: Rational, b: Rational): Rational {
    return a === ZERO ? a : this.checked(a.div(b));
  }

  isCertainlyNonzero(a: Rational): boolean {
    return a !== ZERO;
  }

  sign(a: Rational): number {
    return a === ZERO ? 0 : Number(a.s);
  }

  log2Size(a: Rational): number {
    const { mantissa, exponent } = toScaledNumber(a);
    return Math.log2(Math.abs(mantissa)) + exponent;
  }

  relativeError(): number {
    return 0;
  }

  toNumber(a: Rational): number {
    return toNumber(a);
  }

  private checked(result: Rational): Rational {
    const size = result.n > result.d ? result.n : result.d;
    if (size > TOO_LARGE) throw new Imprecise();
    this.meter.budget.spend(size < WORD ? 10 : 300);
    return this.from(result);
  }
}
