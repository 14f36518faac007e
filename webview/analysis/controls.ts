// The toolbar, and the buttons in the page.
import { MOST_NODES } from '../../src/pictures/analysis/view.js';
import { markup, type Content } from '../../src/pictures/markup.js';
import type { Checkbox, TextField } from '../shared/toolkit.js';
import '../shared/toolkit.js';
import type { AnalysisView } from './analysis-view.js';

/** Puts the toolbar before the view, with `extra` at its far end. Commands that are not the view's go to `run`. */
export function addControls(view: AnalysisView, extra?: Content, run?: (command: string) => void): void {
  view.root.insertAdjacentHTML(
    'beforebegin',
    markup`<div class="toolbar">
      <vscode-checkbox id="by-block">Order by block</vscode-checkbox>
      <vscode-text-field id="find" placeholder="Go to a latent" aria-label="Go to a latent" size="16"></vscode-text-field>
      <vscode-progress-ring id="pending" title="Still checking" aria-label="Still checking"></vscode-progress-ring>
      ${extra}</div>`.text,
  );
  const toolbar = view.root.previousElementSibling as HTMLElement;
  const byBlock = toolbar.querySelector<Checkbox>('#by-block')!;
  const find = toolbar.querySelector<TextField>('#find')!;
  const latents = () => (view.shown?.report.broken ? [] : (view.shown?.report.sparsity?.latents ?? []));

  byBlock.checked = view.state.byBlock;
  byBlock.addEventListener('change', () => view.choose({ byBlock: byBlock.checked }));
  find.addEventListener('input', () => {
    const text = find.value.trim().toLowerCase();
    const matches = text ? latents().filter((name) => name.toLowerCase().includes(text)) : [];
    view.choose({ focus: matches.find((name) => name.toLowerCase() === text) ?? matches[0] });
  });
  view.addEventListener('redraw', () => {
    toolbar.hidden = !view.shown;
    byBlock.hidden = latents().length === 0;
    find.hidden = latents().length <= MOST_NODES;
    toolbar.querySelector<HTMLElement>('#pending')!.hidden = !view.shown?.pending;
  });

  document.addEventListener('click', (event) => {
    const button = (event.target as Element).closest<HTMLElement>('[data-command], [data-open]');
    const { command, open } = button?.dataset ?? {};
    if (open) {
      const condition = document.getElementById(open)!;
      condition.closest('details')!.open = true;
      condition.tabIndex = -1;
      condition.focus({ preventScroll: true });
      condition.scrollIntoView({ block: 'start' });
    } else if (command === 'zoomIn' || command === 'zoomOut' || command === 'fit') {
      view.zoomControls.get(button!.closest('figure')!.id)?.[command]();
    } else if (command === 'unfocus') {
      find.value = '';
      view.choose({ focus: undefined });
    } else if (command) {
      run?.(command);
    }
  });
}
