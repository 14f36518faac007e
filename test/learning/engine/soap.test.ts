import { expect, test } from 'vitest';
import { adamUpdate, withAdam } from '../../../src/learning/engine/adam.js';
import { refreshSoap, soapUpdate, withSoap } from '../../../src/learning/engine/soap.js';
import { Stepper } from '../../../src/learning/engine/stepper.js';
import { constant, differentiate, hostTensor, tf } from '../../../src/learning/engine/tensors.js';
import { Random } from '../../../src/math/random.js';
import { compiledEngine } from './engines.js';

const random = new Random(0);
// Two regressions whose inputs are nearly the same column six times.
const X = hostTensor([2, 40, 6], (i) => Math.sin(Math.floor(i / 6)) + 0.03 * random.normal());
const TRUE = hostTensor([2, 6, 3], () => random.normal());
const WEIGHTS = { weight: hostTensor([2, 6, 3]) };

async function finalLoss(state, update, refresh) {
  const stepper = await Stepper.compile(compiledEngine, {
    state,
    inputs: { rate: [] },
    step(current, { rate }) {
      const { terms, gradients } = differentiate({ weight: current.weight }, ({ weight }) => ({
        loss: tf.mean(tf.square(tf.matMul(constant(X), tf.sub(weight, constant(TRUE))))),
      }));
      return { ...terms, ...update(current, gradients, rate) };
    },
  });
  let loss;
  for (let step = 1; step <= 1200; step++) {
    [loss] = (await stepper.step({ rate: Float32Array.of(0.05 * (1 - step / 1200)) })).loss;
    refresh?.(stepper.arrays, WEIGHTS, step);
  }
  return loss;
}

test('SOAP solves an ill-conditioned problem far better than Adam, unless weight decay holds it back', async () => {
  const soap = (decay) => finalLoss(withSoap(WEIGHTS), (...step) => soapUpdate(...step, () => decay), refreshSoap);
  const adam = await finalLoss(withAdam(WEIGHTS), adamUpdate);
  expect(await soap(0)).toBeLessThan(adam / 10);
  expect(await soap(2)).toBeGreaterThan(adam);
});
