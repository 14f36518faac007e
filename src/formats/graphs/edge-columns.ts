// Whether a table is an edge list, and which of its columns say what.
import { isMissing, isNumberLike, isWholeNumber, isZeroOrOne, quoteCell } from '../tables/cells.js';
import type { DelimitedText, Row } from '../tables/rows.js';
import { EDGE_MARK } from './file-graph.js';

export interface EdgeColumns {
  readonly body: readonly Row[];
  readonly parent: number;
  readonly child: number;
  readonly weight?: number;
  readonly lag?: number;
  /** Whether a header says what the other columns are, so that they can be passed over. */
  readonly headed: boolean;
}

export const IS_EDGE_MARK = new RegExp(`^${EDGE_MARK}$`);

const SUFFIX = '(?:[ _.]?(?:node|name|id|var|variable))?$';
const PARENT = new RegExp(`^(?:from|source|src|parent|cause|tail|start|origin|regulator|sender|action)${SUFFIX}`, 'i');
const CHILD = new RegExp(`^(?:to|target|tgt|dst|dest|destination|child|effect|head|end|receiver|latent)${SUFFIX}`, 'i');
const WEIGHT =
  /^(weights?|w|prob|probability|p|strength|value|freq|frequency|score|coef|coefficient|confidence|edge|present)$/i;
const LAG = /^(lag|tau|time[ _.]?lag|delay)$/i;
/** What R, pandas and dagitty call columns that nobody named. X1 and V1 are also common names of nodes. */
const UNNAMED = /^(V1\tV2|X1\tX2|v\tw|u\tv|node ?1\tnode ?2|var1\tvar2|0\t1)$/i;
const ROWS_BEFORE_HEADER = 20;

/** `numbered` says that rows of whole numbers may be edges between numbered nodes rather than a matrix. */
export function findEdgeColumns(
  table: DelimitedText,
  all: readonly Row[],
  numbered: 'never' | 'maybe' | 'always',
): EdgeColumns | undefined {
  for (const [at, header] of all.slice(0, ROWS_BEFORE_HEADER).entries()) {
    const named = namedColumns(
      header,
      all.slice(at + 1).filter((row) => !row.comment),
    );
    if (named) return named;
  }
  const rows = withoutTitle(all.filter((row) => !row.comment));
  if (rows.length === 0) return undefined;
  const last = rows.findLast((row) => filledCells(row) > 1) ?? rows[0];
  let parent = last.cells.findIndex((cell) => cell !== '');
  const later = rows.slice(rows.length >> 1);
  const holdsNames = (column: number) =>
    later.some(({ cells }) => column < cells.length && !isNumberLike(cells[column]));
  // pandas and R put the row's number first.
  const hasIndex = rows[0].cells[parent] === '' || (isWholeNumber(last.cells[parent]) && holdsNames(parent + 2));
  if (hasIndex && !holdsNames(parent) && last.cells.length > parent + 2) parent++;
  const child = parent + (IS_EDGE_MARK.test(last.cells[parent + 1] ?? '') ? 2 : 1);
  const isNamed = holdsNames(child) && !(rows.length <= 2 && last.cells.slice(child).every(isNumberLike));
  if (!isNamed && !(numbered === 'always' || (numbered === 'maybe' && areNumberedEdges(rows, parent))))
    return undefined;

  const hasWeights =
    last.cells.length > child + 1 && !isMissing(last.cells[child + 1]) && isNumberLike(last.cells[child + 1]);
  const columns = { parent, child, weight: hasWeights ? child + 1 : undefined };
  const headed = startsWithHeader(table, rows, columns, isNamed);
  return { ...columns, headed, body: rows.slice(headed ? 1 : 0) };
}

