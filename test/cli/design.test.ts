import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, untangle } from '../run-cli.js';

const MODEL = 'latent z[3]\naction a\nnext z[i] = sin(i * a) for i in 1..3\nexpect identified all\n';

test('the text shows the changed lines and the new ones, and leaves the file alone', () => {
  const folder = folderWith({ 'm.ident': MODEL });
  const { status, stdout } = untangle(['design', 'm.ident'], folder);
  expect(status).toBe(0);
  expect(stdout).toContain('3 new actions can identify every latent. No fewer will do.');
  expect(stdout).toContain('next z[i] = sin(i * a) + effect[i] for i in 1..3');
  expect(stdout).toContain('probe1 -> z[1]');
  expect(readFileSync(path.join(folder, 'm.ident'), 'utf8')).toBe(MODEL);
});

test('--write makes the claim hold, and then has nothing left to do', () => {
  const folder = folderWith({ 'm.ident': MODEL });
  expect(untangle(['check', 'm.ident'], folder).status).toBe(1);
  expect(untangle(['design', 'm.ident', '--write', '--json'], folder).json()).toMatchObject({
    written: true,
    lowerBound: 3,
  });
  expect(untangle(['check', 'm.ident'], folder).status).toBe(0);
  expect(untangle(['design', 'm.ident', '--write', '--json'], folder).json()).toMatchObject({
    written: false,
    actions: [],
  });
});

test('a graph file is read with its options, and never written', () => {
  const folder = folderWith({ 'g.dot': 'digraph { push -> x; push -> y }' });
  const args = ['design', 'g.dot', '--actions', 'push', '--target', 'y'];
  expect(untangle([...args, '--json'], folder).json()).toMatchObject({ actions: [['y']], optimal: true });
  expect(untangle([...args, '--write'], folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('untangle import'),
  });
});

test.each([
  [['broken.ident'], 1, 'broken.ident:1:1'],
  [['missing.ident'], 2, 'Cannot open'],
  [['m.ident', '--target', 'z[7]'], 2, 'z[7]'],
  [['m.ident', '--max-targets', '0'], 2, 'whole number'],
])('%j exits with %i', (args, status, message) => {
  const run = untangle(['design', ...args, '--json'], folderWith({ 'm.ident': MODEL, 'broken.ident': 'x -> y' }));
  expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});
