import { STOPPED_STATUS } from '../learning/runs/run-files.js';

/** How long a process whose parent has gone may take to save. */
const GRACE_MS = 3000;

/** Tells long work to save and end: on Ctrl+C or SIGTERM, or when the process that started it has gone. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const orphaned = () => {
    stop();
    setTimeout(() => process.exit(STOPPED_STATUS), GRACE_MS).unref();
  };
  // Only once, so that a second Ctrl+C ends the process at once.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
  // The editor and a sweep start it with a channel, which closes however they end.
  if (process.send && !process.connected) orphaned();
  process.once('disconnect', orphaned).channel?.unref();
  // Nobody may be reading any more, which is no reason to lose the work.
  process.stderr.on('error', () => undefined);
  return stopping.signal;
}
