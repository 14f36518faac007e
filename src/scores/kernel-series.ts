// The RBF kernel of up to three dimensions as a short series. By Mehler's formula, exp(-(x - y)²) = Σ f_k(x) f_k(y),
// where f_k is a Hermite polynomial under a bell. Products of two of them are sums of a few more, so all products of
// the series' terms follow from a few moments of the data: ten times quicker than multiplying them out.
import { range } from '../math/partition.js';
import { dot } from './products.js';

/** Columns L whose LLᵀ is close to the kernel, and LᵀL over the fitted rows. */
export interface KernelFactor {
  readonly columns: Float64Array[];
  readonly gram: (i: number, j: number) => number;
}

const AXES = 3;
const MAX_DEGREE = 11;
/** Of the cube of moments. */
const SIDE = 2 * MAX_DEGREE + 1;

/**
 * Of standardised inputs, with γ = 1/dimension. Nothing if the terms leave out more than `enough` of the kernel's
 * trace, as with heavy tails. The columns lie in `workspace`.
 */
export function kernelSeries(
  inputs: readonly Float64Array[],
  fitted: number,
  enough: number,
  workspace: Float64Array,
): KernelFactor | undefined {
  if (inputs.length > AXES) return undefined;
  const [rows, dimension] = [inputs[0].length, inputs.length];
  // Any decay below 1 gives the kernel. This one gives its eigenfunctions under normal inputs.
  const decay = 1 / (1 + dimension / 4 + Math.sqrt((dimension / 4) ** 2 + dimension / 2));
  const stretch = Math.sqrt((2 * (1 - decay ** 2)) / decay / dimension);
  const bell = new Float64Array(rows).fill((1 - decay ** 2) ** (dimension / 4));
  for (const input of inputs)
    for (let i = 0; i < rows; i++) bell[i] *= Math.exp(((decay - 1) / dimension) * input[i] ** 2);
  const polynomials = range(AXES).map((axis) => new Hermite(inputs.at(axis), stretch, rows));

  const [columns, terms]: [Float64Array[], number[][]] = [[], []];
  let degree = -1;
  for (let left = rows; !(left <= enough);) {
    if (++degree > MAX_DEGREE) return undefined;
    for (const term of termsOf(degree, dimension)) {
      const column = workspace.subarray(columns.length * rows, (columns.length + 1) * rows);
      multiplyInto(column, decay ** (degree / 2), bell, ...term.map((k, axis) => polynomials[axis].of(k)));
      left -= dot(column, column);
      columns.push(column);
      terms.push(term);
    }
  }

  const moments = momentsOf(polynomials, bell.subarray(0, fitted), 2 * degree, dimension);
  const products = range(degree + 1).map((i) => range(degree + 1).map((j) => productOf(i, j, decay)));
  return { columns, gram: (i, j) => gramEntry(terms[i], terms[j], products, moments) };
}

// prettier-ignore
function gramEntry(a: number[], b: number[], products: Float64Array[][], moments: Float64Array): number {
  const first = products[a[0]][b[0]], second = products[a[1]][b[1]], third = products[a[2]][b[2]];
  const highest = ((a[0] + b[0]) * SIDE + a[1] + b[1]) * SIDE + a[2] + b[2];
  let sum = 0;
  for (let p = 0; p < first.length; p++) {
    for (let q = 0; q < second.length; q++) {
      const line = highest - 2 * (p * SIDE + q) * SIDE;
      for (let r = 0; r < third.length; r++) sum += first[p] * second[q] * third[r] * moments[line - 2 * r];
    }
  }
  return sum;
}

/** The orthonormal Hermite polynomials of one input, worked out as far as they are asked for. */
class Hermite {
  private readonly known: Float64Array[];

  constructor(input: Float64Array | undefined, stretch: number, rows: number) {
    this.known = [new Float64Array(rows).fill(1), ...(input ? [input.map((value) => stretch * value)] : [])];
  }

  of(degree: number): Float64Array {
    const { known } = this;
    for (let k = known.length; k <= degree; k++) {
      const [x, last, before, next] = [known[1], known[k - 1], known[k - 2], new Float64Array(known[0].length)];
      const [up, down] = [1 / Math.sqrt(k), Math.sqrt((k - 1) / k)];
      for (let i = 0; i < next.length; i++) next[i] = up * x[i] * last[i] - down * before[i];
      known.push(next);
    }
    return known[degree];
  }
}

/** The ways to share a degree among the axes that there are. */
function termsOf(degree: number, dimension: number): number[][] {
  const all = range(degree + 1).flatMap((p) => range(degree + 1 - p).map((q) => [degree - p - q, p, q]));
  return all.filter((term) => term.every((k, axis) => k === 0 || axis < dimension));
}

/** [p][q][r]: the sum over the rows of bell² times the axes' polynomials of those degrees. */
function momentsOf(polynomials: readonly Hermite[], bell: Float64Array, degree: number, dimension: number) {
  const degrees = (axis: number, used: number) => range(axis < dimension ? degree - used + 1 : 1);
  const [moments, partial] = [new Float64Array(SIDE ** AXES), new Float64Array(bell.length)];
  for (const p of degrees(0, 0)) {
    for (const q of degrees(1, p)) {
      multiplyInto(partial, 1, bell, bell, polynomials[0].of(p), polynomials[1].of(q));
      for (const r of degrees(2, p + q)) moments[(p * SIDE + q) * SIDE + r] = dot(partial, polynomials[2].of(r));
    }
  }
  return moments;
}

function multiplyInto(into: Float64Array, weight: number, ...[a, b, c, d]: Float64Array[]): void {
  for (let i = 0; i < into.length; i++) into[i] = weight * a[i] * b[i] * c[i] * d[i];
}

/** The product of two of an axis's weighted polynomials, as a sum of plain ones of degrees i + j, i + j - 2, …. */
function productOf(i: number, j: number, decay: number): Float64Array {
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  return new Float64Array(Math.min(i, j) + 1).map((_, m) => {
    const size = Math.sqrt(decay ** (i + j) * factorial(i) * factorial(j) * factorial(i + j - 2 * m));
    return size / (factorial(m) * factorial(i - m) * factorial(j - m));
  });
}
