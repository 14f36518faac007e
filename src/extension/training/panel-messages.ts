import type { ShownRun } from '../../pictures/training/shown-run.js';
import type { ExportMessage } from '../export/export-message.js';

/** One run, or several to compare. */
export interface HostMessage {
  readonly runs: readonly ShownRun[];
}

export const RUN_COMMANDS = ['stopRun', 'resumeRun', 'openRun', 'openLearnedModel'] as const;

export type PanelMessage =
  | { readonly type: 'ready' }
  /** `run` is a position in the host's message. */
  | { readonly type: (typeof RUN_COMMANDS)[number]; readonly run: number }
  | ExportMessage;
