// Lights up one thing in every picture that shows it.
import type { AnalysisFigure } from '../../src/pictures/analysis/view.js';
import { cellArea, namesOf, type Target } from './target.js';

export function clearHighlight(): void {
  for (const overlay of document.querySelectorAll('.overlay')) overlay.remove();
  for (const element of document.querySelectorAll('.lit, .dimmed')) element.classList.remove('lit', 'dimmed');
}

export function highlight(target: Target, figures: Iterable<AnalysisFigure>): void {
  const names = new Set(target.names);
  for (const element of document.querySelectorAll('[data-names]')) {
    if (namesOf(element).some((name) => names.has(name))) element.classList.add('lit');
  }
  for (const figure of figures) {
    if (cellArea(figure)) highlightCells(figure, target, names);
    else highlightEdges(document.getElementById(figure.id)!, target);
  }
}

/** The edge itself, or else all edges of the lit nodes. */
function highlightEdges(figure: HTMLElement, { edge }: Target): void {
  const lit = [...figure.querySelectorAll('[data-node].lit')];
  if (lit.length === 0) return;
  const nodesWith = (name?: string) =>
    new Set(lit.filter((node) => !name || namesOf(node).includes(name)).map((node) => node.getAttribute('data-node')));
  const [parents, children] = [nodesWith(edge?.parent), nodesWith(edge?.child)];
  figure.classList.add('dimmed');
  for (const element of figure.querySelectorAll<SVGElement>('.edge')) {
    const { kind, from = '', to = '' } = element.dataset;
    const isLit = edge
      ? kind === edge.kind && parents.has(from) && children.has(to)
      : parents.has(from) || children.has(to);
    if (isLit) element.classList.add('lit');
  }
}

/** A frame around the cell itself, or else bands along the rows and columns of the names. */
function highlightCells(figure: AnalysisFigure, { cell, edge }: Target, names: ReadonlySet<string>): void {
  const area = cellArea(figure)!;
  const { rows, columns } = figure.matrix!;
  const [width, height] = [area.width.baseVal.value, area.height.baseVal.value];
  const [cellWidth, cellHeight] = [width / columns.length, height / rows.length];
  const overlay = (kind: string, boxes: number[][]) => {
    const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    path.setAttribute('class', `overlay ${kind}`);
    path.setAttribute('d', boxes.map(([x, y, w, h]) => `M${x} ${y}h${w}v${h}h${-w}z`).join(''));
    if (boxes.length > 0) area.parentNode!.append(path);
  };
  const rowBand = (row: number) => [0, row * cellHeight, width, Math.max(1, cellHeight)];
  const columnBand = (column: number) => [column * cellWidth, 0, Math.max(1, cellWidth), height];

  let [row, column] = [-1, -1];
  if (cell?.figure === figure) ({ row, column } = cell);
  else if (edge && edge.kind === figure.edges) [row, column] = [rows.indexOf(edge.child), columns.indexOf(edge.parent)];
  if (row >= 0 && column >= 0) {
    overlay('band', [rowBand(row), columnBand(column)]);
    overlay('cursor', [[column * cellWidth, row * cellHeight, cellWidth, cellHeight]]);
    return;
  }
  const bands = (all: readonly string[], band: (index: number) => number[]) =>
    all.flatMap((name, index) => (names.has(name) ? [band(index)] : []));
  overlay('band', [...bands(rows, rowBand), ...bands(columns, columnBand)]);
}
