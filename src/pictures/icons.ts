import { markup, type Markup } from './markup.js';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13';

/** Strokes on a 16 × 16 grid. Each verdict has a shape of its own, so that none relies on its colour. */
export const ICON_PATHS = {
  holds: `${RING}M5 8.2l2.1 2.1L11 6`,
  fails: `${RING}M5.7 5.7l4.6 4.6M10.3 5.7l-4.6 4.6`,
  unknown: `${RING}M6.2 6.3a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.2M8 11.3v.1`,
  mixed: `${RING}M4.8 6.8q1.6-1.6 3.2-.4t3.2-.4M4.8 10q1.6-1.6 3.2-.4t3.2-.4`,
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  save: 'M8 2v8M4.8 7L8 10.2L11.2 7M2.5 11v2.5h11V11',
  zoomIn: 'M8 3v10M3 8h10',
  zoomOut: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
} as const;

export type IconName = keyof typeof ICON_PATHS;

/** In the colour of the text around it. Without a label it is decoration. */
export function icon(name: IconName, label?: string): Markup {
  const role = label ? markup`role="img" aria-label="${label}"` : markup`aria-hidden="true"`;
  return markup`<svg class="icon" viewBox="0 0 16 16" ${role}><path d="${ICON_PATHS[name]}"/></svg>`;
}

const OUTCOME_ICONS = { good: 'holds', partial: 'mixed', bad: 'fails', unknown: 'unknown', error: 'warning' } as const;

/** For the card at the top of a panel. */
export function outcomeIcon(outcome: keyof typeof OUTCOME_ICONS): Markup {
  return icon(OUTCOME_ICONS[outcome]);
}
