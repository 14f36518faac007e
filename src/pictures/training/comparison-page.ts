import { durationText, runVerdict, SCORE_NAMES, scoreTexts } from '../../learning/runs/run-words.js';
import { markup, type Markup } from '../markup.js';
import { comparisonCharts } from './curve-charts.js';
import { learnedFigure } from './graph-figures.js';
import type { Page } from './run-page.js';
import { statusText, type ShownRun } from './shown-run.js';

export function comparisonPage(runs: readonly ShownRun[]): Page {
  const scores = runs.map(
    ({ state }) => new Map(scoreTexts((state?.result?.status === 'finished' && state.result.scores) || {})),
  );
  const scoreNames = Object.values(SCORE_NAMES).filter((name) => scores.some((known) => known.has(name)));
  const dataSets = new Set(runs.flatMap(({ state }) => state?.record.data.fingerprints.x ?? []));
  const figures = runs.flatMap(({ name, state }, i) => {
    const figure = state && learnedFigure(state);
    return figure ? { ...figure, id: `${figure.id}-${i + 1}`, title: name, caption: figure.title } : [];
  });
  return {
    heading: markup`<div class="toolbar"><h1>Comparison of ${runs.length} runs</h1></div>
      <p class="muted lead">${dataSets.size > 1 ? 'They were not all' : 'All were'} trained on the same data.</p>`,
    summary: markup`<div class="scrolling"><table><thead><tr><th>Run</th><th>Estimator</th><th>Result</th>${[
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
    sections: [{ title: 'Graphs', figures }],
    charts: comparisonCharts(runs),
    details: markup``,
    isFinal: true,
  };
}

function row({ name, state, error }: ShownRun, position: number, scores: (string | undefined)[]): Markup {
  const seconds = (state?.result ?? state?.progress)?.seconds;
  const numbers = [state && String(state.record.settings.seed), ...scores, seconds && durationText(seconds)];
  const verdict = state?.result && runVerdict(state.result);
  return markup`<tr><th><button class="link" data-command="openRun" data-run="${position}">${name}</button></th>
    <td>${state?.record.estimator}</td>
    <td class="result ${verdict?.outcome}" title="${verdict?.headline}">${state ? statusText(state) : error}</td>
    ${numbers.map((value) => markup`<td class="number">${value || '–'}</td>`)}</tr>`;
}
