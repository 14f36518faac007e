import { expect, test } from 'vitest';
import { learnedSlotModel } from '../../../src/learning/runs/tasks/learned-slot-model.js';
import { simulate } from '../../../src/learning/simulation/simulate.js';
import { modelOf } from '../models.js';

const SQUARE = 'latent s[4] in (-1.7, 1.7)\nobserve x = s\n';
const latentsOf = (text, samples) => simulate(modelOf(text), { samples, seed: 0 }).arrays.z.data;

/** The domain that a run with these latents would audit, as a model that needs no decoder. */
function domainOf(latents) {
  const record = { method: 'additive', settings: { latents: 4, slots: [2, 2] }, data: {} };
  const text = learnedSlotModel(record, { latents, quality: { problems: [] } });
  return text.replace(/^observe .*/m, 'observe x = `z_hat[1]`');
}

test('the audit keeps two objects apart if the data does, and still has room', () => {
  const domain = domainOf(latentsOf(`${SQUARE}where (s[1] - s[3])^2 + (s[2] - s[4])^2 > 1.2^2`, 8000));
  const z = latentsOf(domain, 1000);
  const distances = Array.from({ length: 1000 }, (_, k) =>
    Math.hypot(z[4 * k] - z[4 * k + 2], z[4 * k + 1] - z[4 * k + 3]),
  );
  expect(Math.min(...distances)).toBeGreaterThan(1.1);
  expect(Math.min(...distances)).toBeLessThan(1.6);
});

test.each([100, 8000])('independent slots get only their intervals, from %i samples', (samples) => {
  const { constraints, latents } = modelOf(domainOf(latentsOf(SQUARE, samples)));
  expect(constraints).toEqual([]);
  for (const { domain } of latents) expect(Number(domain.high)).toBeCloseTo(0.8 * 1.7, 0.2);
});
