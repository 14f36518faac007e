import { scoreLines } from '../scores/score-lines.js';
import type { ScoreResult } from '../scores/scores.js';
import { figureMarkup, type Figure } from './figure.js';
import { outcomeIcon } from './icons.js';
import { markup, type Markup } from './markup.js';

export interface ShownScores {
  /** Which files were scored. */
  readonly subject: string;
  readonly scores: ScoreResult;
}

/** The verdict, each score, and the matrices behind them. */
export function scorePage({ subject, scores }: ShownScores, figures: readonly Figure[]): Markup {
  const tiles = scoreLines(scores).map(
    ({ name, value, meaning }) => markup`<div><dt>${name}</dt><dd><b>${value}</b><p>${meaning}</p></dd></div>`,
  );
  return markup`<p class="toolbar muted">${subject}</p>
    <div class="card ${scores.outcome}">${outcomeIcon(scores.outcome)}<div>
      <h1>${scores.summary}</h1>${scores.notes.map((note) => markup`<p>${note}</p>`)}</div></div>
    <dl class="scores">${tiles}</dl>
    <div class="figures">${figures.map(figureMarkup)}</div>`;
}
