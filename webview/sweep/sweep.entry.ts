// The panel of a sweep.
import { SWEEP_COMMANDS, type PanelMessage } from '../../src/extension/sweep/panel-messages.js';
import type { Figure } from '../../src/pictures/figure.js';
import { sweepPage, type ShownSweep } from '../../src/pictures/sweep/sweep-page.js';
import { drawPart } from '../shared/draw-part.js';
import { enableExport } from '../shared/figure-export.js';
import '../shared/panel.css';
import '../shared/progress.css';
import '../shared/toolkit.js';
import './sweep.css';

const host = acquireVsCodeApi<Pick<ShownSweep, 'file' | 'folder'>>();
const post = (message: PanelMessage) => host.postMessage(message);
document.querySelector('main')!.innerHTML =
  '<header id="heading"></header><div id="status"></div><div id="table"></div><div id="figures"></div><div id="failures"></div>';

let figures: readonly Figure[] = [];
enableExport((id) => figures.find((figure) => figure.id === id), post);
document.addEventListener('click', (event) => {
  const { command, run } = (event.target as Element).closest<HTMLElement>('[data-command]')?.dataset ?? {};
  const type = SWEEP_COMMANDS.find((known) => known === command);
  if (type) post({ type, run });
});
addEventListener('message', ({ data: shown }: MessageEvent<ShownSweep>) => {
  host.setState({ file: shown.file, folder: shown.folder });
  const page = sweepPage(shown);
  figures = page.figures;
  const scroller = () => document.querySelector('.scrolling');
  const left = scroller()?.scrollLeft;
  for (const [id, part] of Object.entries(page.parts)) drawPart(id, part);
  scroller()?.scrollTo({ left });
});
post({ type: 'ready' });
