import { zipSync } from 'fflate';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeNpy } from '../../../src/formats/arrays/npy.js';
import { readData } from '../../../src/learning/data/data-files.js';
import { sequenceData } from '../../../src/learning/data/sequence-data.js';
import { folderWith } from '../../run-cli.js';

const numbers = (shape) => Float64Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => ((i * i) % 101) / 4);
const npy = (...shape) => writeNpy({ shape, data: numbers(shape) });
const edited = (shape, edit) => writeNpy({ shape, data: numbers(shape).map(edit) });
const csv = (header, rows) => {
  const data = numbers([rows, header.length]);
  const lines = Array.from({ length: rows }, (_, i) => data.slice(i * header.length, (i + 1) * header.length).join());
  return [header.join(), ...lines].join('\n');
};
const load = async (files, within = '') => sequenceData((await readData(path.join(folderWith(files), within))).arrays);

test('a folder, an archive and tables give the same data', async () => {
  const plain = { 'x.npy': npy(200, 3), 'a.npy': npy(200, 2) };
  const expected = await load(plain);
  expect(expected.input).toMatchObject({ samples: 200, steps: 1, observed: 3, actions: 2 });
  expect(await load({ 'data.npz': zipSync(plain) }, 'data.npz')).toEqual(expected);
  expect(await load({ 'data.npz': zipSync({ 'obs.npy': plain['x.npy'], 'A.npy': plain['a.npy'] }) })).toEqual(expected);
  const tables = await load({ 'X.CSV': csv(['p', 'q', 'r'], 200), 'actions.csv': csv(['push', 'pull'], 200) });
  expect(tables).toEqual({ ...expected, actionNames: ['push', 'pull'] });
});

test("columns that have the model's names are put in its order", async () => {
  const { arrays } = await readData(folderWith({ 'x.npy': npy(100, 3), 'a.csv': csv(['pull', 'push'], 100) }));
  const firstRow = (names) => [...sequenceData(arrays, { a: names }).input.a.subarray(0, 2)];
  expect(firstRow(['push', 'pull'])).toEqual([0.25, 0]);
  expect(firstRow(['push', 'other'])).toEqual([0, 0.25]);
});

test('the truth is kept apart from the observations', async () => {
  const { input, truth } = await load({ 'x.npy': npy(100, 2, 3), 'z.npy': npy(100, 2, 2) });
  expect(Object.keys(input).sort()).toEqual(['a', 'actions', 'observed', 'samples', 'steps', 'x']);
  expect(truth.shape).toEqual([200, 2]);
});

test('arrays under other names are reported', async () => {
  const { unused } = await readData(folderWith({ 'x.npy': npy(100, 2, 3), 'controls.npy': npy(100, 1, 3) }));
  expect(unused.map((file) => path.basename(file))).toEqual(['controls.npy']);
});

test.each([
  [[100, 3], [100], 1],
  [[100, 1, 3], [100, 1, 2], 2],
  [[100, 2, 3], [100, 2], 2],
  [[50, 4, 3], [50, 3, 2], 2],
])('x %j takes a %j', async (x, a, actions) => {
  expect((await load({ 'x.npy': npy(...x), 'a.npy': npy(...a) })).input.actions).toBe(actions);
});

test.each([
  [/holds only y\. Name the observations x/, { 'y.npy': npy(100, 3) }],
  [/x\.csv and .*x\.npy could be x/, { 'x.npy': npy(100, 3), 'x.csv': csv(['p'], 100) }],
  [/x\.npy has the shape \[100, 2, 3, 3\].*Flatten/, { 'x.npy': npy(100, 2, 3, 3) }],
  [/a\.npy has the shape \[99, 2\], but must be \[100, actions\]/, { 'x.npy': npy(100, 3), 'a.npy': npy(99, 2) }],
  [/must be \[100, 2, actions\].*a\[:, :-1\]/, { 'x.npy': npy(100, 3, 3), 'a.npy': npy(100, 3, 1) }],
  [/a\.npy has the shape \[100, 2\], but/, { 'x.npy': npy(100, 3, 3), 'a.npy': npy(100, 2) }],
  [
    /z\.npy has the shape \[100, 2\], but must be \[100, 2, latents\]/,
    { 'x.npy': npy(100, 2, 3), 'z.npy': npy(100, 2) },
  ],
  [/x\.npy.* row 2, step 2, column 3/, { 'x.npy': edited([100, 2, 3], (value, i) => (i === 11 ? NaN : value)) }],
  [/a\.npy.*Infinity/, { 'x.npy': npy(100, 3), 'a.npy': edited([100], (value, i) => (i === 5 ? Infinity : value)) }],
  [/Column 2 of .* lost in single precision/, { 'x.npy': edited([100, 2, 3], (value) => value + 1e9) }],
  [/Column 2 of .* single precision/, { 'x.npy': edited([100, 2, 3], (value) => value * 1e200) }],
  [/no mechanism to learn/, { 'x.npy': npy(100, 3) }],
  [/needs at least 100/, { 'x.npy': npy(10, 2, 3) }],
  [/Every observation .* is the same/, { 'x.npy': edited([100, 2, 3], (_, i) => i % 3) }],
])('refuses with %s', (message, files) => expect(load(files)).rejects.toThrow(message));
