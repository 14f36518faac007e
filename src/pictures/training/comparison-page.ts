import { slotsOf } from '../../learning/methods.js';
import type { Finished, RunResult, RunState } from '../../learning/runs/run-files.js';
import { durationText, runVerdict, scoreTexts } from '../../learning/runs/run-words.js';
import type { Figure } from '../figure.js';
import { formatNumber, markup, type Markup } from '../markup.js';
import { slotFigure } from '../scores/score-figures.js';
import { comparisonCharts } from './curve-charts.js';
import { learnedFigure } from './graph-figures.js';
import type { Page } from './run-page.js';
import { methodText, slotScoresOf, statusText, type ShownRun } from './shown-run.js';

/** Slot runs without true latents can still be compared by what they minimise. */
const MEASURES = { RMSE: 'rmse', Contrast: 'contrast' };

export function comparisonPage(runs: readonly ShownRun[]): Page {
  const scores = runs.map(({ state }) => new Map(state?.result?.status === 'finished' ? figuresOf(state.result) : []));
  const scoreNames = [...new Set(scores.flatMap((known) => [...known.keys()]))].sort(
    (a, b) => +(a in MEASURES) - +(b in MEASURES),
  );
  const dataSets = new Set(runs.flatMap(({ state }) => state?.record.data.fingerprints.x ?? []));
  const ofEach = (draw: (state: RunState) => Figure | undefined) =>
    runs.flatMap(({ name, state }, i) => {
      const figure = state && draw(state);
      return figure ? { ...figure, id: `${figure.id}-${i + 1}`, title: name, caption: figure.title } : [];
    });
  const slots = ofEach((state) => {
    const scores = slotScoresOf(state);
    return scores && slotFigure(scores);
  });
  return {
    heading: markup`<div class="toolbar"><h1>Comparison of ${runs.length} runs</h1></div>
      <p class="muted lead">${dataSets.size > 1 ? 'They were not all' : 'All were'} trained on the same data.</p>`,
    summary: markup`<div class="scrolling"><table><thead><tr><th>Run</th><th>Method</th><th>Result</th>${[
      'Seed',
      ...scoreNames,
      'Time',
    ].map((name) => markup`<th class="number">${name}</th>`)}</tr></thead>
      <tbody>${runs.map((run, i) =>
        row(
          run,
          i,
          scoreNames.map((name) => scores[i].get(name)),
        ),
      )}</tbody></table></div>`,
    sections: [
      { title: 'Graphs', figures: ofEach(learnedFigure) },
      { title: 'Slots', figures: slots },
    ],
    charts: comparisonCharts(runs),
    details: markup``,
    isFinal: true,
  };
}

function figuresOf({ scores, fit, settings }: RunResult & Finished): [string, string][] {
  const known = Object.entries(MEASURES).filter(([, key]) => slotsOf(settings) && key in fit.measures);
  return [
    ...scoreTexts(scores ?? {}),
    ...known.map(([name, key]): [string, string] => [name, formatNumber(fit.measures[key])]),
  ];
}

function row({ name, state, error }: ShownRun, position: number, scores: (string | undefined)[]): Markup {
  const seconds = (state?.result ?? state?.progress)?.seconds;
  const numbers = [state && String(state.record.settings.seed), ...scores, seconds && durationText(seconds)];
  const verdict = state?.result && runVerdict(state.result);
  return markup`<tr><th><button class="link" data-command="openRun" data-run="${position}">${name}</button></th>
    <td>${state && methodText(state.record)}</td>
    <td class="result ${verdict?.outcome}" title="${verdict?.headline}">${state ? statusText(state) : error}</td>
    ${numbers.map((value) => markup`<td class="number">${value || '–'}</td>`)}</tr>`;
}
