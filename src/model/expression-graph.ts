import { isInteger, ONE, rational, ZERO } from '../math/rational.js';
import { ExpressionError, MAX_CONSTANT_BITS, NodeStore, Op, tooManyDigits, type NodeId } from './node-store.js';

export { ExpressionError, MAX_NODES, Op, variableKey, type NodeId, type Variable } from './node-store.js';

export type UnaryFunction =
  'sin' | 'cos' | 'tan' | 'exp' | 'log' | 'sqrt' | 'tanh' | 'abs' | 'sigmoid' | 'softplus' | 'relu';

const MAX_EXPONENT = 1_000_000n;

/**
 * All of a model's expressions and their derivatives. Constants are folded exactly, so a term multiplied by a
 * constant zero disappears. Knows nothing of names or source text.
 */
export class ExpressionGraph extends NodeStore {
  readonly zero = this.constant(ZERO);
  readonly one = this.constant(ONE);
  readonly pi = this.node(Op.pi, 0, 0);

  add(a: NodeId, b: NodeId): NodeId {
    if (a === this.zero) return b;
    if (b === this.zero) return a;
    const x = this.constantValue(a);
    const y = x && this.constantValue(b);
    if (x && y) return this.constant(x.add(y));
    if (this.negated(a) === b || this.negated(b) === a) return this.zero;
    return this.node(Op.add, Math.min(a, b), Math.max(a, b));
  }

  subtract(a: NodeId, b: NodeId): NodeId {
    return this.add(a, this.negate(b));
  }

  /** Adds in a balanced tree, which keeps rounding errors and derivatives of long sums small. */
  sum(terms: readonly NodeId[]): NodeId {
    const nonzero = terms.filter((term) => term !== this.zero);
    const part = (from: number, to: number): NodeId => {
      const middle = (from + to) >>> 1;
      return to - from === 1 ? nonzero[from] : this.add(part(from, middle), part(middle, to));
    };
    return nonzero.length === 0 ? this.zero : part(0, nonzero.length);
  }

  negate(a: NodeId): NodeId {
    const x = this.constantValue(a);
    return x ? this.constant(x.neg()) : (this.negated(a) ?? this.node(Op.negate, a, a));
  }

  multiply(a: NodeId, b: NodeId): NodeId {
    if (a === this.zero || b === this.zero) return this.zero;
    if (a === this.one) return b;
    if (b === this.one) return a;
    const x = this.constantValue(a);
    const y = x && this.constantValue(b);
    if (x && y) return this.constant(x.mul(y));
    return this.node(Op.multiply, Math.min(a, b), Math.max(a, b));
  }

  divide(a: NodeId, b: NodeId): NodeId {
    if (b === this.zero) throw new ExpressionError('This divides by zero.');
    const y = this.constantValue(b);
    if (y) return this.multiply(a, this.constant(y.inverse()));
    return a === this.zero ? this.zero : this.node(Op.divide, a, b);
  }

  power(base: NodeId, exponent: NodeId): NodeId {
    const x = this.constantValue(base);
    const y = this.constantValue(exponent);
    if (y && y.s < 0n) return this.divide(this.one, this.power(base, this.negate(exponent)));
    if (exponent === this.zero || base === this.one) return this.one;
    if (exponent === this.one || (y && base === this.zero)) return base;
    if (y && y.d === 2n) return this.power(this.apply('sqrt', base), this.constant(rational(y.n)));
    if (!y || !isInteger(y)) return this.apply('exp', this.multiply(exponent, this.apply('log', base)));
    if (y.n > MAX_EXPONENT) throw new ExpressionError(`Whole exponents may be at most ${MAX_EXPONENT}.`);
    if (!x) return this.node(Op.power, base, exponent);
    if (Math.log2(Number(x.n > x.d ? x.n : x.d)) * Number(y.n) > MAX_CONSTANT_BITS) throw tooManyDigits();
    return this.constant(rational((x.s * x.n) ** y.n, x.d ** y.n));
  }

  gate(condition: NodeId, value: NodeId): NodeId {
    const known = this.constantValue(condition);
    if (known) return known.compare(ZERO) > 0 ? value : this.zero;
    return value === this.zero ? this.zero : this.node(Op.gate, condition, value);
  }

  max(a: NodeId, b: NodeId): NodeId {
    return this.choose(this.subtract(a, b), a, b);
  }

  min(a: NodeId, b: NodeId): NodeId {
    return this.choose(this.subtract(b, a), a, b);
  }

  leakyRelu(a: NodeId, slope: NodeId): NodeId {
    return this.multiply(a, this.choose(a, this.one, slope));
  }

  apply(name: UnaryFunction, a: NodeId): NodeId {
    if (name === 'relu') return this.gate(a, a);
    if (name === 'abs') return this.leakyRelu(a, this.integer(-1));
    if (name === 'tan') return this.divide(this.apply('sin', a), this.apply('cos', a));
    const x = this.constantValue(a);
    if (name === 'log' && x && x.compare(ZERO) <= 0) throw new ExpressionError('log needs a number above zero.');
    if (name === 'sqrt' && x && x.compare(ZERO) < 0) throw new ExpressionError('A negative number has no real root.');
    if (a === this.zero && (name === 'sin' || name === 'tanh' || name === 'sqrt')) return this.zero;
    if (a === this.zero && (name === 'cos' || name === 'exp')) return this.one;
    if (a === this.one && name === 'log') return this.zero;
    if (a === this.one && name === 'sqrt') return this.one;
    return this.node(Op[name], a, a);
  }

  /** One value or the other, never their difference, so that the one not chosen leaves no rounding error behind. */
  private choose(condition: NodeId, ifPositive: NodeId, otherwise: NodeId): NodeId {
    const notPositive = this.subtract(this.one, this.gate(condition, this.one));
    return this.add(this.gate(condition, ifPositive), this.multiply(notPositive, otherwise));
  }

  private negated(id: NodeId): NodeId | undefined {
    return this.op(id) === Op.negate ? this.left(id) : undefined;
  }
}
