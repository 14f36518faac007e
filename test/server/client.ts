// An editor in a few lines: it starts the built server and speaks the real protocol to it.
import { fork, spawn } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { EXECUTABLE } from '../run-cli.js';

const CAPABILITIES = {
  textDocument: { hover: { contentFormat: ['markdown'] }, completion: { completionItem: { snippetSupport: true } } },
  workspace: {
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
  },
};

export const uriOf = (...parts) => pathToFileURL(path.join(...parts)).href;

/** Over node-ipc, or with `stdio` through `untangle lsp`. It stops with the test, unless `shared`. */
export async function startServer({ folders = [], options = { commands: true }, stdio = false, shared = false } = {}) {
  const child = stdio
    ? spawn(process.execPath, [EXECUTABLE, 'lsp'])
    : fork(path.join(EXECUTABLE, '../server.js'), ['--node-ipc'], { execArgv: [] });
  const connection = stdio
    ? createMessageConnection(child.stdout, child.stdin)
    : createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  const stop = () => {
    connection.dispose();
    child.kill();
  };
  if (!shared) onTestFinished(stop);
  const received = [];
  const waiting = new Set();
  const receive = (method, params) => {
    received.push({ method, ...params });
    for (const wake of waiting) wake();
    return null;
  };
  connection.onNotification(receive);
  connection.onRequest(receive);
  connection.listen();
  const workspaceFolders = folders.map((folder) => ({ uri: uriOf(folder), name: path.basename(folder) }));
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    workspaceFolders,
    capabilities: CAPABILITIES,
    initializationOptions: options,
  });
  await connection.sendNotification('initialized', {});

  let opened = 0;
  const server = {
    received,
    stop,
    notify: (method, params) => connection.sendNotification(method, params),
    request: (method, params) => connection.sendRequest(method, params),
    changed: (...files) =>
      server.notify('workspace/didChangeWatchedFiles', {
        changes: files.map((file) => ({ uri: uriOf(file), type: 2 })),
      }),
    /** The latest message of a kind about a document, once that passes the test. */
    latest: (method, uri, passes = () => true) =>
      new Promise((resolve) => {
        const look = () => {
          const message = received.findLast((candidate) => candidate.method === method && candidate.uri === uri);
          if (!message || !passes(message)) return;
          waiting.delete(look);
          resolve(message);
        };
        waiting.add(look);
        look();
      }),
    summary: async (uri, passes) =>
      (await server.latest('untangle/summary', uri, ({ summary }) => !summary?.pending && passes(summary))).summary,
    open: (text, uri = `untitled:model-${++opened}`) => openDocument(server, text, uri),
  };
  return server;
}

/** A `‸` in the text marks the cursor. */
function openDocument(server, marked, uri) {
  const cursor = Math.max(0, marked.indexOf('‸'));
  let model = TextDocument.create(uri, 'ident', 1, marked.replace('‸', ''));
  void server.notify('textDocument/didOpen', {
    textDocument: { uri, languageId: 'ident', version: 1, text: model.getText() },
  });
  const document = {
    uri,
    text: () => model.getText(),
    slice: (range) => model.getText(range),
    edit(text) {
      model = TextDocument.create(uri, 'ident', model.version + 1, text);
      void server.notify('textDocument/didChange', {
        textDocument: { uri, version: model.version },
        contentChanges: [{ text }],
      });
    },
    apply: (edits) => document.edit(TextDocument.applyEdits(model, edits)),
    close: () => server.notify('textDocument/didClose', { textDocument: { uri } }),
    report: async () =>
      (await server.latest('untangle/report', uri, ({ version, pending }) => version === model.version && !pending))
        .report,
    async diagnostics() {
      await document.report();
      return (await server.latest('textDocument/publishDiagnostics', uri)).diagnostics;
    },
    codes: async () => (await document.diagnostics()).map(({ code }) => code),
    /** A request at the cursor. */
    ask(method, params = {}) {
      const position = model.positionAt(cursor);
      return server.request(`textDocument/${method}`, {
        textDocument: { uri },
        position,
        range: { start: position, end: position },
        ...params,
      });
    },
    /** Sends one of Untangle's own requests for edits, applies them, and gives the message. */
    async propose(method, params) {
      const { edits, message } = await server.request(`untangle/${method}`, { uri, ...params });
      const rangeOf = ({ start, end }) => ({ start: model.positionAt(start), end: model.positionAt(end) });
      if (edits.length > 0) document.apply(edits.map((edit) => ({ range: rangeOf(edit), newText: edit.text })));
      return message;
    },
  };
  return document;
}
