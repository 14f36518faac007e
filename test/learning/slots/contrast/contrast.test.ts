import fc from 'fast-check';
import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { differentiate, hostTensor, mapValues, tf } from '../../../../src/learning/engine/tensors.js';
import { descendBasis, localContrast } from '../../../../src/learning/slots/contrast/basis-descent.js';
import {
  contrastOf,
  jacobians,
  KINKED,
  slotLengths,
  SMOOTH,
} from '../../../../src/learning/slots/contrast/contrast.js';
import { Gradients } from '../../../../src/learning/slots/contrast/gradients.js';
import { newPerceptron } from '../../../../src/learning/training/perceptron.js';
import { Random } from '../../../../src/math/random.js';
import { compiledEngine } from '../../engine/engines.js';

const SLOTS = [2, 1, 2];
const POINTS = [
  [0.3, -1.1, 0.7, 0.2, -0.4],
  [-0.9, 0.5, 1.3, -0.6, 0.8],
];

/** The decoder again, in doubles and without tensors. */
function decode(weights, activation, z) {
  const times = (row, name) =>
    Matrix.rowVector(row).mmul(Matrix.from1DArray(...weights[name].shape, weights[name].data));
  const layer = (row, i) =>
    times(row, `decoder.weight${i}`).addRowVector(weights[`decoder.bias${i}`].data).getRow(0).map(activation);
  return times(layer(layer(z, 0), 1), 'decoder.last')
    .add(times(z, 'decoder.skip'))
    .getRow(0);
}

function contrastByDifferences(weights, activation) {
  let total = 0;
  for (const z of POINTS) {
    const columns = z.map((value, i) => {
      const [up, down] = [1e-5, -1e-5].map((step) => decode(weights, activation, z.with(i, value + step)));
      return up.map((output, n) => (output - down[n]) / 2e-5);
    });
    for (let n = 0; n < columns[0].length; n++) {
      const [a, b, c] = [[0, 1], [2], [3, 4]].map((slot) => Math.hypot(...slot.map((i) => columns[i][n])));
      total += a * b + a * c + b * c;
    }
  }
  return total / POINTS.length;
}

test.each([
  ['smooth', SMOOTH, (x) => x / (1 + Math.exp(-x))],
  ['kinked', KINKED, (x) => Math.max(x, 0.2 * x)],
])("a %s decoder's contrast and its gradient agree with finite differences", async (_, bend, activation) => {
  const random = new Random(1);
  const weights = mapValues(newPerceptron('decoder', hostTensor([5, 4]), [6, 7], random), ({ shape }) =>
    hostTensor(shape, () => 0.6 * random.normal()),
  );
  const compiled = await compiledEngine.compile(
    (inputs) => {
      const { terms, gradients } = differentiate(inputs, (varied) => ({
        loss: contrastOf(slotLengths(jacobians(varied, tf.tensor(POINTS), bend), SLOTS)),
      }));
      return { ...terms, ...gradients };
    },
    mapValues(weights, ({ shape }) => shape),
  );
  const results = await compiled.run(mapValues(weights, ({ data }) => data));
  expect(results.loss[0]).toBeCloseTo(contrastByDifferences(weights, activation), 4);
  for (const [name, { shape, data }] of Object.entries(weights)) {
    data.forEach((value, i) => {
      const [up, down] = [1e-4, -1e-4].map((step) =>
        contrastByDifferences({ ...weights, [name]: { shape, data: [...data].with(i, value + step) } }, activation),
      );
      expect(results[name][i], `${name}[${i}]`).toBeCloseTo((up - down) / 2e-4, 3);
    });
  }
});

// Example 2 of the paper: x = A B z.
// prettier-ignore
const A = new Matrix([[1, 0], [1, 0], [1, 1], [0, 1], [0, 1]]);
const ROWS = new Gradients(Float64Array.from(A.to1DArray()), 2);
const entry = fc.integer({ min: -300, max: 300 }).map((n) => n / 100);
const matrices = fc.tuple(entry, entry, entry, entry);

test('Example 2: the contrast and its gradient have their closed forms, in the engine and on the host', async () => {
  const compiled = await compiledEngine.compile(
    (inputs) => {
      const { terms, gradients } = differentiate(inputs, ({ B }) => ({
        loss: contrastOf(slotLengths(tf.expandDims(tf.matMul(B, tf.tensor(A.to2DArray()), true, true), 1), [1, 1])),
      }));
      return { ...terms, ...gradients };
    },
    { B: [2, 2] },
  );
  await fc.assert(
    fc.asyncProperty(matrices, async ([a, b, c, d]) => {
      fc.pre(![a, b, c, d, a + c, b + d].includes(0));
      const { abs, sign } = Math;
      const closed = 2 * abs(a * b) + 2 * abs(c * d) + abs((a + c) * (b + d));
      const slope = (own, beside, below, across) =>
        2 * sign(own) * abs(beside) + sign(own + below) * abs(beside + across);
      const { loss, B } = await compiled.run({ B: Float32Array.of(a, b, c, d) });
      expect(loss[0]).toBeCloseTo(closed, 3);
      expect([...B]).toEqual(
        [slope(a, b, c, d), slope(b, a, d, c), slope(c, d, a, b), slope(d, c, b, a)].map((v) => expect.closeTo(v, 3)),
      );
      const turned = ROWS.along(Matrix.from1DArray(2, 2, [a, b, c, d]));
      expect(5 * localContrast(turned, [1, 1], 0).contrast).toBeCloseTo(closed, 9);
    }),
  );
});

test('Example 2: descent at constant volume ends at the sources', () => {
  const { basis } = descendBasis(ROWS, [1, 1], Matrix.from1DArray(2, 2, [1, 0.4, -0.3, 1]), 'shears', 50);
  expect(Math.max(Math.abs(basis.get(0, 1)), Math.abs(basis.get(1, 0)))).toBeLessThan(0.02);
});

test("the host's slopes agree with finite differences", () => {
  const random = new Random(2);
  const rows = new Gradients(
    Float64Array.from({ length: 100 }, () => random.normal()),
    5,
  );
  const { slopes } = localContrast(rows, SLOTS);
  for (let i = 0; i < 5; i++) {
    for (let j = 0; j < 5; j++) {
      const at = (step) => localContrast(rows.along(Matrix.eye(5).set(i, j, +(i === j) + step)), SLOTS).contrast;
      expect(slopes.get(i, j)).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 6);
    }
  }
});
