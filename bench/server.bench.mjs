// The language server over the real protocol: from an edit to its diagnostics, and the time to answer a request.
import { fork } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { ENVIRONMENT, quantile, ROOT, table } from './measure.mjs';

const EDITS = Number(process.env.EDITS ?? 100);

const child = fork(path.join(ROOT, 'dist/server.js'), ['--node-ipc'], { env: ENVIRONMENT });
const server = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
const listeners = new Map();
server.onNotification((method, params) => listeners.get(method)?.(params));
server.listen();
await server.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
await server.sendNotification('initialized', {});

const next = (method, passes) =>
  new Promise((resolve) => listeners.set(method, (params) => passes(params) && resolve(params)));

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Opens a model and waits for its full check, which also warms the server as an editing session does. */
async function withModel(name, text, measure) {
  const uri = pathToFileURL(path.join(ROOT, 'examples', name)).href;
  let version = 1;
  const settled = () =>
    next('untangle/report', (params) => params.uri === uri && params.version === version && !params.pending);
  void server.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'ident', version, text } });
  await settled();
  /** Types one space at the start of the file. */
  const type = () => {
    const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
    void server.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: ++version },
      contentChanges: [{ range, text: ' ' }],
    });
    return next('textDocument/publishDiagnostics', (params) => params.uri === uri && params.version === version);
  };
  const ask = (method, position) => server.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position });
  const result = await measure({ type, settled, ask });
  await server.sendNotification('textDocument/didClose', { textDocument: { uri } });
  return result;
}

async function percentiles(action) {
  const times = [];
  for (let turn = 0; turn < EDITS; turn++) times.push(await timed(action));
  return [quantile(times, 0.5), quantile(times, 0.95)];
}

const editRow = (name, text) =>
  withModel(name, text, async ({ type, settled }) => [
    name,
    text.trimEnd().split('\n').length,
    ...(await percentiles(type)),
    await timed(() => Promise.all([type(), settled()])),
  ]);

/** A chain of latents, with a line for each declaration and each edge. */
const chain = (latents) =>
  Array.from({ length: latents }, (_, i) => `latent z${i}\nz${i} -> z${i}, z${(i + 1) % latents}\n`).join('');

const HEADER = ['model', 'lines', 'median (ms)', '95th percentile (ms)', 'all verdicts (ms)'];
const examples = [];
for (const name of readdirSync(path.join(ROOT, 'examples')).filter((file) => file.endsWith('.ident'))) {
  examples.push(await editRow(name, readFileSync(path.join(ROOT, 'examples', name), 'utf8')));
}
table(`From an edit to its first diagnostics, over ${EDITS} edits: the examples`, HEADER, examples);

const growing = [];
for (const latents of [50, 250, 500, 1000, 2000]) growing.push(await editRow(`chain of ${latents}`, chain(latents)));
table('The same, as the latents grow, and the mask with their square', HEADER, growing);

const longer = [];
for (const lines of [250, 500, 1000, 2000, 4000]) {
  const edges = Array.from(
    { length: lines },
    (_, i) => `z[${(i % 100) + 1}] -> z[${((i * i + Math.floor(i / 100)) % 100) + 1}]\n`,
  );
  longer.push(await editRow('100 latents', `latent z[100]\n${edges.join('')}`));
}
table('The same, as the file grows', HEADER, longer);

const requests = [];
for (const latents of [4, 1000]) {
  await withModel('requests', chain(latents), async ({ ask }) => {
    for (const method of ['hover', 'completion']) {
      requests.push([
        method,
        latents,
        ...(await percentiles(() => ask(method, { line: 2 * latents - 1, character: 1 }))),
      ]);
    }
  });
}
table('Requests', ['request', 'latents', 'median (ms)', '95th percentile (ms)'], requests);

server.dispose();
child.kill();
