// Whether a table is an edge list, and which of its columns say what.
import { groupBy } from '../../math/partition.js';
import {
  decimalOf,
  isCounting,
  isNumberLike,
  isTruthWord,
  isWholeNumber,
  isZeroOrOne,
  quoteCell,
} from '../tables/cells.js';
import { filledCells, laterHalf, type DelimitedText, type Row } from '../tables/rows.js';
import { EDGE_MARK } from './file-graph.js';

interface Columns {
  readonly parent: number;
  readonly child: number;
  readonly weight?: number;
  readonly lag?: number;
  /** bnlearn gives the strength of a link, and beside it the probability that it points this way. */
  readonly direction?: number;
}

export interface EdgeColumns extends Columns {
  readonly body: readonly Row[];
  /** Whether a header says what the other columns are, so that they can be passed over. */
  readonly headed: boolean;
}

export const IS_EDGE_MARK = new RegExp(`^${EDGE_MARK}$`);

const SUFFIX = '(?:[ _.]?(?:node|name|id|var|variable))?$';
const PARENT = new RegExp(`^(?:from|source|src|parent|cause|tail|start|origin|regulator|sender|action)${SUFFIX}`, 'i');
const CHILD = new RegExp(`^(?:to|target|tgt|dst|dest|destination|child|effect|head|end|receiver|latent)${SUFFIX}`, 'i');
const WEIGHT = /weight|prob|strength|freq|score|coef|confidence|posterior|^(w|p|value|present)$/i;
const P_VALUE = /^[pq][ _.-]?val/i;
const LAG = /^(lag|tau|time[ _.]?lag|delay)$/i;
/** What R, pandas and dagitty call columns that nobody named. X1 and V1 are also common names of nodes. */
const UNNAMED = /^(V1\tV2|X1\tX2|v\tw|u\tv|node ?1\tnode ?2|var1\tvar2|0\t1)$/i;
const ROWS_BEFORE_HEADER = 20;

/** What the rows of a matrix are, if its corner says so, as in `from \ to` or a pandas crosstab. */
export function roleInCorner(corner = ''): 'parent' | 'child' | undefined {
  const [word] = corner.split(/\s*[\\/]/);
  return PARENT.test(word) ? 'parent' : CHILD.test(word) ? 'child' : undefined;
}

/** Whether rows of whole numbers are edges between numbered nodes, rather than a matrix. */
export type Numbered = 'never' | 'maybe' | 'always';

export function findEdgeColumns(
  table: DelimitedText,
  all: readonly Row[],
  numbered: Numbered,
): EdgeColumns | undefined {
  const content = all.filter((row) => !row.comment);
  for (const header of all.slice(0, ROWS_BEFORE_HEADER)) {
    const named = columnsByHeader(table, header, content);
    if (named) return named;
  }
  const rows = withoutTitle(content);
  const last = rows.findLast((row) => filledCells(row).length > 1);
  if (!last) return undefined;

  const holdsNames = (column: number) => laterHalf(rows).some(({ cells }) => !isNumberLike(cells[column] ?? ''));
  let parent = last.cells.findIndex((cell) => cell !== '');
  // pandas and R put the row's number first.
  const hasShortHeader = rows[0].cells.length === 2 && isUnnamed(rows[0].cells) && !isNumberLike(rows[0].cells[0]);
  const hasIndex =
    rows[0].cells[parent] === '' ||
    (isWholeNumber(last.cells[parent]) && holdsNames(parent + 2)) ||
    (hasShortHeader &&
      isCounting(
        rows.slice(1).map(({ cells }) => cells[0]),
        [1],
      ));
  if (hasIndex && !holdsNames(parent) && last.cells.length > parent + 2) parent++;
  const child = parent + (IS_EDGE_MARK.test(last.cells[parent + 1] ?? '') ? 2 : 1);
  // In a matrix, a name among the numbers is a fault to report.
  const isNamed = holdsNames(child) && (holdsNames(parent) || !last.cells.slice(child + 1).some(isZeroOrOne));
  if (!isNamed && numbered !== 'always' && !(numbered === 'maybe' && areNumberedEdges(rows, parent))) return undefined;

  const weight = decimalOf(last.cells[child + 1] ?? '') === undefined ? undefined : child + 1;
  const columns = { parent, child, weight };
  const headed = startsWithHeader(table, rows, columns, isNamed);
  const body = rows.slice(headed ? 1 : 0);
  return { ...columns, headed, body: headed ? body : [...nodesAbove(table, content, body), ...body] };
}

