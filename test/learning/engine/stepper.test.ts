import { InferenceSession, Tensor } from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { adamUpdate, withAdam } from '../../../src/learning/engine/adam.js';
import { openEngine } from '../../../src/learning/engine/engine.js';
import { Stepper } from '../../../src/learning/engine/stepper.js';
import { constant, differentiate, hostTensor, mapValues, tf } from '../../../src/learning/engine/tensors.js';
import { onBackend } from '../../../src/learning/engine/trace.js';
import { exportOnnx } from '../../../src/learning/engine/write-onnx.js';
import { Random } from '../../../src/math/random.js';
import { compiledEngine, expectClose, oracleEngine } from './engines.js';

const normals = (shape, random) => hostTensor(shape, () => random.normal() / 8);
// `first` is large enough to travel on its own, and `second` goes packed with the batch.
const WEIGHTS = { first: normals([130, 130], new Random(1)), second: normals([130, 2], new Random(2)) };
const network = ({ first, second }, x) => tf.matMul(tf.leakyRelu(tf.matMul(x, first), 0.2), second);
const lossOf = (weights, x) => tf.mean(tf.square(tf.sub(network(weights, x), 1)));
const batch = (step) => ({ x: normals([4, 130], new Random(3, step)).data });

const TRAINING = {
  state: withAdam(WEIGHTS),
  inputs: { x: [4, 130] },
  step(state, { x }) {
    const weights = mapValues(WEIGHTS, (_, name) => state[name]);
    const { terms, gradients } = differentiate(weights, (current) => ({ loss: lossOf(current, x) }));
    return { ...terms, ...adamUpdate(state, gradients, 0.01) };
  },
};

test.each([
  ['compiled', compiledEngine],
  ['eager', oracleEngine],
])("%s steps follow TensorFlow.js's own Adam", async (_, engine) => {
  const stepper = await Stepper.compile(engine, TRAINING);
  for (let step = 0; step < 5; step++) await stepper.step(batch(step));
  onBackend('cpu', () => {
    const weights = mapValues(WEIGHTS, (weight) => tf.variable(constant(weight)));
    const optimiser = new tf.AdamOptimizer(0.01, 0.9, 0.999, 1e-8);
    for (let step = 0; step < 5; step++) {
      optimiser.minimize(() => lossOf(weights, tf.tensor(batch(step).x, [4, 130])), false, Object.values(weights));
    }
    const expected = mapValues(weights, (weight) => weight.dataSync());
    expectClose({ first: stepper.arrays.first, second: stepper.arrays.second }, expected, 1e-3);
  });
});

test('eager steps leave no tensor behind', async () => {
  const stepper = await Stepper.compile(oracleEngine, TRAINING);
  const before = tf.engine().state.numTensors;
  await stepper.step(batch(0));
  expect(tf.engine().state.numTensors).toBe(before);
});

test('a restored state goes on bit for bit', async () => {
  const [straight, resumed] = [
    await Stepper.compile(compiledEngine, TRAINING),
    await Stepper.compile(compiledEngine, TRAINING),
  ];
  for (let step = 0; step < 3; step++) await straight.step(batch(step));
  Object.assign(resumed.arrays, structuredClone(straight.arrays));
  for (let step = 3; step < 6; step++)
    expect(await resumed.step(batch(step))).toEqual(await straight.step(batch(step)));
  expectClose(resumed.arrays, straight.arrays, Number.MIN_VALUE);
});

test('an export takes batches of any size', async () => {
  const compute = ({ x }) => {
    const halves = tf.reshape(network(mapValues(WEIGHTS, constant), x), [-1, 1]);
    return { y: tf.concat([tf.reshape(halves, [-1, 2]), tf.ones([x.shape[0], 1]), tf.slice(x, [0, 3], [-1, 2])], 1) };
  };
  const session = await InferenceSession.create(exportOnnx(compute, { x: [130] }));
  expect(session.outputMetadata[0].shape).toEqual(['batch', 5]);
  for (const rows of [1, 7]) {
    const { data, shape } = normals([rows, 130], new Random(rows));
    const { y } = await session.run({ x: new Tensor(data, shape) });
    expectClose({ y: y.data }, await (await oracleEngine.compile(compute, { x: shape })).run({ x: data }));
  }
});

test('without tfjs-node, the tensorflow engine says how to get it', async () => {
  await expect(openEngine({ engine: 'tensorflow', threads: 1 })).rejects.toThrow('npm install @tensorflow/tfjs-node');
});
