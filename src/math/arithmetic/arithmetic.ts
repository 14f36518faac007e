import type { Budget } from '../budget.js';
import type { Rational } from '../rational.js';

/** This arithmetic cannot tell; a more precise one may. */
export class Imprecise extends Error {}

export type Elementary = 'sin' | 'cos' | 'exp' | 'log' | 'sqrt' | 'tanh' | 'sigmoid' | 'softplus';

/** What an arithmetic has been up to during one question. */
export interface Meter {
  budget: Budget;
  /** How often a number was taken for zero only because all its digits cancelled. */
  beliefs: number;
  /** How often a term was too small to leave a trace in a sum, so that a later cancellation may hide it. */
  absorptions: number;
}

/**
 * Numbers that know whether they are zero. The decision procedures are written once against this, and run exactly, in
 * doubles with error bounds, or with more digits.
 */
export interface Arithmetic<T> {
  readonly isExact: boolean;
  /** Every exact zero is this very value, so `=== zero` finds the work that can be skipped. */
  readonly zero: T;
  readonly one: T;
  pi(): T;
  from(value: Rational): T;
  /** A number computed elsewhere, with its absolute error. */
  measured(value: number, error: number): T;

  add(a: T, b: T): T;
  negate(a: T): T;
  multiply(a: T, b: T): T;
  /** The divisor must be certainly nonzero. */
  divide(a: T, b: T): T;
  /** The argument must lie in the function's domain. */
  apply(name: Elementary, a: T): T;

  isCertainlyNonzero(a: T): boolean;
  /** Zero also where all digits cancelled, which counts as a belief. Throws `Imprecise` where too few were known. */
  sign(a: T): number;
  /** Of the magnitude, or of the bound on it where the number may be zero. */
  log2Size(a: T): number;
  /** 1 where the number may be zero. */
  relativeError(a: T): number;
  /** 0 where the number may be zero. */
  toNumber(a: T): number;
}

/** a - b * c */
export function subtractProduct<T>(field: Arithmetic<T>, a: T, b: T, c: T): T {
  return b === field.zero || c === field.zero ? a : field.add(a, field.negate(field.multiply(b, c)));
}

export function dot<T>(field: Arithmetic<T>, a: readonly T[], b: readonly T[]): T {
  let sum = field.zero;
  for (let i = 0; i < a.length; i++) sum = field.add(sum, field.multiply(a[i], b[i]));
  return sum;
}

/** The positions of the nonzero entries. */
export function supportOf<T>(field: Arithmetic<T>, vector: readonly T[]): number[] {
  const support: number[] = [];
  for (let i = 0; i < vector.length; i++) if (field.sign(vector[i]) !== 0) support.push(i);
  return support;
}

/** The vector for a reader: scaled so that its first nonzero entry is 1, or its largest if that is far larger. */
export function readableDirection<T>(field: Arithmetic<T>, vector: readonly T[]): number[] {
  const nonzero = vector.filter((entry) => field.isCertainlyNonzero(entry));
  const largest = nonzero.reduce((a, b) => (field.log2Size(b) > field.log2Size(a) ? b : a));
  const unit = field.log2Size(largest) - field.log2Size(nonzero[0]) > 40 ? largest : nonzero[0];
  return vector.map((entry) => Number(field.toNumber(field.divide(entry, unit)).toPrecision(10)) + 0);
}
