import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addLearningCommands } from '../../../src/cli/learning-commands.js';
import { trainSyntax } from '../../../src/cli/sweep-syntax.js';
import { planSweep } from '../../../src/learning/sweeps/plan-sweep.js';
import { readGrid } from '../../../src/learning/sweeps/read-grid.js';
import { runsInOrder } from '../../../src/learning/sweeps/sweep-folder.js';
import { InputError } from '../../../src/model/input-error.js';
import { folderWith } from '../../run-cli.js';
import { ARM, THREE_ACTIONS } from '../models.js';

const program = new Command();
addLearningCommands(program);
const syntax = trainSyntax(program.commands.find((command) => command.name() === 'train'));
const planOf = (file) => planSweep(file, path.dirname(file), syntax, () => undefined);

const table = (shift) => Array.from({ length: 150 }, (_, i) => `${Math.sin(i + shift)},${Math.cos(3 * i)}`).join('\n');
const FILES = {
  'arm.ident': ARM,
  'push.ident': THREE_ACTIONS,
  'sized.ident': 'param n = 2\nlatent z[n]\naction a[n]\na[i] -> z[i] for i in 1..n\n',
  'loads.ident': 'latent z[2]\naction a[2]\ngraph action = load("g.csv")\n',
  'g.csv': '1,0\n0,1\n',
  'mine/x.csv': table(3),
  'mine/a.csv': table(1),
};
const plan = (text, files = {}) =>
  planOf(path.join(folderWith({ ...FILES, ...files, 'grid.yaml': text }), 'grid.yaml'));
const names = async (text, files?) => runsInOrder(await plan(text, files)).map(({ name }) => name);

test('every example is a valid sweep', async () => {
  const examples = path.resolve(import.meta.dirname, '../../../examples');
  const sizes = {};
  for (const file of readdirSync(examples).filter((name) => name.endsWith('.sweep.yaml'))) {
    sizes[file.split('.')[0]] = runsInOrder(await planOf(path.join(examples, file))).length;
  }
  expect(sizes).toEqual({ first: 4, 'table-1': 40, 'edge-budget': 35, overlap: 180, 'two-balls': 5 });
});

test('cases add their own settings, and rows come in the order of the file', async () => {
  const { columns, rows } = await plan(`
    model: [push.ident, arm.ident]
    seed: [7, 1..2]
    samples: 500
    cases:
      - estimator: dense
      - edges: [default, 2..4 by 2]
      - { model: sized.ident, set: { n: [3] }, seed: 0 }`);
  expect(columns).toEqual(['model', 'estimator', 'edges', 'n']);
  expect(rows.map(({ labels, runs }) => `${labels.join(' ')}: ${runs.map(({ seed }) => seed)}`)).toEqual([
    ...['push', 'arm'].flatMap((model) =>
      ['dense default', 'fast default', 'fast 2', 'fast 4'].map((rest) => `${model} ${rest} default: 7,1,2`),
    ),
    'sized fast default 3: 0',
  ]);
  expect(rows.at(-1).runs[0].args.slice(1)).toEqual([
    '--seed=0',
    '--samples=500',
    '--set=n=3',
    '--threads=1',
    '--data-seed=0',
  ]);
});

test('a run keeps its name however its settings are spelled, and wherever the files lie', async () => {
  const plain = await names('model: sized.ident\nedges-action: 2\nseed: 0..1');
  expect(new Set(plain).size).toBe(2);
  for (const text of [
    '\ufeff# A title\r\n---\r\n\r\nSeeds:\r\n  - 0\r\n  - "1"\r\nedges_action: 2.0  # why not\r\nModel: ./sized.ident\r\n',
    '{ "models": ["sized.ident"], "--edges-action": 2, "seed": [0, 1], "set": { "n": 2 } }',
    'model:\u00a0sized.ident\redgesAction: 2\nseed: 0 .. 1\nmethod: sparsity\nestimator: fast\ncheckpoint-every: 9',
  ]) {
    expect(await names(text), text).toEqual(plain);
  }
});

