import { Uri } from 'vscode';
import { startCommand, type ChildCommand } from '../learning/child-command.js';

/** Starts a run or a sweep that ends with the window. `onNotes` gets all its notes so far, and `onEnd` why it failed. */
export function startUntangle(
  extensionUri: Uri,
  args: readonly string[],
  onNotes: (notes: readonly string[]) => void,
  onEnd: (failure?: string) => void,
): ChildCommand {
  let log = '';
  const child = startCommand(Uri.joinPath(extensionUri, 'dist', 'untangle.js').fsPath, args, (text) => {
    log += text;
    // A long note goes on in indented lines.
    const notes = [...log.matchAll(/^note: (.+(?:\n +.+)*)/gm)].map(([, note]) => note.replace(/\n +/g, ' '));
    if (notes.length > 0) onNotes(notes);
  });
  void child.ended.then((fault) => onEnd(fault?.cause));
  return child;
}
