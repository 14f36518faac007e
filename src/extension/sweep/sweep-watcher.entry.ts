// A child of the extension host that summarises one sweep whenever it changes, until its channel closes.
import { setTimeout as sleep } from 'node:timers/promises';
import { Summariser } from '../../learning/sweeps/summarise.js';
import { holdsSweep } from '../../learning/sweeps/sweep-folder.js';
import type { WatcherMessage } from './panel-messages.js';

const POLL_MS = 500;
/** It waits so many times as long as a look took, so that a large sweep costs little of a core. */
const PATIENCE = 10;

const folder = process.argv[2];
const summariser = new Summariser(folder);
process.once('disconnect', () => process.exit());

for (let sent = ''; process.connected;) {
  const start = performance.now();
  const message: WatcherMessage = holdsSweep(folder)
    ? await summariser.summary().then(
        (summary) => ({ summary }),
        (error: Error) => ({ error: error.message }),
      )
    : {};
  const text = JSON.stringify(message);
  if (text !== sent && process.connected) process.send!(message);
  sent = text;
  await sleep(Math.min(10 * POLL_MS, Math.max(POLL_MS, PATIENCE * (performance.now() - start))));
}
