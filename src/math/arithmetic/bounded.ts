import { isInteger, ONE, rational, type Rational } from '../rational.js';
import { Imprecise, type Arithmetic, type Elementary, type Meter } from './arithmetic.js';

/** Floating-point numbers without error bounds, and without overflow or underflow. */
export interface Floats<M> {
  /** A bound on the relative error of one operation. */
  readonly roundoff: number;
  /** What an operation costs, in operations on doubles. */
  readonly cost: number;
  pi(): M;
  from(value: Rational): M;
  fromNumber(value: number): M;
  add(a: M, b: M): M;
  negate(a: M): M;
  multiply(a: M, b: M): M;
  divide(a: M, b: M): M;
  /** `exp` may err by another roundoff for each unit of its argument's size. */
  apply(name: 'sin' | 'cos' | 'exp' | 'log' | 'sqrt', a: M): M;
  sign(a: M): number;
  /** |a / b| */
  ratio(a: M, b: M): number;
  log2Size(a: M): number;
  toNumber(a: M): number;
}

/**
 * `signed`: within a relative `error`, below one half, of `value`. Otherwise the number may be zero, `error` is 1, and `value` bounds
 * its magnitude: it is `vanishing` if it came from well-known numbers cancelling, and `lost` if rounding swamped it.
 */
export class Bounded<M> {
  constructor(
    readonly kind: 'signed' | 'vanishing' | 'lost',
    readonly value: M,
    readonly error: number,
  ) {}
}

/** Arguments of `exp`, `sin` and `cos` beyond this leave no digit of the result. */
const LARGEST_ARGUMENT = 1e13;

/** Floating point in which each number carries the rounding error of its own computation. */
export class BoundedArithmetic<M> implements Arithmetic<Bounded<M>> {
  readonly isExact = false;
  readonly zero: Bounded<M>;
  readonly one: Bounded<M>;
  private readonly roundoff: number;
  /** Numbers that cancel count as a true zero only if at least half of their digits were right. */
  private readonly trusted: number;

  constructor(
    private readonly floats: Floats<M>,
    private readonly meter: Meter,
  ) {
    this.roundoff = floats.roundoff;
    this.trusted = Math.sqrt(floats.roundoff);
    this.zero = new Bounded('vanishing', floats.fromNumber(0), 1);
    this.one = new Bounded('signed', floats.from(ONE), 0);
  }

  pi(): Bounded<M> {
    return new Bounded('signed', this.floats.pi(), this.roundoff);
  }

  from(value: Rational): Bounded<M> {
    if (value.n === 0n) return this.zero;
    const fits = isInteger(value) && value.n <= Number.MAX_SAFE_INTEGER;
    return new Bounded('signed', this.floats.from(value), fits ? 0 : 3 * this.roundoff);
  }

  measured(value: number, error: number): Bounded<M> {
    if (!Number.isFinite(value + error)) throw new Imprecise();
    if (value === 0 && error === 0) return this.zero;
    if (2 * error >= Math.abs(value))
      return new Bounded('vanishing', this.floats.fromNumber(Math.abs(value) + error), 1);
    return new Bounded('signed', this.floats.fromNumber(value), error / Math.abs(value) + this.roundoff);
  }

  add(a: Bounded<M>, b: Bounded<M>): Bounded<M> {
    if (a === this.zero) return b;
    if (b === this.zero) return a;
    const { floats } = this;
    this.meter.budget.spend(floats.cost);
    const sum = floats.add(this.centre(a), this.centre(b));
    if (floats.sign(sum) !== 0) {
      const [ofA, ofB] = [floats.ratio(a.value, sum), floats.ratio(b.value, sum)];
      if ((ofA < ofB ? a : b).kind === 'signed' && Math.min(ofA, ofB) < 1000 * this.roundoff) this.meter.absorptions++;
      const error = a.error * ofA + b.error * ofB + this.roundoff;
      if (error < 0.5) return new Bounded('signed', sum, error);
    } else if (a.error === 0 && b.error === 0) {
      return this.zero;
    }
    // An operand with few right digits does no harm if it is far smaller than the other's rounding error.
    const larger = floats.ratio(a.value, b.value) > 1 ? a.value : b.value;
    const isTrusted = (x: Bounded<M>) =>
      x.kind === 'vanishing' || x.error * floats.ratio(x.value, larger) <= this.trusted;
    const bound = floats.add(floats.add(this.radius(a), this.radius(b)), this.magnitude(sum));
    return new Bounded(isTrusted(a) && isTrusted(b) ? 'vanishing' : 'lost', bound, 1);
  }

  negate(a: Bounded<M>): Bounded<M> {
    return a.kind === 'signed' ? new Bounded('signed', this.floats.negate(a.value), a.error) : a;
  }

  multiply(a: Bounded<M>, b: Bounded<M>): Bounded<M> {
    if (a === this.zero || b === this.zero) return this.zero;
    if (a === this.one) return b;
    if (b === this.one) return a;
    return this.product(this.floats.multiply(a.value, b.value), a, b, b.error);
  }

  divide(a: Bounded<M>, b: Bounded<M>): Bounded<M> {
    if (a === this.zero) return a;
    return this.product(this.floats.divide(a.value, b.value), a, b, b.error / (1 - b.error));
  }