function namedColumns(header: Row, body: readonly Row[]): EdgeColumns | undefined {
  // R's write.table leaves out the header's first cell.
  const isShort =
    body.length > 0 &&
    body.every(({ cells }, i) => cells.length === header.cells.length + 1 && cells[0] === String(i + 1));
  const cells = isShort ? ['', ...header.cells] : header.cells;
  const [parent, child, weight, lag] = [PARENT, CHILD, WEIGHT, LAG].map((name) => {
    const column = cells.findIndex((cell) => name.test(cell));
    return column < 0 ? undefined : column;
  });
  if (parent === undefined || child === undefined) return undefined;
  const holdsOnly = (accepts: (cell: string) => boolean) =>
    body.every((row) => [parent, child].every((column) => accepts(row.cells[column] ?? '')));
  // The nodes of a matrix may be called `cause` and `effect`, and so may those of a first edge.
  const headings = cells.filter((cell) => cell !== '');
  const isMatrix =
    body.length > 0 &&
    holdsOnly(isNumberLike) &&
    (body.every((row) => headings.includes(row.cells[0])) ||
      (body.length === headings.length && holdsOnly(isZeroOrOne) && !/^(from|source|src)/i.test(cells[parent])));
  const isEdge = body.some((row) => row.cells.includes(cells[parent]) || row.cells.includes(cells[child]));
  if (isMatrix || isEdge || cells.some((cell) => IS_EDGE_MARK.test(cell))) return undefined;
  return { body, parent, child, weight, lag, headed: true };
}

function filledCells({ cells }: Row): number {
  return cells.filter((cell) => cell !== '').length;
}

/** A title is a first row of another width than the rows after it, unless it names a node of theirs. */
function withoutTitle(rows: readonly Row[]): readonly Row[] {
  const widths = new Set(
    rows
      .slice(rows.length >> 1)
      .map(filledCells)
      .filter((width) => width > 1),
  );
  const start = rows.findIndex((row, at) => {
    const width = filledCells(row);
    const isHeader =
      widths.has(width + 1) && width > 1 && UNNAMED.test(row.cells.filter(Boolean).slice(0, 2).join('\t'));
    const isNode =
      width === 1 &&
      at < ROWS_BEFORE_HEADER &&
      !row.cells.join('').includes(' ') &&
      row.line + 1 === rows[at + 1]?.line;
    return widths.has(width) || isHeader || isNode;
  });
  return rows.slice(Math.max(start, 0));
}

/** Two columns of node numbers, perhaps with a weight, that cannot be a matrix of zeros and ones. */
function areNumberedEdges(rows: readonly Row[], parent: number): boolean {
  const width = rows.at(-1)!.cells.length - parent;
  const body = rows.slice(1);
  const ends = body.flatMap(({ cells }) => cells.slice(parent, parent + 2));
  return (
    (width === 2 || width === 3) &&
    rows.length !== width &&
    body.length !== width + (rows[0].cells[0] === '' ? 0 : -1) &&
    ends.every((cell) => /^\d+$/.test(cell)) &&
    !ends.every(isZeroOrOne)
  );
}

function startsWithHeader(
  table: DelimitedText,
  rows: readonly Row[],
  { parent, child, weight }: Pick<EdgeColumns, 'parent' | 'child' | 'weight'>,
  isNamed: boolean,
): boolean {
  const [first, ...rest] = rows;
  if (rest.length === 0 || filledCells(first) === 1) return false;
  if (
    parent > 0 &&
    (first.cells.length < rest[0].cells.length || (first.cells[parent - 1] === '' && rest[0].cells[parent - 1] !== ''))
  )
    return true;
  const ends = ({ cells }: Row) => [cells[parent], cells[child]];
  if (!isNamed) return !ends(first).every(isWholeNumber);
  if (weight !== undefined) return !isNumberLike(first.cells[weight] ?? '') || first.cells.join() === '0,1,2';

  const uses = new Map<string, number>();
  for (const name of rows.flatMap(ends)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const standsApart = (row: Row) => ends(row).every((name) => uses.get(name) === 1);
  if (!standsApart(first) || IS_EDGE_MARK.test(first.cells[parent + 1])) return false;
  const othersNumberedAlike = rest.some((row) =>
    ends(row).some((name) => name?.[0] === first.cells[parent][0] && /^[VX]\d+$/i.test(name)),
  );
  if (UNNAMED.test(ends(first).join('\t')) && !othersNumberedAlike) return true;
  if (rest.some(standsApart)) return false;
  const [a, b] = ends(first).map(quoteCell);
  throw table.error(
    first,
    `${a} and ${b} appear nowhere else, so this row could be a header or an edge. Start the file with the header 'from' and 'to', in its place or above it.`,
  );
}