function columnsByHeader(table: DelimitedText, header: Row, content: readonly Row[]): EdgeColumns | undefined {
  if (!header.cells.some((cell) => PARENT.test(cell)) || !header.cells.some((cell) => CHILD.test(cell)))
    return undefined;
  const body = content.filter(({ line }) => line > header.line);
  // R's write.table leaves out the header's first cell.
  const isShort = body.every(({ cells }) => cells.length === header.cells.length + 1 && isWholeNumber(cells[0]));
  const headings = isShort ? ['', ...header.cells] : header.cells;
  const find = (name: RegExp) => headings.findIndex((cell) => name.test(cell));
  const [parent, child] = [find(PARENT), find(CHILD)];

  // The nodes of a matrix or of a first edge may be called `cause` and `effect` too.
  const namesNodes = body.some(({ cells }) => cells.includes(headings[parent]) || cells.includes(headings[child]));
  const isEdge = headings.some((cell) => IS_EDGE_MARK.test(cell));
  const isSquareMatrix =
    body.length === filledCells(header).length && body.every(({ cells }) => cells.every(isZeroOrOne));
  const isCertain =
    /^(from|source|src)$/i.test(headings[parent]) &&
    body.every(({ cells }) => !isNumberLike(cells[child] ?? '') || isNumberLike(cells[0]));
  if (!isCertain && (namesNodes || isEdge || isSquareMatrix)) return undefined;
  const others = [...headings.keys()].filter((column) => column !== parent && column !== child);
  const holds = (column: number, accepts: (cell: string) => boolean) =>
    body.some(({ cells }) => accepts(cells[column] ?? ''));
  const numeric = (name: RegExp) =>
    others.find((column) => name.test(headings[column]) && holds(column, (cell) => decimalOf(cell) !== undefined));
  const [lag, direction] = [numeric(LAG), numeric(/^direction$/i)];
  // Whatever it is called, a column of fractions or truth values may say that some rows are no edges.
  const isMeasure = (cell: string) => isTruthWord(cell) || Number(decimalOf(cell) ?? 0) % 1 !== 0;
  const weight = numeric(WEIGHT) ?? others.find((column) => column !== lag && holds(column, isMeasure));
  if (weight !== undefined && P_VALUE.test(headings[weight])) {
    throw table.error(
      header,
      `${quoteCell(headings[weight])} is small where there is an edge. Keep the rows that you accept, and leave that column out.`,
    );
  }
  return { body, parent, child, weight, lag, direction: direction === weight ? undefined : direction, headed: true };
}

/** From the first row that is as wide as the later ones, or is R's header for them. */
function withoutTitle(rows: readonly Row[]): readonly Row[] {
  const widths = new Set(
    laterHalf(rows.filter((row) => filledCells(row).length > 1)).map((row) => filledCells(row).length),
  );
  const start = rows.findIndex((row) => {
    const cells = filledCells(row);
    return (
      widths.has(cells.length) ||
      (widths.has(cells.length + 1) && cells.length > 1 && (row.cells[0] === '' || isUnnamed(cells)))
    );
  });
  return start < 0 ? [] : rows.slice(start);
}

/**
 * Of the rows above a list without a header, single words right above it are nodes if the edges use any of them.
 * What is left is a title, unless it speaks of the nodes.
 */
