import path from 'node:path';
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createConnection } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { Models } from './models.js';
import { answerPanelRequests } from './panel-requests.js';
import type { InitializationOptions } from './protocol.js';
import { Publisher } from './publisher.js';
import { answerRequests, CAPABILITIES } from './requests.js';
import { pathOf } from './revision.js';
import { readSettings } from './settings.js';

export function serveOnStandardStreams(): void {
  serve(createConnection(process.stdin, process.stdout));
}

/** Runs the language server on a connection. */
export function serve(connection: Connection): void {
  connection.onInitialize((params) => {
    start(connection, params);
    return {
      serverInfo: { name: 'untangle' },
      capabilities: {
        ...CAPABILITIES,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.listen();
}

function start(connection: Connection, params: InitializeParams): void {
  const { workspace = {} } = params.capabilities;
  const options = (params.initializationOptions ?? {}) as InitializationOptions;
  const publisher = new Publisher(connection);
  const failed = (error: unknown) =>
    connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  const watched = new Set<string>();
  const watch = (globPattern: string | { baseUri: string; pattern: string }) =>
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern }] }).catch(failed);

  const models = new Models(options.trusted ?? true, {
    checked(revision, checked) {
      publisher.publish(revision, checked, models.settings.notes);
      if (revision.isOpen && checked.report) refreshViews();
      if (!workspace.didChangeWatchedFiles?.relativePatternSupport) return;
      for (const folder of checked.reads
        .filter((file) => !models.isInWorkspace(file))
        .map((file) => path.dirname(file))) {
        if (!watched.has(folder)) void watch({ baseUri: URI.file(folder).toString(), pattern: '*' });
        watched.add(folder);
      }
    },
    gone: (uri) => publisher.withdraw(uri),
    failed,
  });
  const refreshViews = viewRefresher(connection, params.capabilities, failed);
  answerRequests(connection, models, params.capabilities, options);
  answerPanelRequests(connection, models);

  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => models.edited(document.uri, document.getText(), document.version));
  documents.onDidClose(({ document }) => models.closed(document.uri));
  documents.listen(connection);

  const pathsOf = (list: readonly { uri: string }[]) => list.flatMap(({ uri }) => pathOf(uri) ?? []);
  connection.onDidChangeWatchedFiles(({ changes }) => models.filesChanged([...new Set(pathsOf(changes))]));

  const pullSettings = async () =>
    models.configure(readSettings(await connection.workspace.getConfiguration('untangle')));
  connection.onDidChangeConfiguration(({ settings }) => {
    const pushed = (settings as { untangle?: unknown } | null)?.untangle;
    if (pushed) models.configure(readSettings(pushed));
    else if (workspace.configuration) pullSettings().catch(failed);
  });

  connection.onInitialized(() => {
    let folders = pathsOf(params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : []));
    models.setFolders(folders);
    if (workspace.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        folders = [...folders.filter((folder) => !pathsOf(removed).includes(folder)), ...pathsOf(added)];
        models.setFolders(folders);
      });
    }
    // Every file, since a model may load any, and a folder that is moved or removed is reported without its contents.
    if (workspace.didChangeWatchedFiles?.dynamicRegistration) void watch('**/*');
    if (workspace.didChangeConfiguration?.dynamicRegistration) {
      connection.client.register(DidChangeConfigurationNotification.type, { section: 'untangle' }).catch(failed);
    }
    if (workspace.configuration) pullSettings().catch(failed);
  });
}

/** An editor asks for hints and lenses after an edit, but must be told when later results for the same text arrive. */
function viewRefresher(connection: Connection, { workspace }: ClientCapabilities, failed: (error: unknown) => void) {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(failed);
      if (workspace?.codeLens?.refreshSupport) connection.sendRequest('workspace/codeLens/refresh').catch(failed);
    }, 100);
  };
}