test.each([
  ['model: sized.ident', { 'grid.yaml': 'model: sized.ident\nset: { n: 3 }' }],
  ['model: push.ident', { 'grid.yaml': 'model: push.ident\nsamples: 5000' }],
  ['model: push.ident', { 'grid.yaml': 'model: push.ident\ndata-seed: 1' }],
  ['model: push.ident', { 'push.ident': THREE_ACTIONS.replace('-2', '-1') }],
  ['model: loads.ident', { 'g.csv': '1,0\n1,1\n' }],
  ['data: mine\nlatents: 2', { 'mine/a.csv': table(2) }],
])('edit %# makes another run', async (text, edits) => {
  const folder = folderWith({ ...FILES, 'grid.yaml': text });
  const name = async () => runsInOrder(await planOf(path.join(folder, 'grid.yaml')))[0].name;
  const before = await name();
  for (const [file, content] of Object.entries(edits)) writeFileSync(path.join(folder, file), content);
  expect(await name()).not.toBe(before);
});

test.each([
  ['', ':1: Expected settings'],
  ['model = arm.ident', ':1: Expected settings, each with a colon'],
  ['seed: 1', ':1: Name a `model`'],
  ['model: arm.ident\n\tseed: 1', 'not valid YAML'],
  ['model: arm.ident\nestimater: fast', ':2: `estimater` is not a setting of a sweep. Did you mean `estimator`?'],
  ['model: arm.ident\nout: here', ':2: `out` is not a setting'],
  ['model: arm.ident\nestimator:\n  - fast\n  - slow', ":4: Option '--estimator <name>' argument 'slow' is invalid"],
  ['model: arm.ident\nseed: 0-4', 'Several values are written [a, b], or 0..4'],
  ['model: arm.ident\nseeds: 5', ':2: A count or one seed?'],
  ['model: arm.ident\nseed: 4..0', ':2: 4..0 is empty'],
  ['model: arm.ident\nseed: 1\nSeed: 2', ':3: `seed` is given twice'],
  ['model: arm.ident\nedges:', ':2: `edges` has no values'],
  ['model: arm.ident\nslots: [3, 3]', 'One value is written `slots: 3,3`'],
  ['model: arm.ident\nlagged: maybe', ':2: `lagged` is true or false'],
  ['model: arm.ident\nedges:\n  - 2\n  - 70', ':4: With edges 70: --edges is 70, but this data allows only 6'],
  ['model: arm.ident\nestimator: [fast, dense]\nedges: 3', /:3: With estimator dense: --edges is for .* under `cases`/],
  ['model: arm.ident\nedges: 1\nedges-time: 1', ":2: Option '--edges <count>' cannot be used with"],
  ['seed: 1\nmodel:\n  - arm.ident\n  - leg.ident', /:4: With model leg: Cannot open .*leg.ident/],
  ['model: sized.ident\nset:\n  size: 3', /:3: .*size/],
  ['model: arm.ident\nseed: 0..999999999999', ':2: This makes 1,000,000,000,000 runs, and a sweep has at most 10,000'],
  ['model: arm.ident\nseed: 0..100\ndata-seed: 1..100', 'This makes 10,100 runs'],
  ['model: &a [*a]', ':1: Expected a value'],
  [`seed: ${'['.repeat(20_000)}`, 'not valid YAML'],
])('refusal %#', async (text, message) => {
  await expect(plan(text)).rejects.toThrow(message);
});

test('any text is a grid or a clear refusal', () => {
  const pieces = ['seed', 'set', 'cases', 'model', 'actions', 'lagged', ': ', '\n', '  ', '- ', '[', ']', '{', '}'];
  const piece = fc.constantFrom(...pieces, ',', '0..3', '1', '&a ', '*a', '? ', '"', '!!int ', '|', '---\n');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (words) => {
      try {
        expect(readGrid(words.join(''), 'f', syntax.kinds).length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^f:[1-9]\d*: /);
      }
    }),
    { numRuns: 2000 },
  );
});
