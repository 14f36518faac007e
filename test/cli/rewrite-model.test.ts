import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { rewriteModel } from '../../src/cli/rewrite-model.js';
import { folderWith, untangle } from '../run-cli.js';

test.each([
  [['format'], '\ufefflatent x, y\r\nx, y -> x, y\r\n'],
  [
    ['design', '--write', '--target', 'x', '--'],
    '\ufefflatent x,y\r\nx,y -> x,y\r\n\r\naction probe1 in {0, 1}\r\nprobe1 -> x\r\n',
  ],
])('%j keeps the byte-order mark and the line ends', (command, expected) => {
  const folder = folderWith({ 'm.ident': '\ufefflatent x,y\r\nx,y -> x,y' });
  expect(untangle([...command, 'm.ident'], folder).status).toBe(0);
  expect(readFileSync(path.join(folder, 'm.ident'), 'utf8')).toBe(expected);
});

test('a file that was saved meanwhile is left alone', async () => {
  const file = path.join(folderWith({ 'm.ident': 'latent x, y' }), 'm.ident');
  await expect(rewriteModel(file, 'latent x', 'latent z')).rejects.toThrow('changed meanwhile');
  expect(readFileSync(file, 'utf8')).toBe('latent x, y');
});

test('a model behind a link is changed in place, and stays private', async () => {
  const folder = folderWith({ 'm.ident': 'latent x' });
  const [file, link] = ['m.ident', 'link.ident'].map((name) => path.join(folder, name));
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await rewriteModel(link, 'latent x', 'latent y');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['latent y', 0o600]);
});
