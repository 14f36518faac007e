import { fork } from 'node:child_process';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { STOPPED_STATUS } from './runs/run-files.js';

export interface ChildCommand {
  /** Asks it to save and end. */
  stop(): void;
  /** Gives nothing if it did its work or was stopped. */
  readonly ended: Promise<CommandFault | undefined>;
}

export interface CommandFault {
  readonly cause: string;
  /** Null if a signal ended it. */
  readonly status: number | null;
}

/** Enough of the log's end to hold the last error and its stack. */
const KEPT_CHARACTERS = 20_000;
/** These ask a process to stop, and end it at once only while it is still starting. */
const STOPPING = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs the command line at `script` with a channel to this process. Training saves and ends when the channel closes,
 * so it cannot outlive its parent, even one that is killed. `onLog` hears its standard error.
 */
export function startCommand(script: string, args: readonly string[], onLog: (text: string) => void): ChildCommand {
  const child = fork(script, args, { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  let log = '';
  child.stderr!.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_CHARACTERS);
    onLog(text);
  });
  const ended = Promise.all([finished(child.stderr!), once(child, 'exit')]).then(
    () => {
      const { exitCode: status, signalCode: signal } = child;
      if (status === 0 || status === STOPPED_STATUS || STOPPING.includes(signal!)) return undefined;
      // The last one, since a graphics driver may print errors of its own that end nothing.
      const refusal = signal
        ? undefined
        : log
            .split(/^error: /m)
            .slice(1)
            .at(-1)
            ?.trim();
      const message = refusal ?? /^\w*Error\b.*/m.exec(log)?.[0];
      return {
        status,
        cause: message ?? `The process ended abruptly (${signal ?? status}), perhaps for lack of memory.`,
      };
    },
    (error: Error) => ({ status: null, cause: error.message }),
  );
  return { stop: () => void (child.connected && child.disconnect()), ended };
}
