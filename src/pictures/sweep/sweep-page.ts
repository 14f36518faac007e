// The parts of a sweep's panel. Each is replaced only when it changes, so a button survives the click on it.
import type { RunSummary, SweepSummary } from '../../learning/sweeps/summary.js';
import { countsText, runTitle } from '../../learning/sweeps/sweep-words.js';
import { sum } from '../../math/totals.js';
import { figureMarkup, type Figure } from '../figure.js';
import { icon, outcomeIcon } from '../icons.js';
import { markup, type Content, type Markup } from '../markup.js';
import { summaryTable } from './summary-table.js';
import { sweepFigures } from './sweep-figures.js';

export interface ShownSweep {
  readonly file: string;
  readonly folder: string;
  readonly name: string;
  /** Once it has been started. */
  readonly summary?: SweepSummary;
  /** Whether this window has a process at work on it. */
  readonly started: boolean;
  readonly notes: readonly string[];
  readonly error?: string;
}

export interface SweepPage {
  readonly parts: Readonly<Record<'heading' | 'status' | 'table' | 'figures' | 'failures', Markup>>;
  readonly figures: readonly Figure[];
}

const MOST_FIGURES = 24;
const MOST_LISTED = 20;

export function sweepPage(shown: ShownSweep): SweepPage {
  const { summary } = shown;
  const figures = summary ? sweepFigures(summary) : [];
  const more =
    figures.length > MOST_FIGURES &&
    markup`<p class="muted">For all ${figures.length} figures, use
    <code>untangle figure</code>.</p>`;
  const drawn = markup`<div class="figures">${figures.slice(0, MOST_FIGURES).map(figureMarkup)}</div>${more}`;
  return {
    figures,
    parts: {
      heading: heading(shown),
      status: status(shown),
      table: markup`${summary && table(summary)}`,
      figures: markup`${figures.length > 0 && drawn}`,
      failures: markup`${summary && failures(summary)}`,
    },
  };
}

function heading({ name, summary, started }: ShownSweep): Markup {
  const button = (command: string, label: string, appearance = 'primary') =>
    markup`<vscode-button appearance="${appearance}" data-command="${command}">${label}</vscode-button>`;
  const { planned = 0, finished = 0, failed = 0 } = summary?.counts ?? {};
  const start = !summary
    ? button('run', 'Start')
    : finished + failed < planned
      ? button('run', 'Resume')
      : button('run', 'Run new settings', 'secondary');
  const actions =
    started || summary?.running
      ? button('stop', 'Stop', 'secondary')
      : [failed > 0 && button('retry', 'Retry failed runs'), start];
  return markup`<div class="toolbar"><h1><button class="link" data-command="openFile" title="Open the sweep file">${name}</button></h1>${actions}</div>`;
}

function status({ summary, started, notes, error }: ShownSweep): Markup {
  const card = (outcome: Parameters<typeof outcomeIcon>[0] | 'running', headline: string, body?: Content) =>
    markup`<div class="card ${outcome}">${outcome !== 'running' && outcomeIcon(outcome)}<div><h2>${headline}</h2>${body}</div></div>`;
  const problem = error && card('bad', 'The sweep cannot go on.', markup`<p>${error}</p>`);
  if (!summary)
    return (
      problem || (started ? card('running', 'Checking the grid…') : card('unknown', 'This sweep has not been started.'))
    );

  const { counts, running } = summary;
  const runs = titledRuns(summary);
  const remarks = [...notes, ...summary.notes].map((note) => markup`<p>${note}</p>`);
  if (running || started) {
    const done = sum(runs.map(({ run }) => (run.status === 'failed' ? 1 : run.fraction)));
    const active = runs.filter(({ run }) => run.status === 'running').slice(0, MOST_LISTED);
    return card('running', countsText(counts), [
      markup`<progress max="${counts.planned}" value="${done}" aria-label="Progress"></progress>`,
      active.map(
        ({ run, title }) =>
          markup`<div class="stage"><span>${title}</span><span>${Math.floor(100 * run.fraction)}%</span></div>`,
      ),
      remarks,
    ]);
  }
  const isWhole = counts.finished + counts.failed === counts.planned;
  const outcome = counts.failed > 0 ? 'bad' : !isWhole ? 'unknown' : counts.poor > 0 ? 'partial' : 'good';
  const stopped = !isWhole && markup`<p>No run is under way. Resuming repeats none that has finished.</p>`;
  return markup`${problem}${card(outcome, countsText(counts), [stopped, remarks])}`;
}

function table(summary: SweepSummary): Markup {
  const { headings, rows } = summaryTable(summary);
  const chosen = new Set(
    summary.budgets.flatMap(({ points, chosen }) => points.find(({ value }) => value === chosen)?.row ?? []),
  );
  const body = rows.map(
    ({ labels, startsGroup, cells }, i) => markup`<tr class="${startsGroup && 'group'}">
      ${labels.map((label) => markup`<th>${label}</th>`)}
      ${cells.map(([value = '–', deviation], column) => {
        const shown =
          chosen.has(i) && headings[column] === 'UDR' ? markup`<b title="UDR chooses this row">${value}</b>` : value;
        return markup`<td class="number">${shown}${deviation && markup`<span class="muted"> ± ${deviation}</span>`}</td>`;
      })}<td><span class="seeds">${summary.rows[i].runs.map(seedButton)}</span></td></tr>`,
  );
  return markup`<figure><header><h3>Mean ± standard deviation</h3><span class="tools">
    <vscode-button appearance="icon" data-command="saveTable" title="Export…" aria-label="Export the table">${icon('save')}</vscode-button>
    </span></header><div class="scrolling"><table><thead><tr>${summary.columns.map((column) => markup`<th>${column}</th>`)}
    ${headings.map((name) => markup`<th class="number">${name}</th>`)}<th>seeds</th></tr></thead><tbody>${body}</tbody></table></div>
    <figcaption>Poor fits (dashed) count in the means, and failed runs (struck out) do not. Click a seed to open its run.</figcaption></figure>`;
}

function seedButton({ name, seed, status, poor }: RunSummary): Markup {
  const label = `Seed ${seed}: ${poor ? 'finished with a poor fit' : status}`;
  return markup`<button class="seed ${poor ? 'poor' : status}" data-command="${status === 'failed' ? 'openLog' : 'openRun'}"
    data-run="${name}" title="${label}" aria-label="${label}"${status === 'waiting' && markup` disabled`}>${seed}</button>`;
}

function failures(summary: SweepSummary): Content {
  const failed = titledRuns(summary).filter(({ run }) => run.failure);
  const items = failed.slice(0, MOST_LISTED).map(
    ({ run: { name, failure }, title }) => markup`<li><b>${title}</b> <span class="tag">${failure!.kind}</span>
      <p>${failure!.cause} <button class="link" data-command="openLog" data-run="${name}">Open its log</button></p></li>`,
  );
  const more = failed.length > MOST_LISTED && markup`<li class="muted">and ${failed.length - MOST_LISTED} more</li>`;
  return failed.length > 0 && markup`<h2>Failed runs</h2><ul>${items}${more}</ul>`;
}

function titledRuns({ columns, rows }: SweepSummary) {
  return rows.flatMap(({ labels, runs }) => runs.map((run) => ({ run, title: runTitle(columns, labels, run.seed) })));
}
