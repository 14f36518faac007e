// A matrix as a graph: which graph it is, and which way round.
import { range } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import { NeedsDecision } from '../needs-decision.js';
import { quoteCell } from '../tables/cells.js';
import type { DecimalMatrix } from '../tables/matrix.js';
import { roleInCorner } from './edge-columns.js';
import { FileGraph, tidyName } from './file-graph.js';
import type { GraphOptions } from './graph-options.js';

export type Adjacency = Omit<DecimalMatrix, 'entries'> & { readonly entries: ArrayLike<number> };

type Role = 'child' | 'parent';
/** The node that each row and each column stands for. */
interface Sides {
  readonly rows: readonly number[];
  readonly columns: readonly number[];
  readonly role: Role;
}

const HEADER_DOUBT = "The first row is read as entries. If it is pandas' header, save with header=False.";

export function readAdjacency(file: string, matrix: Adjacency, options: GraphOptions): FileGraph {
  if (matrix.startsLikeHeader && options.as === 'time') matrix = withoutFirstRow(matrix);
  const graph = new FileGraph(file);
  if (matrix.startsLikeHeader) graph.notes.push(HEADER_DOUBT);
  const rowNames = distinctNames(file, matrix.rowNames, 'rows');
  const columnNames = speltAs(rowNames, distinctNames(file, matrix.columnNames, 'columns'));
  graph.notes.push(...(matrix.notes ?? []));
  const named = { ...matrix, rowNames, columnNames };
  const isAction = isActionMatrix(file, named, options);
  if (!isAction) refuseEndpointCodes(file, matrix);
  const isEdge = findEdges(graph, matrix, options.threshold);
  const sides = isAction ? actionSides(graph, named, options) : timeSides(graph, named, isEdge, options);
  sides.rows.forEach((row, i) => {
    sides.columns.forEach((column, j) => {
      if (!isEdge[i * matrix.columns + j]) return;
      if (sides.role === 'child') graph.addEdge(column, row);
      else graph.addEdge(row, column);
    });
  });
  return graph;
}

export function withoutFirstRow({ rows, columns, entries }: Adjacency): Adjacency {
  return { rows: rows - 1, columns, entries: Array.from(entries).slice(columns) };
}

/** What else a matrix that is not square may be, if pandas numbered its rows or columns. */
function pandasHint({ rows, columns, entries, startsLikeHeader }: Adjacency): string {
  if (startsLikeHeader && rows === 3 && columns === 2)
    return " If its first row, 0 and 1, is pandas' header above a time graph, add --as time.";
  if (rows === 2 && columns === 3 && entries[0] === 0 && entries[3] === 1)
    return " If its first column, 0 and 1, is pandas' row numbers, save with index=False.";
  return startsLikeHeader ? ` ${HEADER_DOUBT}` : '';
}

function isActionMatrix(
  file: string,
  { rows, columns, rowNames, columnNames }: Adjacency,
  options: GraphOptions,
): boolean {
  if (options.as) return options.as === 'action';
  if (!rowNames || !columnNames) return rows !== columns;
  const inColumns = new Set(columnNames);
  const shared = rowNames.filter((name) => inColumns.has(name)).length;
  if (shared === rows && shared === columns) return false;
  if (shared === 0 && (rows !== columns || options.actions)) return true;

  if (shared > 0 && options.actions) return false;
  if (shared === 0) {
    throw new NeedsDecision(
      'as',
      `${file} is square, but its rows (${quoteCell(rowNames[0])}, …) and columns (${quoteCell(columnNames[0])}, …) have different names. Add --as action if one side is actions, or --as time if both are the same latents in the same order.`,
    );
  }
  const inRows = new Set(rowNames);
  const odd = [...rowNames.filter((name) => !inColumns.has(name)), ...columnNames.filter((name) => !inRows.has(name))];
  throw new NeedsDecision(
    'actions',
    `${file}: ${quoteCell(odd[0])} names a ${inRows.has(odd[0]) ? 'row but no column' : 'column but no row'}. Correct it if it is mistyped, list such nodes with --actions if they are actions, or add --as time if they are latents.`,
    odd,
  );
}

/**
 * The column names as the rows spell them, if the two differ only in letter case, or as R's data frames change column
 * names: a point for what is not a letter or a digit, and an X before a digit.
 */
function speltAs(rowNames: string[] | undefined, columnNames: string[] | undefined): string[] | undefined {
  const fold = (name: string) =>
    name
      .replace(/^(?=[^\p{L}.])/u, 'X')
      .replace(/[^\p{L}\p{N}_]/gu, '.')
      .toLowerCase();
  const spellings = new Map(rowNames?.map((name) => [fold(name), name]));
  const respelt = new Set(columnNames?.flatMap((name) => spellings.get(fold(name)) ?? []));
  return respelt.size === rowNames?.length && respelt.size === columnNames?.length ? [...respelt] : columnNames;
}

