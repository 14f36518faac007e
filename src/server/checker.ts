import { setTimeout as delay } from 'node:timers/promises';
import type { Revision } from './revision.js';
import type { Checked, JobName, Jobs, ModelInput } from './worker/jobs.js';
import { Lane } from './worker/lane.js';

const IDLE_MS = 120_000;
/** Thorough checks wait for a pause in the typing, unless there is no report to show meanwhile. */
const PAUSE_MS = 120;
const Priority = { closedInFull: 0, closedQuickly: 1 };

/** Decides which thread checks what, so that neither a slow check nor a large workspace delays the next keystroke. */
export class Checker {
  private readonly typing = new Lane();
  private readonly thorough = new Lane(IDLE_MS);
  private readonly requests = new Lane(IDLE_MS);
  /** The model edited last comes before all others. */
  private latestPriority = Priority.closedQuickly;

  constructor(private readonly inputFor: (revision: Revision) => ModelInput) {
    this.typing.warmUp();
  }

  /** Gives a quick result and, where that leaves something open, a thorough one. It stops when the revision retires. */
  async check(revision: Revision, onResult: (checked: Checked) => void): Promise<void> {
    const { signal, isOpen } = revision;
    const input = this.inputFor(revision);
    const priority = isOpen ? ++this.latestPriority : Priority.closedInFull;
    const quickJob = { name: 'quickCheck', input, parameters: {} } as const;
    const quick = await (isOpen
      ? this.typing.run(quickJob, { signal })
      : this.thorough.run(quickJob, { signal, priority: Priority.closedQuickly }));
    if (!quick || signal.aborted) return;
    onResult(quick);
    if (!quick.pending) return;
    if (quick.report) await delay(PAUSE_MS);
    const fullJob = { name: 'fullCheck', input, parameters: { interim: isOpen && !quick.report } } as const;
    const full = await this.thorough.run(fullJob, { signal, priority, onInterim: onResult });
    if (full && !signal.aborted) onResult(full);
  }

  request<Name extends JobName>(name: Name, revision: Revision, parameters: Jobs[Name][0], signal: AbortSignal) {
    // What the user asked for comes before the fixes that an editor asks for whenever the cursor moves.
    return this.requests.run(
      { name, input: this.inputFor(revision), parameters },
      { signal, priority: name === 'fixes' ? 0 : 1 },
    );
  }
}
