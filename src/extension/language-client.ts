import { commands, window, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import { CloseAction, LanguageClient, TransportKind, type ErrorHandler } from 'vscode-languageclient/node';
import type { InitializationOptions } from '../server/protocol.js';

export const LANGUAGE = 'ident';
/** Not the old versions that a diff shows. In a remote workspace the extension runs beside the files, and sees `file`. */
const SCHEMES = ['file', 'untitled'];

export function isModel(document: TextDocument): boolean {
  return document.languageId === LANGUAGE && SCHEMES.includes(document.uri.scheme);
}

/** The client of the language server, which runs in a process of its own. It is not started yet. */
export function createLanguageClient(context: ExtensionContext): LanguageClient {
  let standard: ErrorHandler | undefined;
  const errorHandler = () => (standard ??= client.createDefaultErrorHandler());
  const client: LanguageClient = new LanguageClient(
    'untangle',
    'Untangle',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: SCHEMES.map((scheme) => ({ language: LANGUAGE, scheme })),
      synchronize: { configurationSection: 'untangle' },
      initializationOptions: (): InitializationOptions => ({ trusted: workspace.isTrusted, commands: true }),
      errorHandler: {
        error: (...details) => errorHandler().error(...details),
        async closed() {
          const { action } = await errorHandler().closed();
          void reportCrash(client, action === CloseAction.Restart);
          return { action, handled: true };
        },
      },
    },
  );

  const restart = () => (client.needsStart() ? client.start() : client.restart());
  context.subscriptions.push(
    commands.registerCommand('untangle.restartServer', restart),
    workspace.onDidGrantWorkspaceTrust(restart),
  );
  return client;
}

async function reportCrash(client: LanguageClient, restarted: boolean): Promise<void> {
  const choice = restarted
    ? await window.showWarningMessage("Untangle's language server stopped and was restarted.", 'Show Log')
    : await window.showErrorMessage(
        "Untangle's language server keeps stopping, so models are no longer checked.",
        'Restart',
        'Show Log',
      );
  if (choice === 'Show Log') client.outputChannel.show();
  if (choice === 'Restart') await commands.executeCommand('untangle.restartServer');
}
