import { expect, test } from 'vitest';
import { symmetryOf } from '../../src/model/symmetry.js';
import { modelOf } from '../learning/models.js';

const FACTORS = 'factor p = x1, h1\nfactor q = x2, h2\nlet ball(x, h, c) = h * exp(-(x - c / 8)^2)\n';
const scene = (latents, image = 'ball(x1, h1, c) + ball(x2, h2, c)') =>
  `${latents}\n${FACTORS}observe px[c] = ${image} for c in 1..8`;
const ALIKE = 'latent x1, h1, x2, h2 in (0, 1)';

function symmetry(text) {
  const model = modelOf(text);
  return symmetryOf(
    model,
    model.factors.map(({ latents }) => latents),
  );
}

test.each([
  ['identical objects', scene(ALIKE), [[0, 1]]],
  ['objects kept apart', scene(`${ALIKE}\nwhere (x1 - x2)^2 > 0.1`), [[0, 1]]],
  ['objects in order', scene(`${ALIKE}\nwhere x1 < x2`), []],
  ['a small region of one object cut off', scene(`${ALIKE}\nwhere x1 < 0.98`), []],
  ['other intervals', scene('latent x1, h1, h2 in (0, 1)\nlatent x2 in (0, 2)'), []],
  ['a slightly dimmer object', scene(ALIKE, 'ball(x1, h1, c) + 0.999 * ball(x2, h2, c)'), []],
  ['one that hides the other', scene(ALIKE, 'ball(x1, h1, c) + (1 - ball(x1, 1, c)) * ball(x2, h2, c)'), []],
  ['a background too', scene(`latent light\n${ALIKE}`, 'light + ball(x1, h1, c) + ball(x2, h2, c)'), [[1, 2]]],
  ['no generator', 'latent u, v', []],
])('%s', (_, text, groups) => expect(symmetry(text).groups).toEqual(groups));

test('latents that are declared in another order are paired by their meaning', () => {
  expect(symmetry(scene('latent x1, h1, h2, x2 in (0, 1)')).columns).toEqual([
    [0, 1],
    [3, 2],
  ]);
});
