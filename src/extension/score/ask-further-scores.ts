import { window } from 'vscode';
import type { ScoreRequest } from '../../workspace/score-files.js';

type Further = Omit<ScoreRequest, 'truth' | 'learned' | 'model'>;

interface Known {
  readonly hasTruth: boolean;
  readonly hasModel: boolean;
  /** Undefined if the user gives up. */
  readonly askForFile: (what: string) => Promise<string | undefined>;
}

const SPEARMAN = { label: 'Spearman', description: 'rank correlation, for latents learned up to a monotone map' };
const SIS = { label: 'SIS', description: 'the learned latents come in slots' };
const SIS_STAR = { label: 'SIS*', description: 'the same, for objects of one kind, which come in no fixed order' };
const TIME = { label: 'SHD of the time graph', description: 'from a file with row = child' };
const ACTION = { label: 'SHD of the action graph', description: 'from a file with row = child' };

/** Offers the scores that what is known allows, and asks for what the chosen ones need. */
export async function askForFurtherScores(title: string, known: Known): Promise<Further | undefined> {
  const offered = [SPEARMAN, ...(known.hasTruth ? [SIS, SIS_STAR] : []), ...(known.hasModel ? [TIME, ACTION] : [])];
  const chosen = await window.showQuickPick(offered, {
    title: `${title}: further scores`,
    placeHolder: 'Tick any that you want, then press Enter',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  if (!chosen) return undefined;

  let request: Further = { correlation: chosen.includes(SPEARMAN) ? 'spearman' : 'pearson' };
  if (chosen.includes(SIS) || chosen.includes(SIS_STAR)) {
    const slots = await askForSlots(title);
    if (!slots) return undefined;
    request = { ...request, slots, interchangeable: chosen.includes(SIS_STAR) || undefined };
  }
  for (const [row, key, what] of [
    [TIME, 'learnedTime', 'The learned time graph'],
    [ACTION, 'learnedAction', 'The learned action graph'],
  ] as const) {
    if (!chosen.includes(row)) continue;
    const file = await known.askForFile(what);
    if (!file) return undefined;
    request = { ...request, [key]: file };
  }
  return request;
}

async function askForSlots(title: string): Promise<number[] | undefined> {
  const sizes = (text: string) =>
    text
      .trim()
      .split(/[\s,;]+/)
      .map(Number);
  const text = await window.showInputBox({
    title: `${title}: slots`,
    prompt: 'The sizes of the learned slots',
    placeHolder: 'such as 3, 3',
    ignoreFocusOut: true,
    validateInput: (text) =>
      sizes(text).every((size) => Number.isSafeInteger(size) && size > 0) ? null : 'Enter whole numbers from 1.',
  });
  return text === undefined ? undefined : sizes(text);
}
