import { expect, test } from 'vitest';
import { folderWith, untangle } from '../run-cli.js';

test('--set replaces params, and names a mistake', () => {
  const folder = folderWith({ 'm.ident': 'param size = 1\nparam last = 1\nlatent z[size]\nz -> z[last]\n' });
  const [{ sparsity }] = untangle(
    ['check', '--set', 'size=2', '--set', 'last=size', 'm.ident', '--json'],
    folder,
  ).json();
  expect(sparsity.time).toEqual([
    [0, 0],
    [1, 1],
  ]);
  expect(untangle(['check', 'm.ident', '--set', 'szie=2'], folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean 'size'?"),
  });
  expect(untangle(['design', 'm.ident', '--set', 'size=2', '--write'], folder).status).toBe(2);
});

test('a list of names ends at the file', () => {
  const folder = folderWith({
    'g.dot': 'digraph { push -> a; "x.y" -> b }',
    'm.ident': 'latent a, b, c\na, b, c -> a, b, c',
  });
  const [{ sparsity }] = untangle(['check', '--actions', 'push', 'x.y', 'g.dot', '--json'], folder).json();
  expect(sparsity.actions).toEqual(['push', 'x.y']);
  expect(untangle(['design', '--target', 'b', 'm.ident', '--json'], folder).json().actions).toEqual([['b']]);
});

test("a model's tolerance holds unless --tolerance is given, and the text says once what it ignored", () => {
  const folder = folderWith({ 'm.ident': 'latent s[2]\nobserve x = [1, 0.01; 0, 1] * s\ntolerance 0.05' });
  const disjoint = (...options) =>
    untangle(['check', 'm.ident', '--json', ...options], folder).json()[0].mechanisms.types.D.independent;
  expect(disjoint()).toMatchObject({ status: 'holds', evidence: 'approximate' });
  expect(disjoint('--tolerance', '0')).toMatchObject({ status: 'fails', evidence: 'exact' });
  expect(untangle(['check', 'm.ident'], folder).stdout.match(/Derivatives\s+up\s+to/g)).toHaveLength(1);
});
