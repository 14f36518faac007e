import { Random } from '../../src/math/random.js';

export function normal(rows: number, columns: number, seed = 1) {
  const random = new Random(seed);
  return { shape: [rows, columns], data: new Float64Array(rows * columns).map(() => random.normal()) };
}

/** Each row of `weights` makes one new column from those of `z`. */
export function mixed(z, weights: number[][], noise = 0) {
  const [rows, columns] = z.shape;
  const { shape, data } = normal(rows, weights.length, 2 ** 40);
  const entry = (error, at) => {
    const row = Math.floor(at / weights.length);
    return weights[at % weights.length].reduce(
      (sum, weight, k) => sum + weight * z.data[row * columns + k],
      noise * error,
    );
  };
  return { shape, data: data.map(entry) };
}
