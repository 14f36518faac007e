// Takes one run of a sweep to its end in a child process, from wherever it stands.
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { startCommand, type CommandFault } from '../child-command.js';
import { holdsRun } from '../runs/read-run.js';
import { isLocked } from '../runs/run-lock.js';
import { changedLoadedFile, misrecordedInput } from './inputs.js';
import { shareData } from './share-data.js';
import type { Failure, PlannedRun } from './sweep-files.js';
import { memberPaths, readMember, removeRun, type Member } from './sweep-folder.js';

export interface Workplace {
  readonly folder: string;
  /** The command line's executable. */
  readonly script: string;
  readonly signal: AbortSignal;
}

const USAGE_STATUS = 2;
const NO_ROOM = /\b(ENOSPC|EDQUOT)\b|No space left|disk is full|disk quota/;

/** Gives the status `running` if another process has the run. */
export async function trainMember(place: Workplace, run: PlannedRun): Promise<Member> {
  const paths = memberPaths(place.folder, run.name);
  let failure: Failure | undefined;
  // A child that loses a race for the folder is refused like wrong usage, so that is worth a second look.
  for (let tries = 0; tries < 2 && !place.signal.aborted; tries++) {
    const member = readMember(place.folder, run.name);
    if (member.state?.result) return member;
    if (existsSync(paths.run) && isLocked(paths.run)) return { status: 'running' };
    rmSync(paths.failure, { force: true });
    const stale = await changedLoadedFile(run.inputs);
    const { fault, changed } = stale ? { fault: undefined, changed: stale } : await attempt(place, run);
    failure = changed
      ? { kind: 'input changed', cause: `${changed} was changed after the sweep started. Start the sweep again.` }
      : fault && failureOf(fault);
    if (failure?.kind !== 'error' || fault?.status !== USAGE_STATUS) break;
  }
  const member = readMember(place.folder, run.name);
  // Where the file system has no hard links, the run keeps its own copy.
  if (member.state?.result) await shareData(place.folder, paths.run).catch(() => undefined);
  if (member.state?.result || member.status === 'running' || !failure || place.signal.aborted) return member;
  ifRoom(() => appendFileSync(paths.log, `Failed (${failure.kind}). ${failure.cause}\n`));
  ifRoom(() => writeFileSync(paths.failure, JSON.stringify(failure)));
  return { ...member, status: 'failed', failure };
}

async function attempt({ folder, script, signal }: Workplace, { name, args, inputs }: PlannedRun) {
  const paths = memberPaths(folder, name);
  const isNew = !holdsRun(paths.run);
  const command = isNew
    ? [...args, `--out=${paths.run}`]
    : [`--resume=${paths.run}`, ...args.filter((arg) => /^--(data|checkpoint-every)=/.test(arg))];
  const log = (text: string) => ifRoom(() => appendFileSync(paths.log, text));

  // The run has read its inputs once it has a record, and it speaks up just after that.
  let check: Promise<string | undefined> | undefined;
  const checkInputs = () => {
    if (check || !holdsRun(paths.run)) return;
    check = (async () => {
      const changed = misrecordedInput(inputs, paths.run) ?? (isNew ? await changedLoadedFile(inputs) : undefined);
      if (changed) child.stop();
      return changed;
      // A folder that cannot be read is the child's to report.
    })().catch(() => undefined);
  };

  log(`${new Date().toISOString()} on ${hostname()}: untangle train ${command.join(' ')}\n`);
  const child = startCommand(script, ['train', ...command], (text) => {
    log(text);
    checkInputs();
  });
  const stop = () => child.stop();
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const fault = await child.ended;
  signal.removeEventListener('abort', stop);
  checkInputs();
  const changed = await check;
  // Under this name, it would pass for a run of the input as it was.
  if (changed) removeRun(paths.run);
  return { fault, changed };
}

function failureOf({ cause, status }: CommandFault): Failure {
  if (NO_ROOM.test(cause)) return { kind: 'disk full', cause: 'Make room on the disk, and start the sweep again.' };
  return { kind: status === null ? 'killed' : 'error', cause };
}

/** A full disk must not keep the sweep from saying that it is full. */
function ifRoom(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!NO_ROOM.test((error as Error).message)) throw error;
  }
}
