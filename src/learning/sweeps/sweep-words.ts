// How a sweep stands, in the same words for the terminal and the editor.
import { counted, listed } from '../../analysis/wording.js';
import type { Counts } from './summary.js';
import { DEFAULT_VALUE } from './sweep-files.js';

/** `model arm, edges 5`, without the settings that are left at their defaults. */
export function settingsText(columns: readonly string[], labels: readonly string[]): string {
  return columns.flatMap((column, i) => (labels[i] === DEFAULT_VALUE ? [] : `${column} ${labels[i]}`)).join(', ');
}

export function countsText({ planned, finished, poor, failed, running, interrupted }: Counts): string {
  const done =
    finished === planned && planned > 1 ? `All ${planned} runs` : `${finished} of ${counted(planned, 'run')}`;
  const others = Object.entries({ failed, running, interrupted }).flatMap(([status, count]) =>
    count > 0 ? `${count} ${status}` : [],
  );
  return `${done} finished${poor > 0 ? `, ${poor} with a poor fit` : ''}${others.length > 0 ? `; ${listed(others)}` : ''}.`;
}

export function runTitle(columns: readonly string[], labels: readonly string[], seed: number): string {
  return settingsText([...columns, 'seed'], [...labels, String(seed)]);
}
