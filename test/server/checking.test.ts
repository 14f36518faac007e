import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../run-cli.js';
import { startServer, uriOf } from './client.js';

const MIXED = 'latent x, y\nx, y -> x, y\n';
const APART = 'latent x, y\nx -> x\ny -> y\n';
const LOADS = (file) => `latent x, y\ngraph time = load("${file}")\n`;
/** Takes far longer to read than a quick check may. */
const HEAVY = 'latent x, y\nx -> x for i in 1..3000, j in 1..1000\ny -> y\n';
const identified = (count) => (summary) => summary?.identified === count && summary.outcome !== 'error';

test.each([false, true])('diagnostics appear and clear as one types (stdio: %s)', async (stdio) => {
  const server = await startServer({ stdio });
  const document = server.open('latent beta\r\n# 😀\r\nbetta -> beta');
  expect(await document.diagnostics()).toMatchObject([
    { code: 'unknown-name', severity: 1, range: { start: { line: 2, character: 0 }, end: { line: 2, character: 5 } } },
  ]);
  document.edit(MIXED);
  expect(await document.codes()).toEqual(['not-identified', 'not-identified']);
  document.edit(APART);
  expect(await document.codes()).toEqual([]);
  expect(await server.request('untangle/latestReport', { uri: document.uri })).toMatchObject({
    version: 3,
    report: { outcome: 'good' },
  });
  await document.close();
  await server.summary(document.uri, (summary) => summary === null);
});

test('a heavy model holds up neither hovers nor the next edit, and its result never shows late', async () => {
  const server = await startServer();
  const document = server.open(`‸${HEAVY}${'x -> x for i in 1..3000, j in 1..3000\n'.repeat(2)}`);
  await server.latest('untangle/summary', document.uri, ({ summary }) => summary.pending);
  expect((await document.ask('hover')).contents.value).toContain('Hidden quantities');
  document.edit(MIXED);
  await document.report();
  document.edit(HEAVY);
  expect((await document.report()).outcome).toBe('good');
  const versions = server.received.filter(({ method }) => method === 'untangle/report').map(({ version }) => version);
  expect([...new Set(versions)]).toEqual([2, 3]);
});

test('a claim reads as undecided only once the whole budget is spent', async () => {
  const server = await startServer();
  const chain = readFileSync(path.join(import.meta.dirname, '../cases/large-chain-5-overlap-50.ident'), 'utf8');
  const document = server.open(`${chain}\nexpect independent S`);
  expect(await document.codes()).not.toContain('undecided-claim');
  const isUndecided = ({ diagnostics = [] }) => diagnostics.some(({ code }) => code === 'undecided-claim');
  expect(server.received.filter(isUndecided)).toEqual([]);
  await server.notify('workspace/didChangeConfiguration', { settings: { untangle: { budget: 1e-9 } } });
  await server.latest('textDocument/publishDiagnostics', document.uri, isUndecided);
});

test('a burst of edits ends with the last one', async () => {
  const server = await startServer();
  const document = server.open('');
  for (let length = 1; length <= APART.length; length++) document.edit(APART.slice(0, length));
  expect(await document.codes()).toEqual([]);
  const versions = server.received.flatMap(({ version }) => version ?? []);
  expect(versions).toEqual(versions.toSorted((a, b) => a - b));
});

test('settings choose the notes, and nonsense in them is ignored', async () => {
  const server = await startServer();
  const document = server.open(MIXED);
  await document.report();
  await server.notify('workspace/didChangeConfiguration', {
    settings: { untangle: { notes: 'assumptions', budget: 'soon', seed: -1 } },
  });
  await server.latest('textDocument/publishDiagnostics', document.uri, ({ diagnostics }) => diagnostics.length === 0);
  expect((await document.report()).sparsity.guarantee.blocks).toEqual([['x', 'y']]);
});

