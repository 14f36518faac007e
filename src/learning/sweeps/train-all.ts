// Trains a sweep's runs, several at a time.
import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from '../../math/partition.js';
import { SWEEP_FILES, type PlannedRun } from './sweep-files.js';
import type { Member } from './sweep-folder.js';
import { trainMember, type Workplace } from './train-member.js';

const POLL_MS = 250;

/** Ends early when the signal or the folder's stop file asks for it, and starts no more runs once the disk is full. */
export async function trainAll(
  place: Workplace,
  runs: readonly PlannedRun[],
  jobs: number,
  onEnd: (run: PlannedRun, member: Member) => void,
): Promise<void> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([place.signal, stopping.signal]);
  setMaxListeners(0, signal);
  const heedStopFile = () => existsSync(path.join(place.folder, SWEEP_FILES.stop)) && stopping.abort();
  const poll = setInterval(heedStopFile, POLL_MS);
  heedStopFile();

  const queue = [...runs];
  async function work() {
    for (let run; !signal.aborted && (run = queue.shift());) {
      const member = await trainMember({ ...place, signal }, run);
      if (member.failure?.kind === 'disk full') queue.length = 0;
      if (member.status !== 'running') {
        onEnd(run, member);
        continue;
      }
      // Another process has it: one that is about to end, a task on a cluster, or a dead one whose claim will lapse.
      queue.push(run);
      await sleep(POLL_MS);
    }
  }
  try {
    await Promise.all(range(Math.min(jobs, runs.length)).map(work));
  } finally {
    clearInterval(poll);
    stopping.abort();
  }
}
