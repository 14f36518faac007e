import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readArray } from '../../src/workspace/read-array.js';
import { ARM } from '../learning/models.js';
import { folderWith, untangle } from '../run-cli.js';

test('writes the arrays, and replaces them only when told to', async () => {
  const folder = folderWith({ 'arm.ident': ARM, 'loop.dot': 'digraph { p -> q -> p }' });
  const simulate = (...args) => untangle(['simulate', ...args, '--samples', '50', '--out', 'data'], folder);
  const file = path.join(folder, 'data/x.npy');
  expect(simulate('arm.ident', '--json').json().shapes).toEqual({ x: [50, 2, 20], z: [50, 2, 2], a: [50, 1, 1] });
  expect((await readArray(file)).shape).toEqual([50, 2, 20]);

  const before = readFileSync(file);
  expect(simulate('loop.dot')).toMatchObject({ status: 2, stderr: expect.stringContaining('--overwrite') });
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(simulate('loop.dot', '--overwrite').status).toBe(0);
  expect(readdirSync(path.dirname(file))).toEqual(['x.npy', 'z.npy']);
});

test('a model with an error writes nothing', () => {
  const folder = folderWith({ 'bad.ident': 'latent x, y\nnext x = x\ny -> x\n' });
  const run = untangle(['simulate', 'bad.ident', '--out', 'data'], folder);
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('bad.ident:3:1: This declares an edge') });
  expect(readdirSync(folder)).toEqual(['bad.ident']);
});
