// A loaded matrix whose rows or columns are named after latents or actions is put in the order of their declarations,
// so that `G[i, j]`, `W * z` and `graph time = G` all mean what the file says.
import { ZERO } from '../../math/rational.js';
import type { LoadedMatrix } from '../../model/model-files.js';
import type { Span } from '../../model/model.js';
import type { Binding } from '../binding.js';
import { Problem, quote } from '../problem.js';
import type { Context } from './context.js';
import { checkSize, compareIndices, range, type Tensor } from './values.js';

export interface Labels {
  readonly path: string;
  readonly rows?: readonly Label[];
  readonly columns?: readonly Label[];
  /** Only one side had names, and the other was reordered with it. That is right for a graph, and a guess elsewhere. */
  readonly mirrored: boolean;
  /** The first row of the file could be pandas' header. */
  readonly startsLikeHeader?: boolean;
}

export interface Label {
  readonly text: string;
  /** The latent or action that it names. */
  readonly binding?: Binding;
  /** Sorts it among the declarations: that of its binding, then its indices. */
  readonly place: readonly number[];
}

export function loadedTensor(context: Context, path: string, matrix: LoadedMatrix, at: Span): Tensor {
  const { graph } = context;
  context.spend(checkSize(matrix.entries.length, at), at);
  const identify = labelReader(context);
  const [rows, columns] = [matrix.rowNames?.map(identify), matrix.columnNames?.map(identify)];
  for (const { binding } of [...(rows ?? []), ...(columns ?? [])]) if (binding) context.namedInFiles.set(binding, path);
  let [rowOrder, columnOrder] = [declarationOrder(rows), declarationOrder(columns)];
  let mirrored = false;
  if (matrix.rows === matrix.columns) {
    const only = rows && columns ? undefined : (rows ?? columns);
    if (only?.every((label) => label.binding?.kind === 'latent')) {
      rowOrder = columnOrder = rowOrder ?? columnOrder;
      mirrored = rowOrder?.some((from, to) => from !== to) ?? false;
    }
    if (rows && columns && !rowOrder && !columnOrder) columnOrder = sameOrderAs(rows, columns);
  }
  const items: number[] = [];
  for (const row of rowOrder ?? range(0, matrix.rows - 1)) {
    for (let k = 0; k < matrix.columns; k++) {
      const entry = matrix.entries[row * matrix.columns + (columnOrder?.[k] ?? k)];
      items.push(entry.n === ZERO.n ? graph.zero : graph.constant(entry));
    }
  }
  const inOrder = (labels?: Label[], order?: number[]) => (labels && order ? order.map((k) => labels[k]) : labels);
  const names = { rows: inOrder(rows, rowOrder), columns: inOrder(columns, columnOrder) };
  const labels = { path, ...names, mirrored, startsLikeHeader: matrix.startsLikeHeader };
  return { shape: [matrix.rows, matrix.columns], items, labels };
}

/** Refuses to read by position a matrix whose order is a guess. */
export function checkPositional({ labels }: Tensor, at: Span): void {
  if (!labels?.mirrored) return;
  const message = `${quote(labels.path)} names the latents on one side only, and not in the order of their declarations. Name both rows and columns, or reorder the file.`;
  throw new Problem('label-mismatch', message, at);
}

/** In `W * [y, x]`, each entry meets the column of its own name. */
export function alignWithColumns(context: Context, matrix: Tensor, vector: Tensor): Tensor {
  const { graph } = context;
  const columns = matrix.labels?.columns;
  if (!columns?.every((label) => label.binding?.kind === 'latent') || vector.items.length !== columns.length)
    return vector;
  const latents = vector.items.map((item) => graph.variablesIn([item]).map((node) => graph.variableAt(node)!));
  const indices = latents.flatMap((read) => (read.length === 1 && read[0].kind === 'latent' ? [read[0].index] : []));
  if (new Set(indices).size !== columns.length) return vector;
  const order = range(0, indices.length - 1).sort((a, b) => indices[a] - indices[b]);
  return { shape: vector.shape, items: order.map((k) => vector.items[k]) };
}

/** Besides `z[2]`, files say `z2`, `z_2` or `Z 2`. */
function labelReader(context: Context): (text: string) => Label {
  const variables = context.names.globals.filter(({ kind }) => kind === 'latent' || kind === 'action');
  const fold = (text: string) => text.toLowerCase().replace(/[\s_.-]+/g, '');
  const exact = new Map(variables.map(({ name }, position) => [name.text, position]));
  const loose = new Map<string, number | undefined>();
  variables.forEach(({ name }, position) =>
    loose.set(fold(name.text), loose.has(fold(name.text)) ? undefined : position),
  );
  const find = (name: string) => exact.get(name) ?? loose.get(fold(name));
  return (text) => {
    const name = text.trim().normalize();
    const [, array = '', digits = ''] = /^(.{1,200}?)[\s_.[(]*(\d{1,9}(?:[\s,_]+\d{1,9}){0,8})[\])]?$/.exec(name) ?? [];
    const whole = find(name);
    const position = whole ?? find(array);
    if (position === undefined) return { text, place: [] };
    const indices = whole === undefined ? digits.split(/\D+/).map(Number) : [];
    return { text, binding: variables[position], place: [position, ...indices] };
  };
}

function declarationOrder(labels?: readonly Label[]): number[] | undefined {
  if (!labels?.every((label) => label.binding)) return undefined;
  return range(0, labels.length - 1).sort((a, b) => compareIndices(labels[a].place, labels[b].place));
}

function sameOrderAs(rows: readonly Label[], columns: readonly Label[]): number[] | undefined {
  const positions = new Map(columns.map(({ text }, position) => [text, position]));
  const order = rows.flatMap(({ text }) => positions.get(text) ?? []);
  return new Set(order).size === columns.length ? order : undefined;
}
