import { expect, test } from 'vitest';
import { check, statuses } from '../checking.js';

const NETWORK = 'let network(u, width, id) = random_layer(tanh(random_layer(u, 12, id, 1)), width, id, 2)\n';
const verdicts = (text) => statuses(check(NETWORK + text, { tolerance: 0.05 }).mechanisms);

test('a tolerance finds no structure in a dense network', () => {
  expect(
    verdicts('latent s[4]\nfactor slot[k] = s[2*k-1..2*k] for k in 1..2\nobserve x = network(s, 60, 1)'),
  ).toMatchObject({
    'M.independent': 'fails',
    'M.irreducible': 'holds',
  });
});

test('slots that leak a little are judged like those that do not', () => {
  const chain = (leak) => `latent s[4]
factor slot[k] = s[2*k-1..2*k] for k in 1..2
observe x[k] = network(slot[k], 20, k) + ${leak} * network(s, 20, 3) for k in 1..2
observe y = network(s, 10, 4)`;
  const expected = { 'D.independent': 'fails', 'M.independent': 'holds', 'M.irreducible': 'holds' };
  for (const leak of [0, 0.01]) expect(verdicts(chain(leak))).toMatchObject(expected);
});
