import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readArray } from '../../src/workspace/read-array.js';
import { folderWith, untangle } from '../run-cli.js';

const MODEL = 'latent x, y\naction a\na -> x\nx -> x, y\ny -> y\n';

test('saves a listed figure in the form that the name of the file asks for', async () => {
  const folder = folderWith({ 'm.ident': MODEL });
  const figure = (...args: string[]) => untangle(['figure', 'm.ident', ...args], folder);
  expect(figure().stdout).toMatch(/^time-edges +Time edges/m);
  expect(figure('time-edges').stdout).toMatch(/^<svg xmlns.*<\/svg>$/s);
  figure('time-edges', '--out', 'g.CSV');
  expect(readFileSync(path.join(folder, 'g.CSV'), 'utf8')).toBe(',x,y\nx,1,0\ny,1,1\n');
  figure('action-edges', '--out', 'g.npy');
  expect(await readArray(path.join(folder, 'g.npy'))).toMatchObject({ shape: [2, 1], data: Float64Array.of(1, 0) });
});

test('replaces a file only when told to', () => {
  const folder = folderWith({ 'm.ident': MODEL, 'g.csv': 'mine' });
  const save = (...args: string[]) => untangle(['figure', 'm.ident', 'mask', '--out', 'g.csv', ...args], folder).status;
  const content = () => readFileSync(path.join(folder, 'g.csv'), 'utf8');
  expect([save(), content()]).toEqual([2, 'mine']);
  expect([save('--overwrite'), content()]).toEqual([0, expect.stringContaining(',x,y')]);
});

test.each([
  [['m.ident', 'masks', '--out', 'f.svg'], 2, 'What may mix'],
  [['m.ident', 'causal-graph', '--out', 'f.csv'], 2, '.svg only'],
  [['broken.ident', 'mask', '--out', 'f.svg'], 1, 'betta'],
  [['.', 'mask', '--out', 'f.svg'], 2, 'holds no run'],
])('%j is refused, and writes nothing', (args, status, cause) => {
  const folder = folderWith({ 'm.ident': MODEL, 'broken.ident': 'latent x\nx -> betta\n' });
  expect(untangle(['figure', ...args], folder)).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  expect(existsSync(path.join(folder, args.at(-1)!))).toBe(false);
});
