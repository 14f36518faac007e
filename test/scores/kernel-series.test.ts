import { expect, test } from 'vitest';
import { range } from '../../src/math/partition.js';
import { Random } from '../../src/math/random.js';
import { KernelRidge } from '../../src/scores/kernel-ridge.js';
import { kernelSeries } from '../../src/scores/kernel-series.js';
import { dot } from '../../src/scores/products.js';

const [ROWS, FITTED] = [60, 40];
const random = new Random(0);
const inputsOf = (dimension) => range(dimension).map(() => new Float64Array(ROWS).map(() => random.uniform(-1.7, 1.7)));
const seriesOf = (inputs) => kernelSeries(inputs, FITTED, 0.01, KernelRidge.workspace(ROWS));

test.each([1, 2, 3])(
  'in %i dimensions the terms add up to the kernel, and the moments give their products',
  (dimension) => {
    const inputs = inputsOf(dimension);
    const { columns, gram } = seriesOf(inputs);
    for (const [a, b] of [
      [0, 0],
      [1, 2],
      [7, 59],
    ]) {
      const distance = inputs.reduce((sum, input) => sum + (input[a] - input[b]) ** 2, 0);
      const sum = columns.reduce((sum, column) => sum + column[a] * column[b], 0);
      expect(sum).toBeCloseTo(Math.exp(-distance / dimension), 2);
    }
    const errors = columns.flatMap((left, i) =>
      columns.map((right, j) => Math.abs(gram(i, j) - dot(left, right, FITTED))),
    );
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-9);
  },
);

test('an outlier or a fourth dimension is left to the general method', () => {
  expect(seriesOf([inputsOf(1)[0].with(3, 7)])).toBeUndefined();
  expect(seriesOf(inputsOf(4))).toBeUndefined();
});
