import fc from 'fast-check';
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { columnScales, standardise } from '../../../src/learning/column-scales.js';
import { randomMixing } from '../../../src/learning/simulation/random-mixing.js';
import { simulate } from '../../../src/learning/simulation/simulate.js';
import { Random } from '../../../src/math/random.js';
import { ARM, modelOf, THREE_ACTIONS } from '../models.js';

/** The arrays as nested lists. */
function simulated(text, options = {}, beside?) {
  const { arrays, notes } = simulate(modelOf(text, beside), { samples: 2000, seed: 1, ...options });
  const nest = ({ shape, data }) =>
    shape
      .slice(1)
      .reduceRight(
        (items, length) =>
          Array.from({ length: items.length / length }, (_, i) => items.slice(i * length, (i + 1) * length)),
        [...data],
      );
  return { arrays, notes, x: nest(arrays.x), z: nest(arrays.z), a: arrays.a && nest(arrays.a) };
}

function expectNoise(values, deviation) {
  const { means, deviations } = columnScales(values, 1);
  expect(Math.abs(means[0])).toBeLessThan(0.1 * deviation);
  expect(deviations[0] / deviation).toBeCloseTo(1, 0.8);
}

describe('shapes', () => {
  test.each([
    [THREE_ACTIONS, {}, { x: [7, 20], z: [7, 3], a: [7, 3] }],
    [THREE_ACTIONS, { steps: 4, observed: 5 }, { x: [7, 5], z: [7, 3], a: [7, 3] }],
    [ARM, {}, { x: [7, 2, 20], z: [7, 2, 2], a: [7, 1, 1] }],
    [ARM, { steps: 5 }, { x: [7, 5, 20], z: [7, 5, 2], a: [7, 4, 1] }],
    ['latent z\nnext z = lag(z, 3)', {}, { x: [7, 4, 20], z: [7, 4, 1] }],
    ['latent z\naction a\nnext z = lag(a, 2)', {}, { x: [7, 3, 20], z: [7, 3, 1], a: [7, 2, 1] }],
    ['latent s[2]\nobserve px[r, c] = r * s[c] for r in 1..3, c in 1..2', {}, { x: [7, 6], z: [7, 2] }],
    ['latent z[15]\nz[i] -> z[i] for i in 1..15', {}, { x: [7, 2, 30], z: [7, 2, 15] }],
  ])('%j with %j', (text, options, shapes) => {
    const { arrays } = simulated(text, { samples: 7, ...options });
    expect(Object.fromEntries(Object.entries(arrays).map(([name, { shape }]) => [name, shape]))).toEqual(shapes);
  });
});

describe('mechanisms', () => {
  test("any graph gets the benchmark's", () => {
    const bits = (columns) =>
      fc.array(fc.array(fc.nat(1), { minLength: columns, maxLength: columns }), { minLength: 3, maxLength: 3 });
    const written = (rows) => `[${rows.map((row) => row.join(', ')).join('; ')}]`;
    const property = fc.property(bits(3), bits(2), (time, action) => {
      fc.pre(time.flat().includes(1));
      const text = `latent z[3]\naction a[2] in (-2, 2)\nnoise z = 0\ngraph time = ${written(time)}\ngraph action = ${written(action)}`;
      const { z, a } = simulated(text, { samples: 3 });
      z.forEach(([past, now], n) =>
        now.forEach((value, i) => {
          const sines = (row, causes) =>
            row.reduce((sum, on, j) => sum + on * Math.sin(((i + 3) / Math.PI) * causes[j] + i), 0);
          expect(value).toBeCloseTo(time[i][i] * past[i] + sines(time[i], past) / 2 + sines(action[i], a[n][0]), 5);
        }),
      );
    });
    fc.assert(property, { numRuns: 20 });
  });

  test('`next` reads each lag of latents and actions, beside a latent that has only edges', () => {
    const { z, a } = simulated('latent u, v\naction a\nnext u = u / 2 - lag(v, 2) + a + 3 * lag(a, 2)\nv -> v', {
      steps: 4,
    });
    expectNoise(
      z.map((steps) => steps[1][0]),
      1,
    );
    for (const t of [2, 3]) {
      expectNoise(
        z.map((s, n) => s[t][0] - (s[t - 1][0] / 2 - s[t - 2][1] + a[n][t - 1][0] + 3 * a[n][t - 2][0])),
        0.01,
      );
      expectNoise(
        z.map((s) => s[t][1] - s[t - 1][1] - Math.sin((4 / Math.PI) * s[t - 1][1] + 1) / 2),
        0.01,
      );
    }
  });

  test('noise may vary, and observations have their own', () => {
    const { x, z, a } = simulated(
      'latent z\naction a in (1, 5)\nnext z = a\nnoise z = a / 10\nobserve x = z^2\nnoise observe = 0.5',
    );
    expectNoise(
      z.map(([value], n) => (value - a[n][0]) / a[n][0]),
      0.1,
    );
    expectNoise(
      x.map(([value], n) => value - z[n][0] ** 2),
      0.5,
    );
  });

  test('a trained network is a generator', () => {
    const beside = path.join(import.meta.dirname, '../../formats/onnx/fixtures/model.ident');
    const text = 'latent s[4]\nobserve x = onnx("ordinary-tanh.script.onnx", s)\nnoise observe = 0';
    const { x, z } = simulated(text, { samples: 5 }, beside);
    const [{ values }] = modelOf(text, beside).generator.network.derivatives(z[4], [[]]);
    expect(x[4]).toEqual([...values].map(Math.fround));
  });
});

