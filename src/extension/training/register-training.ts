import type { ExtensionContext } from 'vscode';

export function registerTraining(context: ExtensionContext): void {
  void context;
}