function nodesAbove(table: DelimitedText, content: readonly Row[], body: readonly Row[]): readonly Row[] {
  const above = content.slice(0, content.length - body.length);
  const isWord = (row: Row, at: number) =>
    filledCells(row).length === 1 &&
    !filledCells(row)[0].includes(' ') &&
    row.line === body[0].line - above.length + at;
  const start = above.findLastIndex((row, at) => !isWord(row, at)) + 1;
  const [title, words] = [above.slice(0, start), above.slice(start)];
  const used = new Set(body.flatMap(filledCells));
  const mentionsNode = (row: Row) => filledCells(row).some((cell) => used.has(cell));
  const unclear = title.find(mentionsNode) ?? (words.some(mentionsNode) ? undefined : words[0]);
  if (!unclear) return words;
  throw table.error(
    unclear,
    `${quoteCell(filledCells(unclear).join(' '))} could be a title or a part of the graph. Put the header 'from' and 'to' where the graph starts, and quote names that hold the separator.`,
  );
}

/** Two columns of node numbers, perhaps with a weight, that are neither zeros and ones nor a square matrix. */
function areNumberedEdges(rows: readonly Row[], parent: number): boolean {
  const width = filledCells(rows.at(-1)!).length - (rows.at(-1)!.cells[0] === '' ? 0 : parent);
  const isHeaded = rows[0].cells[0] === '' || !rows[0].cells.every(isNumberLike);
  const body = rows.slice(isHeaded ? 1 : 0);
  const ends = body.flatMap(({ cells }) => cells.slice(parent, parent + 2));
  const isMatrix = body.length === width || body.slice(1).every(({ cells }) => cells.slice(parent).every(isZeroOrOne));
  const isNumberedMatrix =
    width === 3 &&
    isCounting(body.map(({ cells }) => cells[parent])) &&
    body.every(({ cells }) => cells.slice(parent + 1).every(isZeroOrOne));
  const hasNodeNames = isHeaded && !isUnnamed(filledCells(rows[0]));
  return (
    width <= 3 &&
    !isMatrix &&
    !isNumberedMatrix &&
    !hasNodeNames &&
    ends.every((cell) => /^\d+$/.test(cell)) &&
    !ends.every(isZeroOrOne)
  );
}

function startsWithHeader(
  table: DelimitedText,
  rows: readonly Row[],
  { parent, child, weight }: Columns,
  isNamed: boolean,
): boolean {
  const [first, second] = rows;
  if (!second) return false;
  if (parent > 0 && filledCells(first).length < filledCells(second).length) return true;
  const ends = ({ cells }: Row) => [cells[parent] ?? '', cells[child] ?? ''];
  if (!isNamed) return !ends(first).every(isWholeNumber);
  if (weight !== undefined) return !isNumberLike(first.cells[weight] ?? '') || first.cells.join() === '0,1,2';

  // The words of a header name no node, so only an edge that touches no other can be mistaken for one.
  const uses = groupBy(rows.flatMap(ends), (name) => name);
  const standsApart = (row: Row) => ends(row).every((name) => uses.get(name)!.length === 1);
  if (!standsApart(first) || child > parent + 1) return false;
  const withoutDigits = (name: string) => name.replace(/\d+$/, '');
  const looksLikeOthers = ends(second)
    .map(withoutDigits)
    .includes(withoutDigits(ends(first)[0]));
  if (isUnnamed(ends(first)) && !looksLikeOthers) return true;
  if (looksLikeOthers || rows.slice(1).some(standsApart)) return false;
  const [a, b] = ends(first).map(quoteCell);
  throw table.error(
    first,
    `${a} and ${b} appear nowhere else, so this row could be a header or an edge. Start the file with the header 'from' and 'to', in its place or above it.`,
  );
}

function isUnnamed(cells: readonly string[]): boolean {
  return UNNAMED.test(cells.slice(0, 2).join('\t'));
}
