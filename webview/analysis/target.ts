// What the pointer or the keyboard is on, in a form that all pictures understand.
import type { Report } from '../../src/analysis/report.js';
import { explainEdge, explainLatent } from '../../src/analysis/sparsity/explain.js';
import { counted, listed } from '../../src/analysis/wording.js';
import type { Edge } from '../../src/extension/analysis/panel-messages.js';
import { getBit } from '../../src/math/bit-matrix.js';
import { typeWords } from '../../src/pictures/analysis/type-words.js';
import type { AnalysisFigure } from '../../src/pictures/analysis/view.js';
import { formatNumber } from '../../src/pictures/markup.js';
import { isCondensed } from '../../src/pictures/matrix-picture.js';

export interface Target {
  readonly explanation: string;
  /** The latents, actions or factors to light up. */
  readonly names: readonly string[];
  /** Where it is on the screen. */
  readonly box: DOMRect;
  /** The picture that it is part of, which its explanation should not cover. */
  readonly picture?: Element | null;
  readonly cell?: Cell;
  /** A single edge of the causal graph, present or not. */
  readonly edge?: Edge & { readonly exists: boolean };
  /** It stands for too much to act on, so choosing it draws the surroundings of its first name. */
  readonly isCollapsed?: boolean;
}

export interface Cell {
  readonly figure: AnalysisFigure;
  readonly row: number;
  readonly column: number;
}

export function namesOf(element: Element | null): string[] {
  return JSON.parse(element?.getAttribute('data-names') ?? '[]') as string[];
}

/** The names at both ends of an edge in a graph. */
function endsOf(edge: Element): [string[], string[]] {
  const end = (attribute: string) =>
    namesOf(edge.closest('svg')!.querySelector(`[data-node="${edge.getAttribute(attribute)}"]`));
  return [end('data-from'), end('data-to')];
}

/** The rectangle that a figure's cells cover, if it is a matrix. */
export function cellArea(figure: AnalysisFigure): SVGRectElement | null {
  return document.getElementById(figure.id)?.querySelector('rect.cells') ?? null;
}

export function cellAt(figure: AnalysisFigure, x: number, y: number): Cell | undefined {
  const area = cellArea(figure)?.getBoundingClientRect();
  if (!area || !figure.matrix) return undefined;
  const row = Math.floor(((y - area.top) / area.height) * figure.matrix.rows.length);
  const column = Math.floor(((x - area.left) / area.width) * figure.matrix.columns.length);
  return row in figure.matrix.rows && column in figure.matrix.columns ? { figure, row, column } : undefined;
}

export function cellTarget(cell: Cell, report: Report): Target {
  const { figure, row, column } = cell;
  const { rows, columns, values } = figure.matrix!;
  const picture = cellArea(figure)!;
  const area = picture.getBoundingClientRect();
  const [width, height] = [area.width / columns.length, area.height / rows.length];
  const box = new DOMRect(area.left + column * width, area.top + row * height, width, height);
  if (isCondensed(rows.length) || (figure.edges && isCondensed(columns.length))) {
    return { explanation: explainName(rows[row], report), names: [rows[row]], box, picture, cell, isCollapsed: true };
  }
  const value = 'words' in values ? Number(getBit(values, row, column)) : values[row][column];
  return {
    explanation: figure.describe?.(row, column) ?? `${rows[row]}, ${columns[column]}: ${formatNumber(value, 6)}`,
    names: [rows[row], columns[column]],
    box,
    picture,
    cell,
    edge: figure.edges && { kind: figure.edges, child: rows[row], parent: columns[column], exists: value === 1 },
  };
}

/** A node, an edge, a name, or anything with a tip. */
export function elementTarget(from: Element, report: Report): Target | undefined {
  const element = from.closest('[data-names], .edge, [data-tip]');
  if (!element) return undefined;
  const meaning = (element.matches('.edge') ? edgeTarget : namesTarget)(element, report);
  return { ...meaning, box: element.getBoundingClientRect(), picture: element.closest('.canvas') };
}

function namesTarget(element: Element, report: Report): Omit<Target, 'box'> {
  const names = namesOf(element);
  if (names.length <= 1) {
    return { explanation: element.getAttribute('data-tip') ?? explainName(names[0], report), names };
  }
  const isCollapsed = element.closest('#causal-graph') !== null && report.sparsity?.latents.includes(names[0]);
  const first = report.sparsity ? ` ${explainName(names[0], report)}` : '';
  return { explanation: `${listed(names)}.${first}`, names, isCollapsed };
}

function edgeTarget(element: Element, { sparsity }: Report): Omit<Target, 'box'> {
  const [parents, children] = endsOf(element);
  const names = [...children, ...parents];
  const type = element.getAttribute('data-type');
  if (type) return { explanation: `${listed(parents)} and ${listed(children)}: ${typeWords(type).edge}.`, names };
  if (names.length > 2 || !sparsity) {
    const count = counted(Number(element.getAttribute('data-count')), 'edge');
    return { explanation: `${count} from ${listed(parents)} to ${listed(children)}.`, names };
  }
  const kind = element.getAttribute('data-kind') as Edge['kind'];
  const [child, parent] = names;
  const parentIndex = (kind === 'time' ? sparsity.latents : sparsity.actions).indexOf(parent);
  const explanation = explainEdge(sparsity, kind, sparsity.latents.indexOf(child), parentIndex);
  return { explanation, names, edge: { kind, child, parent, exists: true } };
}

function explainName(name: string, { sparsity, mechanisms }: Report): string {
  if (sparsity?.latents.includes(name)) return explainLatent(sparsity, sparsity.latents.indexOf(name));
  if (sparsity?.actions.includes(name)) {
    const action = sparsity.actions.indexOf(name);
    const targets = sparsity.latents.filter((_, latent) => getBit(sparsity.action, latent, action));
    return `The action ${name} acts on ${targets.length > 0 ? listed(targets) : 'no latent'}.`;
  }
  const factor = mechanisms?.factors.find((factor) => factor.name === name || factor.latents.includes(name));
  if (!factor) return name;
  if (factor.name !== name) return `${name} is a latent of the factor ${factor.name}.`;
  return factor.latents.includes(name)
    ? `${name} is a factor of its own.`
    : `The factor ${name}: ${listed(factor.latents)}.`;
}
