import { expect, test } from 'vitest';
import { contrastsOf } from '../../../../src/learning/sparsity/fast/contrasts.js';
import { countLostActions } from '../../../../src/learning/sparsity/fast/lost-actions.js';
import { Random } from '../../../../src/math/random.js';

/** One latent and one flag, which is on in a fifth of the windows. The mechanism predicts `guess[flag]`. */
function lost({ shift, guess, edge = 0 }) {
  const random = new Random(1);
  const causes = Float32Array.from({ length: 2000 }, () => +(random.uniform() < 0.2));
  const effects = causes.map((flag) => shift * flag + 0.1 * random.normal());
  const predict = async (flags) => flags.map((flag) => guess[flag]);
  const contrasts = contrastsOf({ actions: 1, driving: causes });
  const problem = { latents: 1, lags: 0, actions: 1, causes: 1 };
  return countLostActions(problem, contrasts, [[edge]], { causes, effects, predict }, random);
}

test('a shift no larger than the noise is lost if it has no edge, and only then', async () => {
  expect(await lost({ shift: 0.1, guess: [0, 0.1] })).toBe(1);
  expect(await lost({ shift: 0.1, guess: [0, 0.1], edge: 1 })).toBe(0);
});

test('an effect that the mechanism only imagines is not lost', async () => {
  expect(await lost({ shift: 0, guess: [0, 0.1] })).toBe(0);
  expect(await lost({ shift: 0, guess: [-0.05, 0.05] })).toBe(0);
});