function actionSides(graph: FileGraph, matrix: Adjacency, options: GraphOptions): Sides {
  const listed = (names?: readonly string[]) => options.actions?.some((action) => names?.includes(tidyName(action)));
  const role = options.rows ?? (listed(matrix.columnNames) ? 'child' : listed(matrix.rowNames) ? 'parent' : undefined);
  if (!role) {
    const shape = `${matrix.rows} × ${matrix.columns}`;
    throw new NeedsDecision(
      'rows',
      `${graph.file} is a ${shape} matrix of actions and latents, and the verdict depends on which side is which. Add --rows child if its rows are the latents, or --rows parent if they are the actions.${pandasHint(matrix)}`,
    );
  }
  const sides = [
    namesOr(matrix.rowNames, matrix.rows, role === 'child' ? 'z' : 'a'),
    namesOr(matrix.columnNames, matrix.columns, role === 'child' ? 'a' : 'z'),
  ];
  // A square matrix may carry the latents' names on both sides.
  const [latentSide, actionSide] = role === 'child' ? [0, 1] : [1, 0];
  const latents = new Set(sides[latentSide]);
  const both = sides[actionSide].find((name) => latents.has(name));
  if (both !== undefined) {
    throw new InputError(
      `${graph.file}: ${quoteCell(both)} names both a row and a column, so it cannot be a matrix of actions and latents.`,
    );
  }
  const [rows, columns] = sides.map((names) => names.map((name) => graph.node(name)));
  for (const node of [rows, columns][actionSide]) graph.actions.add(node);
  graph.notes.push(
    role === 'child' ? 'Rows are latents and columns are actions.' : 'Rows are actions and columns are latents.',
  );
  return { rows, columns, role };
}

function timeSides(graph: FileGraph, matrix: Adjacency, isEdge: Uint8Array, options: GraphOptions): Sides {
  const { rowNames, columnNames } = matrix;
  const inColumns = new Set(columnNames);
  const byName = rowNames?.some((name) => inColumns.has(name));
  if (!byName && matrix.rows !== matrix.columns) {
    throw new InputError(`${graph.file} is ${matrix.rows} × ${matrix.columns}, but a time graph is square.`);
  }
  const rows = namesOr(rowNames ?? columnNames, matrix.rows, 'z').map((name) => graph.node(name));
  const columns = byName ? columnNames!.map((name) => graph.node(name)) : rows;

  // Nothing acts on an action, so its edges show which way round the matrix is.
  const actions = new Set(options.actions?.map((name) => graph.find(name)));
  const actionInRow = isEdge.some((edge, at) => edge && actions.has(rows[Math.floor(at / matrix.columns)]));
  const actionInColumn = isEdge.some((edge, at) => edge && actions.has(columns[at % matrix.columns]));
  const byActions = actionInColumn ? 'child' : actionInRow ? 'parent' : undefined;
  const byCorner = roleInCorner(matrix.corner);
  const role = options.rows ?? byActions ?? byCorner ?? 'child';
  let why = '; the other way round (--rows parent) gives the same mask';
  if (byCorner) why = ', as the corner says';
  if (byActions) why = ', since nothing acts on an action';
  if (options.rows) why = '';
  graph.notes.push(
    `Rows are ${role === 'child' ? 'children and columns are parents' : 'parents and columns are children'}${why}.`,
  );
  return { rows, columns, role };
}

export function findEdges(
  graph: FileGraph,
  { entries, columns }: Adjacency,
  threshold: number | undefined,
): Uint8Array {
  const isEdge = new Uint8Array(entries.length);
  let at = 0;
  const place = () => `row ${Math.floor(at / columns) + 1}, column ${(at % columns) + 1}`;
  for (; at < entries.length; at++) {
    if (!Number.isFinite(entries[at]))
      throw new InputError(`${graph.file}, ${place()}: ${entries[at]} is not a finite number.`);
    isEdge[at] = Number(graph.keeps(entries[at], threshold, place));
  }
  return isEdge;
}

/** causal-learn and pcalg store a code for each end of an edge, so any threshold would turn it into two edges. */
function refuseEndpointCodes(file: string, { rows, columns, entries }: Adjacency): void {
  if (rows !== columns) return;
  const codes = new Set<number>();
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < rows; j++) {
      const entry = entries[i * rows + j];
      if (entry === 0 || (i === j && Math.abs(entry) === 1)) continue;
      if (i === j || entries[j * rows + i] === 0 || ![-1, 1, 2, 3].includes(entry)) return;
      codes.add(entry);
    }
  }
  if (codes.has(-1) && !codes.has(3)) {
    throw new InputError(
      `${file} holds -1/1 endpoint codes, as causal-learn writes them: two entries for each edge, which no --threshold can tell apart. Once every edge is directed, save ((G == 1) & (G.T == -1)).astype(int), whose rows are children. If these are signed weights, save abs(G).`,
    );
  }
  if (codes.has(2) && codes.has(3) && range(rows).every((i) => entries[i * rows + i] === 0)) {
    throw new InputError(
      `${file} holds the endpoint codes 1, 2 and 3, as pcalg writes them: two entries for each edge, which no --threshold can tell apart. Once every edge is directed, save (G == 3) & (t(G) == 2), whose rows are children. If these are weights, save G != 0.`,
    );
  }
}

function namesOr(names: readonly string[] | undefined, count: number, array: string): readonly string[] {
  return names ?? Array.from({ length: count }, (_, i) => `${array}[${i + 1}]`);
}

function distinctNames(file: string, written: readonly string[] | undefined, side: string): string[] | undefined {
  const names = written?.map(tidyName);
  const seen = new Set<string>();
  for (const name of names ?? []) {
    if (name === '') throw new InputError(`${file}: number ${seen.size + 1} of the ${side} has no name.`);
    if (seen.has(name)) throw new InputError(`${file}: two ${side} are named ${quoteCell(name)}.`);
    seen.add(name);
  }
  return names;
}
