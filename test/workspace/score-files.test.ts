import path from 'node:path';
import { expect, test } from 'vitest';
import { writeNpy } from '../../src/formats/arrays/npy.js';
import { scoreFiles } from '../../src/workspace/score-files.js';
import { folderWith } from '../run-cli.js';
import { mixed, normal } from '../scores/made-up.js';

const MODEL = 'latent a, b, c\naction u\na -> a, b\nb -> b\nc -> c\nu -> c\n';
const z = normal(200, 3);
/** The columns c, a, b. */
const zHat = mixed(z, [
  [0, 0, 1],
  [1, 0, 0],
  [0, 1, 0],
]);
const csv = (header, { shape, data }) =>
  `${header}\n${[...data].map((value, at) => value + ((at + 1) % shape[1] ? ',' : '\n')).join('')}`;
const bits = (shape, ...entries) => writeNpy({ shape, data: Uint8Array.from(entries) });

function files(contents) {
  const folder = folderWith({ 'model.ident': MODEL, ...contents });
  return (name) => path.join(folder, name);
}

test("a run's folder brings its graphs", async () => {
  const at = files({
    'data/z.npy': writeNpy(z),
    'run/z_hat.npy': writeNpy(zHat),
    'run/graph_time.npy': bits([3, 3], 1, 0, 0, 0, 1, 0, 0, 1, 1),
    'run/graph_action.npy': bits([3, 1], 1, 1, 0),
  });
  const scores = await scoreFiles({ truth: at('data'), learned: at('run'), model: at('model.ident') });
  expect(scores).toMatchObject({ shd: 1, permutation: [2, 3, 1], udr: null, outcome: 'good' });
});

test.each([
  ['g.dot', 'digraph { h3 -> h3; h2 -> {h2 h3}; h1 -> h1 }', {}],
  ['g.csv', '0.9,0.1,0\n0,0.8,0.7\n0.2,0,1\n', { threshold: 0.5, rows: 'parent' }],
  ['g.csv', ',z3,z2,z1\nz3,1,1,0\nz2,0,1,0\nz1,0,0,1\n', {}],
])('a learned graph in %s is put in the order of the learned columns', async (name, text, options) => {
  const at = files({ [name]: text });
  const scores = await scoreFiles({
    truth: z,
    learned: zHat,
    model: at('model.ident'),
    learnedTime: at(name),
    ...options,
  });
  expect(scores.shd).toBe(0);
});

test("the truth's header decides the order of its columns", async () => {
  const at = files({ 'z.csv': csv('C,A,B', zHat), 'other.csv': csv('p,q,r', z), 'odd.csv': csv('b,a,light', z) });
  const request = { learned: z, model: at('model.ident') };
  expect(await scoreFiles({ ...request, truth: at('z.csv') })).toMatchObject({
    permutation: [1, 2, 3],
    notes: [expect.stringMatching(/model's order/)],
  });
  expect(await scoreFiles({ ...request, truth: at('other.csv') })).toMatchObject({ permutation: [1, 2, 3], notes: [] });
  await expect(scoreFiles({ ...request, truth: at('odd.csv') })).rejects.toThrow(/'a' in another place/);
});

test("a model's factors are the true slots, and a guarantee that is weaker than the mask is noted", async () => {
  const at = files({ 'm.ident': 'latent a, b, c\nfactor pair = a, c\na -> b\n' });
  const scores = await scoreFiles({ truth: z, learned: zHat, model: at('m.ident'), slots: [2, 1] });
  expect(scores.slots).toMatchObject({ names: ['pair', 'b'], matching: [1, 2] });
  expect(scores.notes).toEqual([expect.stringMatching(/the model guarantees less/)]);
});

test('[N, slots, size] is told from sequences by the slots', async () => {
  const wide = normal(100, 6);
  const scores = await scoreFiles({ truth: wide, learned: { ...wide, shape: [100, 2, 3] }, slots: [3, 3] });
  expect(scores).toMatchObject({ samples: 100, mcc: expect.closeTo(1, 12) });
});

test('several runs give UDR, with or without the truth', async () => {
  expect(await scoreFiles({ learned: [z, zHat, z] })).toMatchObject({
    udr: expect.closeTo(1, 12),
    mcc: null,
    runs: null,
  });
  const { runs } = await scoreFiles({ truth: z, learned: [z, zHat] });
  expect(runs.map((run) => run.permutation.join())).toEqual(['1,2,3', '2,3,1']);
});

test.each([
  [{ truth: undefined }, /--truth/],
  [{ learnedTime: 'g.csv' }, /add --model/],
  [{ interchangeable: true }, /add --slots/],
  [{ slots: [2, 2] }, /take 4 columns, but the array has 3/],
  [{ slots: [2, 1], interchangeable: true }, /true slots of one size/],
])('%j is refused', async (request, message) => {
  await expect(scoreFiles({ truth: z, learned: zHat, ...request })).rejects.toThrow(message);
});

test('a broken model is not scored against', async () => {
  const at = files({ 'm.ident': 'latent a, b, c\na -> d\n' });
  await expect(scoreFiles({ truth: z, learned: zHat, model: at('m.ident') })).rejects.toThrow(
    /m\.ident, line 2, column 6/,
  );
});

test("pandas' header above two columns of whole numbers is told from a sample by the other array", async () => {
  const whole = { shape: [30, 2], data: normal(30, 2).data.map((value) => Math.round(3 * value)) };
  const at = files({
    'z.csv': csv('0,1', whole),
    'without.npy': writeNpy(whole),
    'with.npy': writeNpy({ shape: [31, 2], data: Float64Array.of(0, 1, ...whole.data) }),
    'two.ident': 'latent a, b\na -> a\nb -> b\n',
    'g.csv': '0,1\n1,0\n1,1\n',
  });
  const score = (learned, more = {}) => scoreFiles({ truth: at('z.csv'), learned: at(learned), ...more });
  expect(await score('without.npy')).toMatchObject({ samples: 30, mcc: expect.closeTo(1, 12) });
  expect(await score('with.npy')).toMatchObject({ samples: 31, mcc: expect.closeTo(1, 12) });
  await expect(score('z.csv')).rejects.toThrow(/starts with 0, 1, which could be a header or a sample/);
  expect((await score('without.npy', { model: at('two.ident'), learnedTime: at('g.csv') })).shd).toBe(1);
});
