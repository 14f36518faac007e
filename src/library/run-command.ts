// Long jobs go through the command line, in a child process: the caller's thread stays free, a native crash costs one
// job, and the options are checked in one place.
import { fileURLToPath } from 'node:url';
import { startCommand } from '../learning/child-command.js';
import { flagOf } from '../learning/runs/request.js';
import { InputError } from '../model/input-error.js';

export interface JobOptions {
  /** Ends the job at a checkpoint, from which it can go on, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Hears the notes and the progress that the command would print. */
  readonly onLog?: (text: string) => void;
}

/** Runs `untangle NAME FILE`, with a flag for each further option. */
export async function runCommand(name: string, request: JobOptions & { readonly file?: string }): Promise<void> {
  const { file, signal, onLog = () => undefined, ...options } = request;
  signal?.throwIfAborted();
  const args = [name, ...Object.entries(options).flatMap(flags), ...(file === undefined ? [] : ['--', file])];
  const child = startCommand(fileURLToPath(new URL('./untangle.js', import.meta.url)), args, onLog);
  const stop = () => child.stop();
  signal?.addEventListener('abort', stop);
  const fault = await child.ended;
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  if (!fault) return;
  if (fault.status !== 1 && fault.status !== 2) throw new Error(fault.cause);
  throw new InputError(fault.cause, fault.status === 1 ? 'content' : 'usage');
}

function flags([name, value]: [string, unknown]): string[] {
  const flag = flagOf(name);
  if (value === undefined || value === false) return [];
  if (value === true) return [flag];
  if (name === 'set') return Object.entries(value as object).map((pair) => `${flag}=${pair.join('=')}`);
  const items = [value].flat() as (string | number)[];
  // Sizes make one value, as in --slots 3,3, and each name repeats the flag.
  return items.every((item) => typeof item === 'number')
    ? [`${flag}=${items.join()}`]
    : items.map((item) => `${flag}=${item}`);
}