describe('domains', () => {
  test('regimes are exclusive, and the control is one of them', () => {
    const { a } = simulated(
      'latent z\naction k[2] onehot\naction c[2] onehot or none\naction d in {1, 5}\nk, c, d -> z',
    );
    const seen = (from, to) => [...new Set(a.map((row) => row.slice(from, to).join('')))].sort();
    expect([seen(0, 2), seen(2, 4), seen(4, 5)]).toEqual([
      ['01', '10'],
      ['00', '01', '10'],
      ['1', '5'],
    ]);
  });

  test('`where` holds at every step: for latents, for actions, and for an action in the state it is taken in', () => {
    const text = 'latent p, q\naction a, b\nnext p = p + a\nnext q = q + b\nwhere p > q\nwhere b > 0\nwhere a * p < 0';
    const { z, a } = simulated(text, { steps: 4, samples: 300 });
    expect(z.flat().every(([p, q]) => p > q)).toBe(true);
    expect(a.every((steps, n) => steps.every(([a, b], t) => b > 0 && a * z[n][t][0] < 0))).toBe(true);
  });

  test('latents without mechanisms fill their domains', () => {
    const { z } = simulated('latent u, v in (0, 1)\nwhere u + v < 1\nobserve x[1] = u\nobserve x[2] = v');
    expect(z.every(([u, v]) => u > 0 && v > 0 && u + v < 1)).toBe(true);
    expect(columnScales(z.flat(), 2).means[0]).toBeCloseTo(1 / 3, 1);
  });

  test.each([
    ['latent z in (0, 1)\nnext z = z + 1', /take z outside the declared interval/],
    ['latent z, idle\nz -> z', /idle has no parent/],
  ])('%j gets a note', (text, note) => expect(simulated(text).notes.join()).toMatch(note));
});

describe('the random mixing', () => {
  test('is standardised', () => {
    const { means, deviations } = columnScales(simulated(ARM).arrays.x.data, 20);
    for (const mean of means) expect(mean).toBeCloseTo(0, 2);
    for (const deviation of deviations) expect(deviation).toBeCloseTo(1, 2);
  });

  test.each([3, 4, 7])('to %i coordinates is a nonlinear function of full rank', (width) => {
    const points = [
      [1, 2, -1],
      [1.01, 2, -1],
      [1, 2.01, -1],
      [1, 2, -0.99],
      [-1, -2, 1],
      [0, 0, 0],
      [1, 2, -1],
    ];
    const x = Matrix.from1DArray(7, width, [
      ...randomMixing(Float32Array.from(points.flat()), 3, width, new Random(3)),
    ]);
    expect(x.getRow(6)).toEqual(x.getRow(0));
    const jacobian = x
      .subMatrix(1, 3, 0, width - 1)
      .subRowVector(x.getRow(0))
      .transpose();
    expect(new SingularValueDecomposition(jacobian).condition).toBeLessThan(1000);
    expect(x.getRowVector(0).add(x.getRowVector(4)).sub(x.getRowVector(5).mul(2)).norm()).toBeGreaterThan(0.1);
  });
});

test('a few frames get the same mixing as many, up to the scale of each coordinate', () => {
  const z = Float32Array.from({ length: 3 * 9 }, (_, i) => Math.sin(i * i));
  const [few, many] = [z.subarray(0, 3 * 5), z].map((frames) => randomMixing(frames, 3, 7, new Random(3)));
  const start = many.subarray(0, few.length);
  standardise(start, columnScales(start, 7)).forEach((value, at) => expect(few[at]).toBeCloseTo(value, 4));
});

test('the seed decides everything', () => {
  expect(simulated(ARM).arrays).toEqual(simulated(ARM).arrays);
  expect(simulated(ARM, { seed: 2 }).z[0]).not.toEqual(simulated(ARM).z[0]);
});

test.each([
  ['', {}, /no latents/],
  ['latent z\nnext z = lag(z, 2)', { steps: 2 }, /--steps must be at least 3/],
  ['latent z\nnext z = log(z)', {}, /The mean of z is NaN at z = -/],
  ['latent z\nnext z = z^3', { steps: 40 }, /The mean of z is .* fewer steps/],
  ['latent z\nnext z = z\nnoise z = z', {}, /The noise of z is -/],
  ['latent z\nobserve x = sqrt(z)', {}, /x is NaN at z = -/],
  ['latent z in (0, 1)\nwhere z > 2', {}, /satisfies `where`/],
  ['latent z\nnext z = z + 100\nwhere z < 10', {}, /satisfies `where`/],
  [ARM, { samples: 1e12 }, /at most a billion numbers/],
  [ARM, { observed: 1 }, /at least the number of latents/],
])('%j with %j is refused', (text, options, message) => expect(() => simulated(text, options)).toThrow(message));
