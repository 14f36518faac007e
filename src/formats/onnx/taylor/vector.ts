/**
 * Numbers, each with the variance of its rounding error in units of the squared unit roundoff. Errors are added as if
 * independent: worst-case bounds grow by the root of a layer's width at every layer, and soon swallow real values.
 */
export interface Vector {
  readonly values: Float64Array;
  readonly variances: Float64Array;
}

/** A tensor's partial derivatives, in the order of a `Partials`. One that is exactly zero throughout is missing. */
export type Jet = readonly (Vector | undefined)[];

/** From standard deviations to the reported error. The margin covers errors that are not independent after all. */
const ERROR_PER_DEVIATION = 512 * 2 ** -53;

export function errorsOf({ values, variances }: Vector): Float64Array {
  const errors = new Float64Array(values.length);
  for (let i = 0; i < errors.length; i++) {
    errors[i] = ERROR_PER_DEVIATION * Math.max(Math.sqrt(variances[i]), Math.abs(values[i]));
  }
  return errors;
}

export function exact(values: Float64Array): Vector {
  return { values, variances: new Float64Array(values.length) };
}

export function zeros(size: number): Vector {
  return exact(new Float64Array(size));
}

export function unlessZero(vector: Vector | undefined): Vector | undefined {
  if (!vector) return undefined;
  const { values, variances } = vector;
  for (let i = 0; i < values.length; i++) if (values[i] !== 0 || variances[i] !== 0) return vector;
  return undefined;
}

export function sumOf(a: Vector, b: Vector): Vector {
  const { values, variances } = zeros(a.values.length);
  for (let i = 0; i < values.length; i++) {
    const sum = (values[i] = a.values[i] + b.values[i]);
    variances[i] = a.variances[i] + b.variances[i] + sum * sum;
  }
  return { values, variances };
}

/** Adds `factor * a * b`, entry by entry. An exact zero times anything is zero, even beside a pole. */
export function addProduct({ values, variances }: Vector, factor: number, a: Vector, b: Vector): void {
  const [xs, xVariances, ys, yVariances] = [a.values, a.variances, b.values, b.variances];
  for (let i = 0; i < values.length; i++) {
    const x = xs[i];
    const y = ys[i];
    const xVariance = xVariances[i];
    const yVariance = yVariances[i];
    if ((x === 0 && xVariance === 0) || (y === 0 && yVariance === 0)) continue;
    const term = factor * x * y;
    const sum = (values[i] += term);
    const inherited = (x * x + 2 ** -106 * xVariance) * yVariance + y * y * xVariance;
    variances[i] += factor * factor * inherited + term * term + sum * sum;
  }
}

/** Entry i is entry `table[i]` of the source, or zero where that is negative. */
export function gathered(source: Vector, table: Int32Array): Vector {
  const { values, variances } = zeros(table.length);
  for (let i = 0; i < table.length; i++) {
    const from = table[i];
    if (from < 0) continue;
    values[i] = source.values[from];
    variances[i] = source.variances[from];
  }
  return { values, variances };
}

/** Adds entry i of the source to entry `table[i]`, unless that is negative. */
export function scattered(source: Vector, table: Int32Array, size: number): Vector {
  const { values, variances } = zeros(size);
  for (let i = 0; i < table.length; i++) {
    const to = table[i];
    if (to < 0) continue;
    const sum = (values[to] += source.values[i]);
    variances[to] += source.variances[i] + sum * sum;
  }
  return { values, variances };
}
