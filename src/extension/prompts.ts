// Small things that several commands ask or tell the user.
import os from 'node:os';
import path from 'node:path';
import { Uri, window, workspace } from 'vscode';
import { plainText } from './source-edits.js';

/** Where a file dialog starts: beside the file, if it is saved anywhere. */
export function folderOf(uri?: Uri): Uri {
  if (uri?.scheme === 'file') return Uri.joinPath(uri, '..');
  return workspace.workspaceFolders?.[0]?.uri ?? Uri.file(os.homedir());
}

export function showFailure(error: unknown): void {
  void window.showErrorMessage(plainText(error instanceof Error ? error.message : String(error)));
}

/** Asks where to save, and makes the content only then. */
export async function saveAs(
  title: string,
  suggestion: Uri,
  content: () => Promise<string | Uint8Array>,
): Promise<Uri | undefined> {
  const extension = path.extname(suggestion.fsPath).slice(1);
  const target = await window.showSaveDialog({ title, defaultUri: suggestion, filters: { [extension]: [extension] } });
  if (!target) return undefined;
  await workspace.fs.writeFile(target, Buffer.from(await content()));
  void window.showInformationMessage(plainText(`Saved ${workspace.asRelativePath(target)}.`));
  return target;
}

/** Which array of an archive is meant, as `file.npz:key`. */
export async function askForArray(archive: Uri, keys: readonly string[], title?: string): Promise<string | undefined> {
  const placeHolder = `Which array of ${path.basename(archive.fsPath)}?`;
  const key = await window.showQuickPick(keys, { title, placeHolder, ignoreFocusOut: true });
  return key === undefined ? undefined : `${archive.fsPath}:${key}`;
}
