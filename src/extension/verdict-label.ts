import type { ModelSummary } from '../server/protocol.js';

/** A codicon and a theme colour for each outcome. */
export const OUTCOME_ICONS = {
  good: { icon: 'pass', colour: 'testing.iconPassed' },
  partial: { icon: 'color-mode', colour: 'list.warningForeground' },
  bad: { icon: 'circle-slash', colour: 'list.errorForeground' },
  unknown: { icon: 'question', colour: 'descriptionForeground' },
  error: { icon: 'error', colour: 'list.errorForeground' },
} as const;

const GENERATOR_LABELS = { good: 'identifiable', partial: 'in doubt', bad: 'no guarantee' };

/** The verdict in two or three words. */
export function verdictLabel({ outcome, pending, blocks, factors, identified, latents }: ModelSummary): string {
  if (outcome === 'error') return 'has errors';
  if (outcome === 'unknown') return pending ? 'checking…' : blocks.length + factors.length > 0 ? 'undecided' : 'empty';
  // Where the generator identifies what the graph does not, the graph's count would mislead.
  const isByGraph = blocks.length > 0 && (outcome !== 'good' || identified === latents);
  return isByGraph ? `${identified} of ${latents} identified` : GENERATOR_LABELS[outcome];
}
