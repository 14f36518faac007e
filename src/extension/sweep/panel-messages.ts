import type { SweepSummary } from '../../learning/sweeps/summary.js';
import type { ExportMessage } from '../export/export-message.js';

export const SWEEP_COMMANDS = ['run', 'retry', 'stop', 'openFile', 'saveTable', 'openRun', 'openLog'] as const;

export type PanelMessage =
  | { readonly type: 'ready' }
  /** `run` is the name of one. */
  | { readonly type: (typeof SWEEP_COMMANDS)[number]; readonly run?: string }
  | ExportMessage;

/** From the process that watches a folder. It has neither field before the sweep's first start. */
export interface WatcherMessage {
  readonly summary?: SweepSummary;
  readonly error?: string;
}
