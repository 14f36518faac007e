/** Fills `into[k]` with the function's k-th derivative at x. `into` has at least two entries. */
export type Derivatives = (x: number, into: Float64Array) => void;

export const exp: Derivatives = (x, into) => void into.fill(Math.exp(x));

export const sin: Derivatives = (x, into) => oscillate(Math.sin(x), Math.cos(x), into);

export const cos: Derivatives = (x, into) => oscillate(Math.cos(x), -Math.sin(x), into);

export const log: Derivatives = (x, into) => {
  into[0] = Math.log(x);
  into[1] = 1 / x;
  for (let k = 2; k < into.length; k++) into[k] = (into[k - 1] * (1 - k)) / x;
};

export function power(exponent: number): Derivatives {
  return (x, into) => {
    for (let k = 0, factor = 1; k < into.length; factor *= exponent - k++) {
      into[k] = factor === 0 ? 0 : factor * x ** (exponent - k);
    }
  };
}

/** From s' = s (1 - s), with 1 - s computed on its own so that the tails keep their digits. */
export const sigmoid: Derivatives = (x, into) => {
  const complement = 1 / (1 + Math.exp(x));
  into[0] = 1 / (1 + Math.exp(-x));
  for (let k = 0; k + 1 < into.length; k++) {
    let sum = into[k] * complement;
    for (let j = 0, count = 1; j < k; count = (count * (k - j)) / ++j) sum -= count * into[j] * into[k - j];
    into[k + 1] = sum;
  }
};

export const tanh: Derivatives = (x, into) => {
  sigmoid(2 * x, into);
  into[0] = Math.tanh(x);
  for (let k = 1, scale = 4; k < into.length; k++, scale *= 2) into[k] *= scale;
};

export const softplus: Derivatives = (x, into) => {
  sigmoid(x, into);
  for (let k = into.length - 1; k > 0; k--) into[k] = into[k - 1];
  into[0] = Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
};

/** The value comes from the series whose terms all have one sign, and the derivatives are Hermite functions. */
export const erf: Derivatives = (x, into) => {
  into[1] = (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x);
  let sum = 0;
  for (let n = 3, term = x; Math.abs(x) < 6 && sum + term !== sum; term *= (2 * x * x) / n, n += 2) sum += term;
  into[0] = Math.abs(x) < 6 ? into[1] * sum : Math.sign(x);
  for (let k = 1; k + 1 < into.length; k++) into[k + 1] = -2 * x * into[k] - 2 * (k - 1) * into[k - 1];
};

export const atan: Derivatives = (x, into) => {
  into[0] = Math.atan(x);
  into[1] = 1 / (1 + x * x);
  for (let k = 1; k + 1 < into.length; k++) into[k + 1] = -k * (2 * x * into[k] + (k - 1) * into[k - 1]) * into[1];
};

/** x above zero, and `slope * x` elsewhere. */
export function hinge(slope: number): Derivatives {
  return (x, into) => {
    into[1] = x > 0 ? 1 : slope;
    into[0] = x * into[1];
    for (let k = 2; k < into.length; k++) into[k] = 0;
  };
}

/** `scale * x` above zero, and `floor * (exp(x / width) - 1)` elsewhere. */
export function exponentialHinge(scale: number, floor: number, width: number): Derivatives {
  return (x, into) => {
    into[0] = x > 0 ? scale * x : floor * Math.expm1(x / width);
    into[1] = x > 0 ? scale : (floor * Math.exp(x / width)) / width;
    for (let k = 2; k < into.length; k++) into[k] = x > 0 ? 0 : into[k - 1] / width;
  };
}

function oscillate(value: number, slope: number, into: Float64Array): void {
  into[0] = value;
  into[1] = slope;
  for (let k = 2; k < into.length; k++) into[k] = -into[k - 2];
}