  apply(name: Elementary, a: Bounded<M>): Bounded<M> {
    const { floats, one } = this;
    this.meter.budget.spend(20 * floats.cost);
    const isNegative = floats.sign(this.centre(a)) < 0;
    const absolute = isNegative ? this.negate(a) : a;
    switch (name) {
      case 'sqrt':
        return a === this.zero ? a : new Bounded(a.kind, floats.apply(name, a.value), a.error + this.roundoff);
      case 'log':
        return this.around(floats.apply(name, a.value), floats.fromNumber(2 * a.error), a);
      case 'sin':
      case 'cos':
        if (Math.abs(this.toNumber(a)) > LARGEST_ARGUMENT) throw new Imprecise();
        return this.around(floats.apply(name, this.centre(a)), this.radius(a), a);
      case 'exp':
        return this.exp(a);
      case 'sigmoid': {
        const decay = this.exp(this.negate(absolute));
        return this.divide(isNegative ? decay : one, this.signed(this.add(one, decay)));
      }
      case 'tanh': {
        if (this.log2Size(a) < Math.log2(this.roundoff) / 3) return this.nearly(a, this.multiply(a, a));
        const decay = this.exp(this.multiply(absolute, this.from(rational(-2))));
        const size = this.divide(this.add(one, this.negate(decay)), this.signed(this.add(one, decay)));
        return isNegative ? this.negate(size) : size;
      }
      case 'softplus': {
        const decay = this.exp(this.negate(absolute));
        const small = this.log2Size(decay) < Math.log2(this.trusted);
        const tail = small ? this.nearly(decay, decay) : this.apply('log', this.signed(this.add(one, decay)));
        return isNegative ? tail : this.add(a, tail);
      }
    }
  }

  isCertainlyNonzero(a: Bounded<M>): boolean {
    // The search for a pivot in a sparse matrix is nothing but this.
    this.meter.budget.spend(0.2);
    return a.kind === 'signed';
  }

  sign(a: Bounded<M>): number {
    if (a.kind === 'signed') return this.floats.sign(a.value);
    if (a.kind === 'lost') throw new Imprecise();
    if (a !== this.zero) this.meter.beliefs++;
    return 0;
  }

  log2Size(a: Bounded<M>): number {
    return this.floats.log2Size(a.value);
  }

  relativeError(a: Bounded<M>): number {
    return a.error;
  }

  toNumber(a: Bounded<M>): number {
    return this.floats.toNumber(this.centre(a));
  }

  private exp(a: Bounded<M>): Bounded<M> {
    if (a === this.zero) return this.one;
    const { floats } = this;
    const argument = this.toNumber(a);
    const spread = floats.toNumber(this.radius(a)) + (Math.abs(argument) + 2) * this.roundoff;
    if (spread < 0.25 && Math.abs(argument) < LARGEST_ARGUMENT) {
      return new Bounded('signed', floats.apply('exp', this.centre(a)), Math.expm1(spread));
    }
    if (argument > 0 || a.kind !== 'signed') throw new Imprecise();
    const bound = floats.fromNumber(Math.max(argument / 2, -LARGEST_ARGUMENT));
    return new Bounded('lost', floats.apply('exp', bound), 1);
  }

  /** The product or quotient `value` of two numbers, the second of which contributes `secondError`. */
  private product(value: M, a: Bounded<M>, b: Bounded<M>, secondError: number): Bounded<M> {
    this.meter.budget.spend(this.floats.cost);
    const error = a.error + secondError + a.error * secondError + this.roundoff;
    if (a.kind === 'signed' && b.kind === 'signed' && error < 0.5) return new Bounded('signed', value, error);
    const growth = (a.kind === 'signed' ? 1 + a.error : 1) * (b.kind === 'signed' ? 1 + secondError : 1);
    const kind = a.kind === 'vanishing' || b.kind === 'vanishing' ? 'vanishing' : 'lost';
    return new Bounded(kind, this.scaled(value, growth + 4 * this.roundoff), 1);
  }

  /** A function's `value`, which the error of its `argument` moves by at most `radius`. */
  private around(value: M, radius: M, argument: Bounded<M>): Bounded<M> {
    const { floats } = this;
    if (floats.sign(value) === 0 && floats.sign(radius) === 0) return this.zero;
    const error = floats.ratio(radius, value) + 2 * this.roundoff;
    if (error < 0.5) return new Bounded('signed', value, error);
    const isTrusted = argument.kind === 'vanishing' || floats.toNumber(radius) <= this.trusted;
    return new Bounded(isTrusted ? 'vanishing' : 'lost', floats.add(radius, this.magnitude(value)), 1);
  }

  /** The first term of a series whose rest is smaller by at least `factor`. */
  private nearly(a: Bounded<M>, factor: Bounded<M>): Bounded<M> {
    if (a.kind !== 'signed') return a;
    return this.multiply(a, new Bounded('signed', this.one.value, 2 * 2 ** this.log2Size(factor)));
  }

  private signed(a: Bounded<M>): Bounded<M> {
    if (a.kind !== 'signed') throw new Imprecise();
    return a;
  }

  private centre(a: Bounded<M>): M {
    return a.kind === 'signed' ? a.value : this.zero.value;
  }

  private radius(a: Bounded<M>): M {
    return a.kind === 'signed' ? this.scaled(a.value, a.error) : a.value;
  }

  private magnitude(value: M): M {
    return this.floats.sign(value) < 0 ? this.floats.negate(value) : value;
  }

  private scaled(value: M, factor: number): M {
    return this.floats.multiply(this.magnitude(value), this.floats.fromNumber(factor));
  }
}
