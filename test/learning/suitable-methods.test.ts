import { expect, test } from 'vitest';
import { methodsForData, methodsForModel } from '../../src/learning/suitable-methods.js';
import { reportOf } from '../analysis/checking.js';
import { ARM } from './models.js';

const names = (offers) => offers.map(({ method, doubt }) => (doubt ? `${method}?` : method)).join(' ');
const picture = (pixel) => `latent a, b\nobserve pixel[r, c] = ${pixel} for r in 1..8, c in 1..8`;

test.each([
  [ARM, 'sparsity'],
  ['latent a\nobserve x = a', ''],
  ['latent a, b\nobserve x = [a, b, a + b^2]', 'contrast additive'],
  [`${ARM}observe x = [arm, ball, arm * ball]`, 'sparsity contrast additive?'],
  [picture('sin(r * a) + sin(c * b)'), 'additive contrast'],
  [picture('sin(r * a + c * b)'), 'contrast additive?'],
])('the methods for %j are %j', (text, expected) => {
  expect(names(methodsForModel(reportOf(text)))).toBe(expected);
});

test.each([
  [[100, 20], false, 'contrast additive'],
  [[100, 20], true, 'sparsity contrast additive'],
  [[100, 2, 20], false, 'sparsity contrast additive'],
  [[100, 32, 32, 3], false, 'additive contrast'],
])('the methods for data of the shape %j, with actions: %j', (shape, hasActions, expected) => {
  expect(names(methodsForData({ shape, hasActions }))).toBe(expected);
});

test('an image is known for one before the slow checks have ended', () => {
  const mechanisms = {
    factors: [{}, {}],
    outputs: ['pixel[32, 32, 3]'],
    types: { H2: { independent: { status: 'unknown' } } },
  };
  expect(names(methodsForModel({ mechanisms }))).toBe('additive contrast');
});
