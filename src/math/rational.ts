import { createFractionClass, type Fraction } from 'mathjs';

/** An exact fraction in lowest terms: sign `s`, numerator `n` and denominator `d`, all BigInt. */
export type Rational = Fraction;

const FractionClass = createFractionClass({});
const FITS_A_DOUBLE = 2n ** 400n;

export function rational(numerator: bigint | number, denominator: bigint | number = 1n): Rational {
  return new FractionClass(BigInt(numerator), BigInt(denominator));
}

export const ZERO = rational(0);
export const ONE = rational(1);

/** The exact value of a decimal such as `-1.25e-9`. The caller bounds the exponent. */
export function parseDecimal(text: string): Rational {
  const [mantissa, exponent = '0'] = text.toLowerCase().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent) - fraction.length;
  return shift >= 0 ? rational(digits * 10n ** BigInt(shift)) : rational(digits, 10n ** BigInt(-shift));
}

/** The shortest decimal that reads back as this finite double, so 0.1 is 1/10. */
export function fromNumber(value: number): Rational {
  return parseDecimal(String(value));
}

/** The value as `mantissa * 2^exponent`, also where it lies outside the range of doubles. */
export function toScaledNumber({ s, n, d }: Rational): { mantissa: number; exponent: number } {
  const dropped = (part: bigint) => (part < FITS_A_DOUBLE ? 0 : bitLength(part) - 64);
  const [fromTop, fromBottom] = [dropped(n), dropped(d)];
  return {
    mantissa: (Number(s) * Number(n >> BigInt(fromTop))) / Number(d >> BigInt(fromBottom)),
    exponent: fromTop - fromBottom,
  };
}

export function toNumber(value: Rational): number {
  const { mantissa, exponent } = toScaledNumber(value);
  return mantissa * 2 ** exponent;
}

export function isInteger(value: Rational): boolean {
  return value.d === 1n;
}

/** The bits that the value takes up, rounded up to whole hexadecimal digits. */
export function sizeInBits({ n, d }: Rational): number {
  return Math.max(bitLength(n), bitLength(d));
}

function bitLength(value: bigint): number {
  return 4 * value.toString(16).length;
}

/** As the model language would write it: `3`, `0.25`, `1e-9` or `2/3`. */
export function formatRational(value: Rational): string {
  const approximate = toNumber(value);
  return Number.isFinite(approximate) && fromNumber(approximate).equals(value)
    ? String(approximate)
    : value.toFraction();
}
