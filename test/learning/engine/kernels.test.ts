import { expect, test } from 'vitest';
import { KERNELS } from '../../../src/learning/engine/kernels.js';
import { differentiate, hostTensor, mapValues, stopGradient, tf } from '../../../src/learning/engine/tensors.js';
import { onBackend } from '../../../src/learning/engine/trace.js';
import { Random } from '../../../src/math/random.js';
import { compiledEngine, expectClose, oracleEngine } from './engines.js';

const SHAPES = { a: [3, 4], b: [3, 4], row: [4], column: [3, 1], one: [], cube: [2, 3, 4], other: [2, 3, 4] };
const positive = (x) => tf.add(tf.abs(x), 0.5);
const each = (names, make) => Object.fromEntries(names.split(' ').map((name) => [name, make(tf[name])]));
const asNumbers = (condition) => tf.cast(condition, 'float32');

const CASES = {
  ...each('abs cos erf exp floor neg relu sigmoid sign sin softplus square tanh', (op) => (t) => op(t.a)),
  ...each('log reciprocal rsqrt sqrt', (op) => (t) => op(positive(t.a))),
  ...each('add sub mul', (op) => (t) => op(op(op(t.column, t.row), t.cube), t.one)),
  ...each('maximum minimum', (op) => (t) => op(op(t.a, t.b), 0.1)),
  ...each('div pow', (op) => (t) => op(op(positive(t.cube), positive(t.row)), positive(t.one))),
  ...each('equal greater greaterEqual less lessEqual', (op) => (t) => {
    const [x, y] = [t.a, t.row].map((value) => stopGradient(tf.floor(value)));
    return tf.mul(t.b, asNumbers(op(x, y)));
  }),
  ...each('sum mean', (op) => (t) => tf.add(tf.mul(op(t.cube, [0, 2]), op(t.a)), op(t.b, -1, true))),
  ...each('max min', (op) => (t) => tf.add(op(t.a, 1), op(t.cube))),
  ...each('zerosLike onesLike', (op) => (t) => tf.concat([t.a, tf.add(op(t.b), t.row)])),
  squaredDifference: (t) => tf.squaredDifference(t.a, t.b),
  addN: (t) => tf.addN([t.a, t.b, tf.ones([3, 4])]),
  leakyRelu: (t) => tf.mul(tf.leakyRelu(t.a, 0.2), tf.leakyRelu(t.b, -2)),
  'leakyRelu at zero': (t) => tf.leakyRelu(tf.sub(t.a, stopGradient(t.a)), 0.2),
  step: (t) => tf.mul(t.b, tf.step(t.a, 0.3)),
  clip: (t) => tf.clipByValue(t.a, -0.5, 0.7),
  where: (t) => tf.where(tf.greater(stopGradient(t.column), 0), t.a, t.b),
  'cast to whole numbers': (t) => tf.mul(t.b, asNumbers(tf.cast(stopGradient(tf.mul(t.a, 3)), 'int32'))),
  'neutral elements': (t) => tf.sub(0, tf.div(1, positive(tf.mul(tf.ones([3, 4]), tf.add(t.row, tf.zeros([3, 4])))))),
  'sums of broadcasts': (t) => tf.sum(tf.add(tf.fill([2, 3, 4], 1.5), t.column), [0, 2]),
  'sum over an axis of length one': (t) => tf.sum(t.column, 1),
  matMul: (t) => tf.add(tf.matMul(tf.transpose(t.a), t.b), t.row),
  'matMul with transposes': (t) => tf.matMul(tf.matMul(t.a, t.b, true), tf.matMul(t.a, t.b, true), true, true),
  'matMul by a transpose': (t) => tf.matMul(t.a, t.b, false, true),
  'batched matMul': (t) => tf.matMul(tf.matMul(t.cube, t.other, false, true), t.cube),
  'batched matMul with transposes': (t) => tf.matMul(tf.matMul(t.cube, t.other, true), t.cube, true, true),
  transpose: (t) => tf.transpose(t.cube, [2, 0, 1]),
  'transpose that moves nothing': (t) => tf.transpose(t.column),
  reshape: (t) => tf.mul(tf.reshape(t.cube, [-1, 2, 6]), tf.reshape(tf.broadcastTo(t.row, [3, 4]), [2, 6])),
  expandDims: (t) => tf.mul(tf.expandDims(t.a, -1), tf.expandDims(t.b, 1)),
  tile: (t) => tf.add(tf.tile(t.a, [2, 1]), tf.tile(t.column, [2, 4])),
  pad: (t) =>
    tf.pad(
      t.a,
      [
        [1, 0],
        [2, 3],
      ],
      7,
    ),
  slice: (t) => tf.slice(t.cube, [0, 1, 1], [-1, 2, 2]),
  split: (t) => tf.mul(...tf.split(t.cube, [1, 3], -1)),
  concat: (t) => tf.concat([t.a, t.column, t.b], -1),
  stack: (t) => tf.stack([t.a, t.b], 1),
  unstack: (t) => tf.mul(tf.unstack(t.cube, 1)[0], tf.unstack(t.cube, 1)[2]),
  stopGradient: (t) => tf.mul(t.a, stopGradient(tf.sin(t.a))),
};

/** The value, and the gradients of a sum that weighs each of its entries differently. */
const withGradients = (compute) => (inputs) => {
  const { terms, gradients } = differentiate(inputs, (weights) => {
    const value = compute(weights);
    const coefficients = tf.tensor(hostTensor(value.shape, (i) => Math.cos(i + 1)).data, value.shape);
    return { value, loss: tf.sum(tf.mul(value, coefficients)) };
  });
  return { ...terms, ...gradients };
};

function randomInputs(seed) {
  const random = new Random(seed);
  return mapValues(SHAPES, (shape) => hostTensor(shape, () => random.normal()).data);
}

test.each(Object.keys(CASES))('%s and its gradients agree with eager TensorFlow.js', async (name) => {
  const compiled = await compiledEngine.compile(withGradients(CASES[name]), SHAPES);
  const eager = await oracleEngine.compile(withGradients(CASES[name]), SHAPES);
  for (const seed of [1, 2, 3])
    expectClose(await compiled.run(randomInputs(seed)), await eager.run(randomInputs(seed)));
  await compiled.dispose();
});

test('the cases reach every kernel', async () => {
  const inputs = randomInputs(1);
  const { kernelNames } = await tf.profile(() =>
    onBackend('cpu', () => {
      const tensors = mapValues(SHAPES, (shape, name) => tf.tensor(inputs[name], shape));
      for (const compute of Object.values(CASES)) withGradients(compute)(tensors);
    }),
  );
  expect(Object.keys(KERNELS).filter((kernel) => !kernelNames.includes(kernel))).toEqual([]);
});

test('a wrong shape and a read under trace are refused', async () => {
  await expect(compiledEngine.compile((t) => ({ y: tf.matMul(t.a, t.b) }), SHAPES)).rejects.toThrow('do not match');
  await expect(compiledEngine.compile((t) => t.a.dataSync(), SHAPES)).rejects.toThrow('cannot read');
  const compiled = await compiledEngine.compile((t) => ({ y: t.a }), { a: [2, 2] });
  await expect(compiled.run({ a: new Float32Array(3) })).rejects.toThrow("'a' has shape [2,2], but got 3");
});
