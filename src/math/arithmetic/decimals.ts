import { createBigNumberClass, type BigNumber } from 'mathjs';
import type { Floats } from './bounded.js';

/** The digits of one element of a BigNumber's `d`. */
const LIMB = 1e7;

/** mathjs big numbers with this many significant digits. */
export function decimals(digits: number): Floats<BigNumber> {
  const Big = createBigNumberClass({ config: { precision: digits } });
  // One call costs as much as hundreds of products, and a model's latents often share their functions and points.
  const applied = new Map<string, BigNumber>();
  let pi: BigNumber | undefined;
  return {
    roundoff: 10 ** (1 - digits),
    cost: digits,
    pi: () => (pi ??= new Big(-1).acos()),
    from: ({ s, n, d }) => new Big(String(s * n)).div(String(d)),
    fromNumber: (value) => new Big(value),
    add: (a, b) => a.add(b),
    negate: (a) => a.neg(),
    multiply: (a, b) => a.mul(b),
    divide: (a, b) => a.div(b),
    apply(name, a) {
      const key = `${name} ${a.toString()}`;
      if (!applied.has(key)) applied.set(key, name === 'log' ? a.ln() : a[name]());
      return applied.get(key)!;
    },
    sign: (a) => (a.isZero() ? 0 : a.s),
    ratio: (a, b) => 2 ** (log2Size(a) - log2Size(b)),
    log2Size,
    toNumber: (a) => a.toNumber(),
  };
}

/** From the leading limbs, since converting to a double goes through a string. */
function log2Size({ d: [first, second = 0, third = 0], e }: BigNumber): number {
  return Math.log2(first + (second + third / LIMB) / LIMB) + 7 * Math.floor(e / 7) * Math.log2(10);
}
