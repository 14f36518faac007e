import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { constant, hostTensor, mapValues, tf } from '../../../../src/learning/engine/tensors.js';
import { invertEach, linearise } from '../../../../src/learning/sparsity/fast/gauss-newton.js';
import { decode, newAutoencoder } from '../../../../src/learning/sparsity/fast/networks.js';
import { Random } from '../../../../src/math/random.js';
import { compiledEngine, expectClose } from '../../engine/engines.js';

test.each([1, 3, 20])('a matrix of size %i times its inverse is the identity', async (n) => {
  const random = new Random(n);
  const factor = Matrix.rand(2 * n, n, { random: () => 30 * random.normal() });
  const matrix = factor.transpose().mmul(factor);
  const compiled = await compiledEngine.compile(({ a }) => ({ inverse: invertEach(a, 0) }), { a: [n, n, 1] });
  const { inverse } = await compiled.run({ a: new Float32Array(matrix.to1DArray()) });
  const product = matrix.mmul(Matrix.from1DArray(n, n, inverse));
  expect(product.sub(Matrix.eye(n)).abs().max()).toBeLessThan(1e-4);
});

test('solving undoes the change that a small move of the codes makes', async () => {
  const random = new Random(0);
  const networks = newAutoencoder({ latents: 3, components: 5, projection: { spread: [1, 1, 1] } }, random);
  networks['decoder.last'] = hostTensor([32, 5], () => random.normal());
  const [codes, move] = [0, 1].map(() => hostTensor([8, 3], () => random.normal()));
  const compiled = await compiledEngine.compile(
    (inputs) => {
      const weights = mapValues(networks, constant);
      const local = linearise(weights, inputs.codes);
      const change = tf.sub(decode(weights, tf.add(inputs.codes, tf.mul(constant(move), 1e-3))), local.decoded);
      return { move: tf.mul(local.solve(change), 1e3) };
    },
    { codes: codes.shape },
  );
  expectClose(await compiled.run({ codes: codes.data }), { move: move.data }, 0.05);
});
