// The parts of a run's panel. Each is replaced only when it changes, so a button survives the click on it.
import type { Report } from '../../analysis/report.js';
import { slotsOf } from '../../learning/methods.js';
import type { RunRecord, RunState } from '../../learning/runs/run-files.js';
import { dataText, durationText, progressText, runVerdict, scoreTexts } from '../../learning/runs/run-words.js';
import type { Views } from '../../learning/runs/views/views.js';
import type { Figure } from '../figure.js';
import { icon, outcomeIcon } from '../icons.js';
import { formatNumber, markup, type Content, type Markup } from '../markup.js';
import { scoreFigures, slotFigure } from '../scores/score-figures.js';
import { runCharts, type Chart } from './curve-charts.js';
import { graphFigures } from './graph-figures.js';
import { encoderFigures, reconstructionsFigure, stripsFigure } from './slot-figures.js';
import { slotScoresOf, statusText, type ShownRun } from './shown-run.js';

export interface Page {
  readonly heading: Markup;
  readonly summary: Markup;
  readonly sections: readonly Section[];
  readonly charts: readonly Chart[];
  readonly details: Markup;
  /** Curves come first while they grow, and the figures once they are final. */
  readonly isFinal: boolean;
}

/** Figures under a heading. */
export interface Section {
  readonly title: string;
  readonly figures: readonly Figure[];
  /** Sliders for these views come before the figures. */
  readonly sliders?: Views;
}

/** `width` is the room for one picture, in pixels. */
export function runPage(run: ShownRun, width = 720): Page {
  const { state, views, notes = [] } = run;
  const missing = views && 'failure' in views ? [`There are no reconstructions or traversals. ${views.failure}`] : [];
  return {
    heading: heading(run),
    summary: markup`${run.error && !state?.result && card('bad', 'Something went wrong.', markup`<p>${run.error}</p>`)}
      ${state ? summary(run, state) : !run.error && progressCard('Preparing the data', '')}
      ${[...notes, ...missing].map((note) => markup`<p class="note muted">${icon('warning', 'Note')}<span>${note}</span></p>`)}`,
    sections: !state ? [] : slotsOf(state.record.settings) ? slotSections(run, width) : graphSections(state),
    charts: runCharts(run),
    details: state ? details(state) : markup``,
    isFinal: state?.result !== undefined,
  };
}

function graphSections(state: RunState): Section[] {
  const scores = state.result?.status === 'finished' ? state.result.scores : null;
  // The correlations come last, so that the mixing lies beside the mask.
  const [correlations, ...mixing] = scores ? scoreFigures(scores) : [];
  return [
    { title: 'Graph', figures: graphFigures(state) },
    { title: 'Representation', figures: scores ? [...mixing, correlations] : [] },
  ];
}

function slotSections({ state, views }: ShownRun, width: number): Section[] {
  const scores = slotScoresOf(state!);
  const matrix = scores ? [slotFigure(scores)] : [];
  if (!views || 'failure' in views) return [{ title: state!.result ? 'Slots' : 'Slots so far', figures: matrix }];
  const beside = scores && width > (state!.record.data.image ? 620 : 820) ? width - 260 : width;
  return [
    { title: 'Slots', figures: [...matrix, reconstructionsFigure(views, beside)] },
    { title: 'Latent traversals', figures: [stripsFigure(views, width)], sliders: views },
    { title: 'The encoder along a traversal', figures: encoderFigures(views, width) },
  ];
}

function heading({ name, state, error }: ShownRun): Markup {
  const button = (command: string, label: string, appearance = 'primary') =>
    markup`<vscode-button appearance="${appearance}" data-command="${command}" data-run="0">${label}</vscode-button>`;
  const finished = state?.result?.status === 'finished' ? state.result : undefined;
  return markup`<div class="toolbar"><h1>${name}</h1><span class="actions">${[
    (state ? state.status === 'running' : !error) && button('stopRun', 'Stop', 'secondary'),
    state?.status === 'interrupted' && button('resumeRun', 'Resume'),
    finished?.graph?.found && button('openLearnedModel', 'Analyse the learned graph'),
    finished && slotsOf(finished.settings) && button('openLearnedModel', 'Audit the decoder'),
  ]}</span></div>${state && markup`<p class="muted lead">${introduction(state.record)}</p>`}`;
}

function introduction({ method, estimator, settings, data }: RunRecord): string {
  return `The ${method} method's ${estimator} estimator with seed ${settings.seed}, on ${dataText(data)}.`;
}

function summary({ curves }: ShownRun, state: RunState): Markup {
  const { status, progress, result } = state;
  if (result) {
    const { outcome, headline, details } = runVerdict(result);
    const scores = result.status === 'finished' && result.scores ? scoreTexts(result.scores) : [];
    const body = [
      details.map((detail) => markup`<p>${detail}</p>`),
      tiles([...scores, ['Time', durationText(result.seconds)]]),
    ];
    return card(outcome, headline, body);
  }
  const scores = tiles(scoreTexts({ ...curves.findLast((point) => point.scores)?.scores, slots: progress?.slots }));
  if (status === 'running') {
    return progress
      ? progressCard(progress.stage, progressText(progress), progress.fraction, scores)
      : progressCard('Starting', '');
  }
  const title = statusText(state).replace('stopped', 'Stopped');
  return progressCard(
    title,
    'Resuming gives the same result as a run that was never stopped.',
    progress?.fraction ?? 0,
    scores,
  );
}

function card(outcome: Report['outcome'], headline: string, body: Content): Markup {
  return markup`<div class="card ${outcome}">${outcomeIcon(outcome)}<div><h2>${headline}</h2>${body}</div></div>`;
}

function progressCard(title: string, remark: string, fraction?: number, body?: Content): Markup {
  return markup`<div class="card unknown"><div>
    <div class="stage"><h2>${title}</h2><span class="muted">${remark}</span></div>
    <progress aria-label="Progress" max="100" value="${100 * (fraction ?? 0)}"></progress>${body}</div></div>`;
}

function tiles(values: readonly (readonly [string, string])[]): Content {
  const tile = ([name, value]: readonly [string, string]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;
  return values.length > 0 && markup`<dl class="tiles">${values.map(tile)}</dl>`;
}

function details({ record, result }: RunState): Markup {
  const finished = result?.status === 'finished' ? result : undefined;
  const list = (title: string, values: object) =>
    markup`<details><summary>${title}</summary><dl class="settings">${Object.entries(values).map(
      ([name, value]) =>
        markup`<div><dt>${name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}</dt>
          <dd>${typeof value === 'number' ? formatNumber(value) : String(value)}</dd></div>`,
    )}</dl></details>`;
  return markup`${list('Settings', record.settings)}${
    finished && [
      list('Measures of fit, taken without the truth', finished.fit.measures),
      markup`<details><summary>Exported networks</summary>
        <p><code>encoder.onnx</code> and <code>decoder.onnx</code> are in the run's folder${record.method === 'additive' && markup`, with <code>parts.onnx</code>`}. ${finished.networks}</p></details>`,
    ]
  }`;
}
