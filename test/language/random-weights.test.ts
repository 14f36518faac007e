import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setParams } from '../../src/language/set-params.js';
import { check as checkModel, statuses } from '../analysis/checking.js';
import { check, outputsOf } from './fixture.js';

const valuesOf = (expression) => outputsOf(`latent z\nobserve x = ${expression}`);

test('the weights of given seeds never change', () => {
  expect(valuesOf('random_matrix(2, 3, 0)')).toMatchInlineSnapshot(`
    [
      -0.2012,
      -0.3983,
      -0.9599,
      0.5965,
      0.5294,
      0.6947,
    ]
  `);
  expect(valuesOf('random_matrix(1, 3, 2^40, -1, 7)')).toMatchInlineSnapshot(`
    [
      0.3804,
      -0.1888,
      0.1608,
    ]
  `);
  expect(valuesOf('random_layer([1, 0, 0], 3, 5, 1)')).toMatchInlineSnapshot(`
    [
      0.8877,
      -0.6429,
      -0.0751,
    ]
  `);
});

test('each list of seeds has weights of its own, and a larger matrix extends a smaller one', () => {
  const lists = ['0', '1', '-1', '2^32', '0, 0', '0, 1', '1, 0', '0, 0, 0'];
  expect(new Set(lists.map((seeds) => valuesOf(`random_matrix(1, 3, ${seeds})`).join())).size).toBe(lists.length);
  expect(valuesOf('random_matrix(5, 7, 3)[1..2, 1..3]')).toEqual(valuesOf('random_matrix(2, 3, 3)'));
});

test('weights are uniform with four decimals, and never zero', () => {
  const weights = valuesOf('random_matrix(200, 200, 1) * 10000');
  expect(weights.every((weight) => Number.isInteger(weight) && weight !== 0 && Math.abs(weight) <= 10000)).toBe(true);
  for (const bound of [-5000, 0, 5000]) {
    expect(weights.filter((weight) => weight <= bound).length / weights.length).toBeCloseTo(0.5 + bound / 20000, 1.7);
  }
});

test("a layer is the matrix of its seeds with rows of length 1, applied to all of its input's entries", () => {
  const row = valuesOf('random_matrix(1, 4, 9)');
  const expected = row.reduce((sum, weight, k) => sum + weight * (k + 1), 0) / Math.hypot(...row);
  expect(valuesOf('random_layer([1, 2; 3, 4], 1, 9)')).toEqual([expect.closeTo(expected, 3)]);
});

test('sizes and seeds are whole constants', () => {
  check(`
latent z
param A = random_matrix(-1, 2, 0)
#                       ^^ bad-index
param B = random_matrix(2, 2, 0.5)
#                             ^^^ not-whole
observe x = random_layer(z, 2, z)
#                              ^ not-constant
`);
});

const OVERLAP = readFileSync(path.join(import.meta.dirname, '../../examples/overlap.ident'), 'utf8');

test.each([
  [2, 0],
  [2, 20],
  [3, 1],
  [5, 5],
])('a chain of %i slots that share %i outputs is identifiable by Type S', (slots, shared) => {
  const { mechanisms } = checkModel(setParams(OVERLAP, { slots, shared }));
  const additive = shared === 0 ? 'holds' : 'fails';
  expect(Object.values(statuses(mechanisms))).not.toContain('unknown');
  expect(statuses(mechanisms)).toMatchObject({
    'S.identifiable': 'holds',
    'D.independent': additive,
    'H2.independent': additive,
  });
  // In general position, each of a slot's three directions can cancel two of the slot's outputs.
  expect(mechanisms.types.S.rhoPlus).toBe(3 * (18 * slots + 2 * (slots - 1) * shared));
});

test('with too few outputs of their own, the slots mix', () => {
  const { mechanisms } = checkModel(setParams(OVERLAP, { slots: 2, own: 3, shared: 5 }));
  expect(mechanisms.types.S.independent.status).toBe('fails');
});