test('every model of every root is checked, and follows the disk', async () => {
  const first = folderWith({
    'a b/ü.ident': MIXED,
    'node_modules/n.ident': MIXED,
    'binary.ident': new Uint8Array([0xff, 0xfe]),
  });
  const second = folderWith({ 'b.ident': APART });
  const server = await startServer({ folders: [first] });
  const model = uriOf(first, 'a b/ü.ident');
  expect(await server.summary(model, identified(0))).toMatchObject({
    latents: 2,
    blocks: [{ latents: ['x', 'y'], offset: 7 }],
  });
  expect((await server.summary(uriOf(first, 'binary.ident'), Boolean)).headline).toContain('UTF-8');

  const unsaved = server.open(APART, model);
  await server.summary(model, identified(2));
  await unsaved.close();
  await server.summary(model, identified(0));

  renameSync(path.join(first, 'a b'), path.join(first, 'c'));
  await server.changed(path.join(first, 'a b'), path.join(first, 'c'));
  await server.summary(model, (summary) => summary === null);
  await server.summary(uriOf(first, 'c/ü.ident'), identified(0));

  await server.notify('workspace/didChangeWorkspaceFolders', {
    event: { added: [{ uri: uriOf(second) }], removed: [{ uri: uriOf(first) }] },
  });
  await server.summary(uriOf(second, 'b.ident'), identified(2));
  await server.summary(uriOf(first, 'c/ü.ident'), (summary) => summary === null);
  expect(server.received.filter(({ uri }) => uri?.includes('node_modules'))).toEqual([]);
});

test('a model is checked again when a file that it loads appears, changes or goes', async () => {
  const folder = folderWith({ 'work/m.ident': LOADS('../data/g.csv') });
  const [model, graph] = [uriOf(folder, 'work/m.ident'), path.join(folder, 'data/g.csv')];
  const server = await startServer({ folders: [path.join(folder, 'work')] });
  const isBroken = ({ outcome }) => outcome === 'error';
  await server.summary(model, isBroken);
  mkdirSync(path.dirname(graph));
  for (const [content, count] of [
    ['1,0\n0,1\n', 2],
    ['1,1\n1,1\n', 0],
  ]) {
    writeFileSync(graph, content);
    await server.changed(graph);
    await server.summary(model, identified(count));
  }
  rmSync(graph);
  await server.changed(graph);
  await server.summary(model, isBroken);
  const patterns = server.received.flatMap(({ registrations = [] }) =>
    registrations.map(({ registerOptions }) => registerOptions.watchers[0].globPattern),
  );
  expect(patterns).toEqual(['**/*', { baseUri: uriOf(folder, 'data'), pattern: '*' }]);
});

test('in an untrusted workspace checks run, and nothing outside is read', async () => {
  const graph = '1,0\n0,1\n';
  const folder = folderWith({
    'work/g.csv': graph,
    'work/z.ident': APART,
    'outside/g.csv': graph,
    'outside/m.ident': APART,
  });
  const work = path.join(folder, 'work');
  symlinkSync(path.join(folder, 'outside'), path.join(work, 'link'));
  symlinkSync(path.join(folder, 'outside/m.ident'), path.join(work, 'linked.ident'));
  const server = await startServer({ folders: [work], options: { trusted: false } });
  await server.changed(path.join(work, 'link'), path.join(work, 'link/m.ident'));
  const document = server.open(LOADS('g.csv'), uriOf(work, 'open.ident'));
  expect(await document.codes()).toEqual([]);
  for (const file of ['../outside/g.csv', 'link/g.csv']) {
    document.edit(LOADS(file));
    expect(await document.diagnostics()).toMatchObject([{ message: expect.stringContaining('outside the folders') }]);
  }
  expect(await server.open('param G = load("link/‸', uriOf(work, 'typing.ident')).ask('completion')).toEqual([]);
  await server.summary(uriOf(work, 'z.ident'), identified(2));
  expect(server.received.filter(({ uri }) => /link/.test(uri))).toEqual([]);
});

test('an untitled model is asked to be saved before it loads files', async () => {
  const server = await startServer();
  expect(await server.open(LOADS('g.csv')).diagnostics()).toMatchObject([
    { message: expect.stringContaining('Save the model') },
  ]);
});
