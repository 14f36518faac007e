import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Uri } from 'vscode';
import { STOPPED_STATUS } from '../../learning/runs/run-files.js';

export interface TrainingProcess {
  stop(): void;
}

/**
 * Runs `untangle train` with a channel to this process. It saves and ends when the channel closes, so it cannot
 * outlive the window, even one that is killed. `onEnd` gets the cause if it failed.
 */
export function startTraining(
  extensionUri: Uri,
  options: readonly string[],
  onEnd: (failure?: string) => void,
): TrainingProcess {
  const script = Uri.joinPath(extensionUri, 'dist', 'untangle.js').fsPath;
  const child = fork(script, ['train', ...options], { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  Promise.all([text(child.stderr!), once(child, 'exit')]).then(
    ([log]) => {
      if (child.exitCode === 0 || child.exitCode === STOPPED_STATUS) return onEnd();
      const message = /^error: (.+)/ms.exec(log)?.[1].trim() ?? /^\w*Error\b.*/m.exec(log)?.[0];
      onEnd(message ?? `Training ended abruptly (${child.signalCode ?? child.exitCode}), perhaps for lack of memory.`);
    },
    (error: Error) => onEnd(error.message),
  );
  return { stop: () => void (child.connected && child.disconnect()) };
}
