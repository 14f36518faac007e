// The panel of one run, or of several side by side.
import { RUN_COMMANDS, type HostMessage, type PanelMessage } from '../../src/extension/training/panel-messages.js';
import type { ShownRun } from '../../src/pictures/training/shown-run.js';
import { figureMarkup, type Figure } from '../../src/pictures/figure.js';
import { markup, type Markup } from '../../src/pictures/markup.js';
import { comparisonPage } from '../../src/pictures/training/comparison-page.js';
import { runPage, type Section } from '../../src/pictures/training/run-page.js';
import { drawPart } from '../shared/draw-part.js';
import { enableExport } from '../shared/figure-export.js';
import '../shared/panel.css';
import '../shared/progress.css';
import '../shared/toolkit.js';
import { Charts } from './charts.js';
import { Explorer } from './explorer.js';
import './training.css';

/** Between the sides of a figure and its picture. */
const FIGURE_PADDING = 26;

const host = acquireVsCodeApi<string[]>();
const post = (message: PanelMessage) => host.postMessage(message);
const main = document.querySelector('main')!;
main.innerHTML = markup`<header id="heading"></header><div id="summary"></div>
  <section id="curves" hidden><h2>Curves</h2><div id="charts"></div></section>
  <div id="sections"></div><footer id="details"></footer>`.text;

const charts = new Charts(document.getElementById('charts')!);
const explorer = new Explorer((latents) => post({ type: 'decode', latents }));
let figures: Figure[] = [];
let runs: readonly ShownRun[] = [];

enableExport((id) => [...figures, explorer.figure].find((figure) => figure?.id === id), post);
document.addEventListener('click', (event) => {
  const { command, run } = (event.target as Element).closest<HTMLElement>('[data-run]')?.dataset ?? {};
  const type = RUN_COMMANDS.find((known) => known === command);
  if (type) post({ type, run: Number(run) });
});
addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
  if (!('runs' in data)) return explorer.receive(data);
  runs = data.runs;
  host.setState(runs.map(({ folder }) => folder));
  show();
  // For the benchmark.
  if (performance.getEntriesByName('shown').length === 0) requestAnimationFrame(() => performance.mark('shown'));
});
addEventListener('resize', () => runs.length > 0 && show());
post({ type: 'ready' });

function show(): void {
  const width = main.firstElementChild!.clientWidth - FIGURE_PADDING;
  const page = runs.length > 1 ? comparisonPage(runs) : runPage(runs[0], width);
  const sections = page.sections.filter((section) => section.figures.length > 0);
  figures = sections.flatMap((section) => section.figures);
  main.classList.toggle('final', page.isFinal);
  drawPart('heading', page.heading);
  drawPart('summary', page.summary);
  drawPart('sections', markup`${sections.map(sectionMarkup)}`);
  const views = sections.find(({ sliders }) => sliders)?.sliders;
  if (views) explorer.show(document.getElementById('explorer')!, views, width);
  drawPart('details', page.details);
  document.getElementById('curves')!.hidden = page.charts.length === 0;
  charts.show(page.charts);
}

function sectionMarkup({ title, figures, sliders }: Section): Markup {
  return markup`<h2>${title}</h2>${sliders && markup`<div id="explorer"></div>`}
    <div class="figures">${figures.map(figureMarkup)}</div>`;
}
