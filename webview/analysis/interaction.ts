// The pointer and the keyboard, which do the same things: explain, go to the source, toggle an edge.
import type { PanelMessage } from '../../src/extension/analysis/panel-messages.js';
import type { AnalysisFigure } from '../../src/pictures/analysis/view.js';
import type { AnalysisView } from './analysis-view.js';
import { clearHighlight, highlight } from './highlight.js';
import { cellArea, cellAt, cellTarget, elementTarget, type Target } from './target.js';
import { hideTooltip, showTooltip } from './tooltip.js';

const ARROWS: Record<string, [across: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, 'zoomIn' | 'zoomOut' | 'fit' | undefined> = {
  '+': 'zoomIn',
  '=': 'zoomIn',
  '-': 'zoomOut',
  '0': 'fit',
};

/** Without `post` there is no source to go to or edit, as in an exported page. */
export function enableInteraction(view: AnalysisView, post?: (message: PanelMessage) => void): void {
  const { root } = view;
  /** Where the keyboard is in each figure. In a graph, `row` counts the nodes. */
  const cursors = new Map<string, { row: number; column: number }>();
  const figureOf = (element: Element) => view.figures.get(element.closest('figure')?.id ?? '');

  function pointerTarget({ target, clientX, clientY }: MouseEvent): Target | undefined {
    if (!view.shown || !(target instanceof Element)) return undefined;
    const figure = figureOf(target);
    const cell = figure && cellAt(figure, clientX, clientY);
    return cell ? cellTarget(cell, view.shown.report) : elementTarget(target, view.shown.report);
  }

  /** After moving the cursor of the figure by so many cells or nodes. */
  function keyboardTarget(figure: AnalysisFigure, [across, down] = [0, 0]): Target | undefined {
    const { report } = view.shown!;
    const { row, column } = cursors.get(figure.id) ?? { row: 0, column: 0 };
    const within = (index: number, count: number) => Math.max(0, Math.min(count - 1, index));
    if (cellArea(figure) && figure.matrix) {
      const { rows, columns } = figure.matrix;
      const cursor = { row: within(row + down, rows.length), column: within(column + across, columns.length) };
      cursors.set(figure.id, cursor);
      return cellTarget({ figure, ...cursor }, report);
    }
    // The causal graph draws each latent twice.
    const all = [...document.getElementById(figure.id)!.querySelectorAll<SVGElement>('.node')];
    const nodes = [...new Map(all.map((node) => [node.dataset.names, node])).values()];
    const index = within(row + down + across, nodes.length);
    cursors.set(figure.id, { row: index, column });
    return nodes[index] && elementTarget(nodes[index], report);
  }

  function explain(target: Target | undefined, keys = { choose: 'Click', toggle: 'Double-click' }): void {
    clearHighlight();
    if (!target) return hideTooltip();
    highlight(target, view.figures.values());
    const hints = [
      target.isCollapsed
        ? `${keys.choose} to look closer`
        : post && target.names.length > 0 && `${keys.choose} for the source`,
      post && target.edge && `${keys.toggle} to ${target.edge.exists ? 'remove' : 'add'} the edge`,
    ];
    const { x, width } = target.box;
    showTooltip(
      target.explanation,
      hints.filter(Boolean).join(' · '),
      x + width / 2,
      target.picture?.getBoundingClientRect() ?? target.box,
    );
  }

  function choose(target: Target | undefined): void {
    if (!target?.names.length) return;
    if (target.isCollapsed && view.shown?.report.sparsity) view.choose({ focus: target.names[0] });
    else post?.(target.edge ? { type: 'revealEdge', edge: edgeOf(target) } : { type: 'reveal', name: target.names[0] });
  }

  function toggle(target: Target | undefined): void {
    if (target?.edge) post?.({ type: 'toggleEdge', edge: edgeOf(target) });
  }

  /** Explains what has the keyboard's focus, unless a click put it there. */
  function explainFocus(): void {
    const focused = root.querySelector(':focus-visible');
    const figure = focused?.matches('.canvas') && figureOf(focused);
    const target = figure ? keyboardTarget(figure) : focused && view.shown && elementTarget(focused, view.shown.report);
    explain(target || undefined, { choose: 'Enter', toggle: 'Space' });
  }

  root.addEventListener('pointermove', (event) => explain(event.buttons ? undefined : pointerTarget(event)));
  root.addEventListener('pointerleave', () => explain(undefined));
  let clicked: Target | undefined;
  root.addEventListener('click', (event) => {
    const target = pointerTarget(event);
    if (event.detail !== 2) return choose((clicked = target));
    // The first click may have drawn another picture under the pointer.
    if (target?.explanation === clicked?.explanation) toggle(target);
  });
  root.addEventListener('focusin', () => root.querySelector(':focus-visible') && explainFocus());
  root.addEventListener('focusout', () => explain(undefined));
  addEventListener('scroll', explainFocus, { passive: true });
  view.addEventListener('redraw', explainFocus);

  root.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') return explain(undefined);
    const canvas = event.target as Element;
    const figure = canvas.matches('.canvas') && figureOf(canvas);
    if (!figure || event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoomCommand] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    const zoom = figure.zoomable ? view.zoomControls.get(figure.id) : undefined;
    if (arrow && zoom && event.shiftKey) zoom.pan(...arrow);
    else if (arrow) bringIntoView(keyboardTarget(figure, arrow));
    else if (zoom && zoomCommand) zoom[zoomCommand]();
    else if (event.key === 'Enter') choose(keyboardTarget(figure));
    else if (event.key === ' ') toggle(keyboardTarget(figure));
    else return;
    event.preventDefault();
    explainFocus();
  });
}

function bringIntoView(target: Target | undefined): void {
  if (target) scrollBy(0, Math.min(0, target.box.top - 8) + Math.max(0, target.box.bottom + 8 - innerHeight));
}

function edgeOf({ edge }: Target) {
  const { kind, child, parent } = edge!;
  return { kind, child, parent };
}
