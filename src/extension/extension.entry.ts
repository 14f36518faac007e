// The extension host only routes: checks run in the language server, and training and scoring in child processes.
import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { createLanguageClient } from './language-client.js';
import { registerTraining } from './training/register-training.js';

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  client = createLanguageClient(context);
  registerTraining(context);
  // The client tells the user itself if the server cannot start.
  client.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
