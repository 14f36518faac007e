import type { Scene } from '../../learning/runs/views/views.js';
import type { ShownRun } from '../../pictures/training/shown-run.js';
import type { ExportMessage } from '../export/export-message.js';

/** The answer to `decode`. */
export type Decoded = { readonly scene: Scene } | { readonly error: string };

/** `runs` are one run, or several to compare. */
export type HostMessage = { readonly runs: readonly ShownRun[] } | Decoded;

export const RUN_COMMANDS = ['stopRun', 'resumeRun', 'openRun', 'openLearnedModel'] as const;

export type PanelMessage =
  | { readonly type: 'ready' }
  /** `run` is a position in the host's message. */
  | { readonly type: (typeof RUN_COMMANDS)[number]; readonly run: number }
  /** One at a time: the next is sent only after the answer. */
  | { readonly type: 'decode'; readonly latents: readonly number[] }
  | ExportMessage;
