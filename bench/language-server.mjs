// The built language server, driven over the real protocol.
import { fork } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { ENVIRONMENT, ROOT } from './measure.mjs';

export async function startServer() {
  const child = fork(path.join(ROOT, 'dist/server.js'), ['--node-ipc'], { env: ENVIRONMENT });
  const server = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  const listeners = new Map();
  server.onNotification((method, params) => listeners.get(method)?.(params));
  server.listen();
  const initializationOptions = { commands: true };
  await server.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    capabilities: {},
    initializationOptions,
  });
  await server.sendNotification('initialized', {});

  const next = (method, passes) =>
    new Promise((resolve) => listeners.set(method, (params) => passes(params) && resolve(params)));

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
    const ask = (method, params) =>
      server.sendRequest(method, {
        ...(method.startsWith('untangle/') ? { uri } : { textDocument: { uri } }),
        ...params,
      });
    const result = await measure({ type, settled, ask });
    await server.sendNotification('textDocument/didClose', { textDocument: { uri } });
    return result;
  }

  function stop() {
    server.dispose();
    child.kill();
  }

  return { withModel, stop };
}
