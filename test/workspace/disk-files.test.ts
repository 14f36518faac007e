import { copyFileSync, mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { diskFiles } from '../../src/workspace/disk-files.js';
import { isGraphFile } from '../../src/workspace/model-paths.js';
import { readModelSource } from '../../src/workspace/model-source.js';
import { fixture } from '../formats/read.js';
import { folderWith } from '../run-cli.js';

const NETWORK = path.join(import.meta.dirname, '../formats/onnx/fixtures/external.dynamo.onnx');
const withLinks = test.skipIf(process.platform === 'win32');

function project() {
  const folder = folderWith({ 'project/data/g.csv': '1,0\n0,1\n', 'project-2/g.csv': '1\n' });
  const inside = path.join(folder, 'project');
  const read: string[] = [];
  const files = diskFiles(path.join(inside, 'model.ident'), {
    allowedFolders: [inside],
    onRead: (file) => read.push(file),
  });
  return { folder, inside, files, read };
}

test('paths are relative to the model, and each is reported, found or not', () => {
  const { inside, files, read } = project();
  copyFileSync(fixture('arrays/two.npz'), path.join(inside, 'two.npz'));
  expect(files.matrix('data/g.csv').rows).toBe(2);
  expect(files.matrix('two.npz:z').entries[0].toFraction()).toBe('1/2');
  expect(() => files.matrix('absent.csv')).toThrow('Cannot open absent.csv: no such file or directory.');
  expect(read).toEqual(['data/g.csv', 'two.npz', 'absent.csv'].map((name) => path.join(inside, name)));
});

test('a file outside the allowed folders gets one answer, whether it exists or not', () => {
  const { folder, inside, files, read } = project();
  for (const name of ['../project-2/g.csv', '../absent.csv', path.join(folder, 'project-2/g.csv')]) {
    expect(() => files.matrix(name)).toThrow(/lies outside the folders/);
    expect(() => files.network(name)).toThrow(/lies outside the folders/);
  }
  expect(read).toEqual([]);
  expect(diskFiles(path.join(inside, 'model.ident')).matrix('../project-2/g.csv').rows).toBe(1);
});

withLinks('links are followed before the folder is judged', () => {
  const { folder, inside, files } = project();
  symlinkSync(path.join(folder, 'project-2'), path.join(inside, 'out'));
  expect(() => files.matrix('out/g.csv')).toThrow(/lies outside the folders/);
  const alias = path.join(folder, 'alias');
  symlinkSync(inside, alias);
  expect(diskFiles(path.join(alias, 'model.ident'), { allowedFolders: [alias] }).matrix('data/g.csv').rows).toBe(2);
});

withLinks("a network's weights are read beside it, and not through a link that leads away", () => {
  const { folder, inside, files, read } = project();
  const [name, weights] = [path.basename(NETWORK), `${path.basename(NETWORK)}.data`];
  for (const place of ['good', 'linked']) {
    mkdirSync(path.join(inside, place));
    copyFileSync(NETWORK, path.join(inside, place, name));
  }
  for (const place of ['project/good', 'project-2']) copyFileSync(`${NETWORK}.data`, path.join(folder, place, weights));
  symlinkSync(path.join(folder, 'project-2', weights), path.join(inside, 'linked', weights));
  expect(files.network(`good/${name}`).inputSize).toBeGreaterThan(0);
  expect(read).toContain(path.join(inside, 'good', weights));
  expect(() => files.network(`linked/${name}`)).toThrow(/lies outside the folders/);
  expect(() => diskFiles(path.join(inside, 'model.ident')).network(`linked/${name}`)).toThrow(
    /leads out of the network's folder/,
  );
});

test('folders and oversized files are refused', () => {
  const { inside, files } = project();
  expect(() => files.matrix('data')).toThrow(/it is a folder/);
  truncateSync(path.join(inside, 'data/g.csv'), 65 * 2 ** 20);
  expect(() => files.matrix('data/g.csv')).toThrow(/takes 65 MiB, and the limit is 64 MiB/);
});

test('a model is given as it is, and a graph as its model', async () => {
  const folder = folderWith({ 'm.ident': 'latent x\r\n', 'G.DOT': 'digraph { x -> x }' });
  expect(['m.ident', 'G.DOT', 'a.npz:time', 'csv'].map(isGraphFile)).toEqual([false, true, true, false]);
  expect(await readModelSource(path.join(folder, 'm.ident'))).toEqual({ text: 'latent x\r\n', notes: [] });
  expect(await readModelSource(path.join(folder, 'G.DOT'))).toEqual({
    text: expect.stringContaining('latent x\n\nx -> x\n'),
    notes: ['Nodes are latents, and an edge runs from step t-1 to step t: x at t-1 acts on x at t.'],
  });
});
