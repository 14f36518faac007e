import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Uri } from 'vscode';
import { STOPPED_STATUS } from '../../learning/runs/run-files.js';

export interface TrainingProcess {
  stop(): void;
}

/**
 * Runs `untangle train` with a channel to this process. It saves and ends when the channel closes, so it cannot
 * outlive the window, even one that is killed. `onNotes` gets all its notes so far, and `onEnd` the cause if it failed.
 */
export function startTraining(
  extensionUri: Uri,
  options: readonly string[],
  onNotes: (notes: readonly string[]) => void,
  onEnd: (failure?: string) => void,
): TrainingProcess {
  const script = Uri.joinPath(extensionUri, 'dist', 'untangle.js').fsPath;
  const child = fork(script, ['train', ...options], { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  let log = '';
  const stderr = child.stderr!.setEncoding('utf8').on('data', (text: string) => {
    log += text;
    // A long note goes on in indented lines.
    const notes = [...log.matchAll(/^note: (.+(?:\n +.+)*)/gm)].map(([, note]) => note.replace(/\n +/g, ' '));
    if (notes.length > 0) onNotes(notes);
  });
  Promise.all([once(stderr, 'end'), once(child, 'exit')]).then(
    () => {
      if (child.exitCode === 0 || child.exitCode === STOPPED_STATUS) return onEnd();
      const message = /^error: (.+)/ms.exec(log)?.[1].trim() ?? /^\w*Error\b.*/m.exec(log)?.[0];
      onEnd(message ?? `Training ended abruptly (${child.signalCode ?? child.exitCode}), perhaps for lack of memory.`);
    },
    (error: Error) => onEnd(error.message),
  );
  return { stop: () => void (child.connected && child.disconnect()) };
}
