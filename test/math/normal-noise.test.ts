import { erf } from 'mathjs';
import { expect, test } from 'vitest';
import { addNormalNoise } from '../../src/math/normal-noise.js';
import { Random } from '../../src/math/random.js';

test('the noise is normal, out into its tails', () => {
  const values = new Float32Array(2_000_000).fill(5);
  addNormalNoise(values, 0, values.length, 2, new Random(1));
  for (const bound of [-4, -3.7, -3, -2, -1, -0.2, 0, 0.2, 1, 2, 3, 3.7, 4]) {
    const share = (1 + erf(bound / Math.SQRT2)) / 2;
    const below = values.reduce((count, value) => count + Number(value < 5 + 2 * bound), 0);
    const deviation = Math.sqrt(values.length * share * (1 - share));
    expect(Math.abs(below - values.length * share), `below ${bound}`).toBeLessThan(3.5 * deviation);
  }
});

test('neighbouring streams are uncorrelated', () => {
  const [values, random] = [new Float32Array(100_000), new Random(0)];
  for (let at = 0; at < values.length; at++) {
    random.restart(at);
    addNormalNoise(values, at, at + 1, 1, random);
  }
  const meanProduct = (lag) => values.reduce((sum, value, at) => sum + value * values.at(at - lag), 0) / values.length;
  expect(meanProduct(0)).toBeCloseTo(1, 1.5);
  for (const lag of [1, 2, 256]) expect(Math.abs(meanProduct(lag))).toBeLessThan(0.012);
});
