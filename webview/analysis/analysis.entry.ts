// The analysis panel in the editor.
import type { HostMessage, PanelMessage, ShowMessage } from '../../src/extension/analysis/panel-messages.js';
import { markup } from '../../src/pictures/markup.js';
import { enableExport } from '../shared/figure-export.js';
import '../shared/panel.css';
import { AnalysisView, FIRST_STATE, type ViewState } from './analysis-view.js';
import './analysis.css';
import { addControls } from './controls.js';
import { enableInteraction } from './interaction.js';

const HOST_COMMANDS = ['design', 'exportReport', 'newModel', 'revealError'] as const;

const host = acquireVsCodeApi<{ uri: string | null; view: ViewState; scroll: number }>();
const post = (message: PanelMessage) => host.postMessage(message);
const saved = host.getState();
let uri = saved?.uri ?? null;
/** Where to scroll to once the model has been drawn. */
let scrollWhenDrawn = saved?.scroll;

document.querySelector('main')!.innerHTML = markup`<div id="analysis"></div>
  <div class="placeholder" id="no-model" hidden>
    <h1>No model is open</h1>
    <p class="muted">Open an <code>.ident</code> file, and its analysis appears here as you type.</p>
    <vscode-button data-command="newModel">New model</vscode-button></div>
  <div class="placeholder" id="waiting" hidden><vscode-progress-ring aria-label="Checking"></vscode-progress-ring></div>`.text;

const view = new AnalysisView(document.getElementById('analysis')!, saved?.view ?? FIRST_STATE);
addControls(
  view,
  markup`<vscode-button appearance="secondary" data-command="exportReport">Export report…</vscode-button>`,
  (command) => {
    const type = HOST_COMMANDS.find((known) => known === command);
    if (type) post({ type });
  },
);
enableInteraction(view, post);
enableExport((id) => view.figures.get(id), post);

const save = () => host.setState({ uri, view: view.state, scroll: scrollWhenDrawn ?? scrollY });
view.addEventListener('change', save);
addEventListener('scrollend', save);

// Reports can come faster than frames, and only the last one matters.
let frame = 0;
addEventListener('message', ({ data }: MessageEvent<HostMessage>) => {
  view.root.classList.toggle('outdated', data.type === 'edited' || data.isEdited);
  if (data.type === 'edited') return;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => receive(data));
});
view.show(null);
post({ type: 'ready' });

function receive(message: ShowMessage): void {
  if (message.uri !== null && message.uri !== uri) {
    uri = message.uri;
    scrollWhenDrawn = 0;
    view.show(null);
    view.choose({ focus: undefined });
  }
  view.show(message.shown);
  document.getElementById('no-model')!.hidden = message.uri !== null;
  document.getElementById('waiting')!.hidden = message.uri === null || message.shown !== null;
  if (message.shown && scrollWhenDrawn !== undefined) {
    scrollTo(0, scrollWhenDrawn);
    scrollWhenDrawn = undefined;
  }
}
