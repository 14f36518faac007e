// Small things that several commands ask or tell the user.
import os from 'node:os';
import path from 'node:path';
import { Uri, window, workspace } from 'vscode';

/** Where a file dialog starts: beside the file, if it is saved anywhere. */
export function folderOf(uri?: Uri): Uri {
  if (uri?.scheme === 'file') return Uri.joinPath(uri, '..');
  return workspace.workspaceFolders?.[0]?.uri ?? Uri.file(os.homedir());
}

/** Asks where to save, and makes the content only then. */
export async function saveAs(
  title: string,
  suggestion: Uri,
  content: () => string | Uint8Array | Promise<string>,
): Promise<void> {
  const extension = path.extname(suggestion.fsPath).slice(1);
  const target = await window.showSaveDialog({ title, defaultUri: suggestion, filters: { [extension]: [extension] } });
  if (!target) return;
  await workspace.fs.writeFile(target, Buffer.from(await content()));
  tell(`Saved ${workspace.asRelativePath(target)}.`);
}

/** Which array of an archive is meant, as `file.npz:key`. */
export async function askForArray(archive: Uri, keys: readonly string[], title?: string): Promise<string | undefined> {
  const placeHolder = `Which array of ${path.basename(archive.fsPath)}?`;
  const key = await window.showQuickPick(keys, { title, placeHolder, ignoreFocusOut: true });
  return key === undefined ? undefined : `${archive.fsPath}:${key}`;
}

/** About what a notification shows before it cuts the line short. */
const ONE_LINE = 50;

/** Shows a message that may hold users' names. */
export function tell(message: string, show = window.showInformationMessage): void {
  // `[text](address)` would become a link, even one that runs a command.
  const text = message.replaceAll('](', ']\u200B(');
  // A notification with a button opens to its full length.
  void show(text, ...(text.length > ONE_LINE ? ['OK'] : []));
}

export function showFailure(error: unknown): void {
  tell(withShortPaths(error instanceof Error ? error.message : String(error)), window.showErrorMessage);
}

/** With the paths in the workspace made relative to it. */
export function withShortPaths(message: string): string {
  const folders = workspace.workspaceFolders ?? [];
  return folders.reduce((text, { uri }) => text.replaceAll(uri.fsPath + path.sep, ''), message);
}
