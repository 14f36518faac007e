import { spawnSync } from 'node:child_process';
import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { EXECUTABLE, folderWith, untangle } from '../run-cli.js';

test('format rewrites models in place, and --check only names them', () => {
  const folder = folderWith({
    'models/a.ident': 'latent x,y # two',
    'models/b.ident': 'latent x\n',
    'real.ident': 'x->y',
  });
  symlinkSync('../real.ident', path.join(folder, 'models/link.ident'));
  const read = (file) => readFileSync(path.join(folder, file), 'utf8');
  expect(untangle(['format', '--check', 'models'], folder)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/a\.ident\n.*link\.ident\n$/),
  });
  expect(read('models/a.ident')).toBe('latent x,y # two');
  expect(untangle(['format', 'models'], folder).status).toBe(0);
  expect([read('models/a.ident'), read('real.ident')]).toEqual(['latent x, y # two\n', 'x -> y\n']);
  expect(lstatSync(path.join(folder, 'models/link.ident')).isSymbolicLink()).toBe(true);
});

test('format leaves alone what it cannot read, and goes on', () => {
  const folder = folderWith({ 'g.csv': '1,0', 'a.ident': 'latent  x\nnext  x = (' });
  const { status, stderr } = untangle(['format', 'g.csv', 'gone.ident', 'a.ident'], folder);
  expect(status).toBe(2);
  expect(stderr).toMatch(/g\.csv is not an \.ident file.*\n.*gone\.ident.*\na\.ident:2:11: left as it is/);
  expect(readFileSync(path.join(folder, 'a.ident'), 'utf8')).toBe('latent x\nnext  x = (\n');
});

test('format - is a filter, which keeps a byte-order mark', () => {
  const run = spawnSync(process.execPath, [EXECUTABLE, 'format', '-'], { input: '\ufeffx->y', encoding: 'utf8' });
  expect(run).toMatchObject({ status: 0, stdout: '\ufeffx -> y\n' });
});
