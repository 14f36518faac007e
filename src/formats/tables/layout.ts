// Where the numbers of a table are, among its title, header, row names and empty margins.
import { InputError } from '../../model/input-error.js';
import { isCounting, isNumberLike, isWholeNumber, isZeroOrOne } from './cells.js';
import type { DelimitedText, Row } from './rows.js';

export interface Layout {
  /** The line of the first row of numbers. */
  readonly firstLine: number;
  /** The cells of a row that hold its numbers. */
  readonly columns: readonly number[];
  /** The cell of a row that holds its name or number. */
  readonly nameColumn?: number;
  /** Left out where they are only pandas' or R's numbering. */
  readonly columnNames?: readonly string[];
}

/** A row of samples hardly ever reads 0, 1, 2, …, but a small matrix well may. */
export type Content = 'samples' | 'matrix';

const INDEX_HEADER = /^(|unnamed: ?\d+|index|idx|id|row|rownames?|row\.names|sample([ _]?id)?|\.\.\.1)$/i;

/** Decides from `rows`, which are all the rows of a matrix or the first rows of samples. */
export function findLayout(table: DelimitedText, rows: readonly Row[], content: Content): Layout {
  const start = rows.findIndex((row) => !row.comment && isData(row.cells));
  if (start < 0) throw new InputError(`${table.file} holds no rows of numbers.`);
  let body = rows.slice(start).filter((row) => !row.comment);
  let header: Row | undefined = rows[start - 1];
  const used = usedColumns(body);
  const cellsOf = (row: Row) => used.map((column) => row.cells[column] ?? '');
  if (!fitsAsHeader(header, used.length)) header = undefined;
  if ((!header || header.comment) && body.length > 1 && isNumberedHeader(table, body, cellsOf, content)) {
    [header, ...body] = body;
  }

  // R's write.table leaves out the header's first cell.
  const isShort = header !== undefined && header.cells.length === used.length - 1;
  const names =
    header &&
    (isShort ? ['', ...header.cells] : namedColumns(header, body[0], used).map((column) => header.cells[column]));
  const all = header && !isShort ? namedColumns(header, body[0], used) : used;
  const hasNames =
    all.length > 1 &&
    isNameColumn(
      body.map((row) => all.map((c) => row.cells[c] ?? '')),
      names?.[0],
      content,
    );
  const columnNames = names?.slice(hasNames ? 1 : 0);
  return {
    firstLine: body[0].line,
    columns: all.slice(hasNames ? 1 : 0),
    nameColumn: hasNames ? all[0] : undefined,
    columnNames: columnNames && !isCounting(columnNames) ? columnNames : undefined,
  };
}

/** Mostly numbers after a possible name, so that one bad cell is reported rather than taken for a header. */
function isData(cells: readonly string[]): boolean {
  const filled = cells.filter((cell) => cell !== '');
  const values = isNumberLike(filled[0]) ? filled : filled.slice(1);
  const numbers = values.filter(isNumberLike);
  const isTitle = values.length > 1 && !isNumberLike(filled[0]) && !isNumberLike(filled[1]);
  // `T` and `F` are truth values in R, and names in a header.
  const onlyLetters =
    numbers.length < filled.length && numbers.every((cell) => /^[TF]$/.test(cell)) && numbers.length < 2;
  return numbers.length > 0 && 2 * numbers.length >= values.length && !isTitle && !onlyLetters;
}

/** The columns from the first to the last that hold anything. */
function usedColumns(body: readonly Row[]): number[] {
  let first = Infinity;
  const lasts = body.map(({ cells }) => {
    first = Math.min(
      first,
      cells.findIndex((cell) => cell !== ''),
    );
    return cells.findLastIndex((cell) => cell !== '');
  });
  // A row that is longer than the first is an error, reported when it is read.
  const last = lasts.reduce((most, column) => Math.max(most, Math.min(column, body[0].cells.length - 1)));
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

/** A header may also name columns at the end that are empty all the way down. */
function namedColumns(header: Row, firstRow: Row, used: readonly number[]): number[] {
  const last = Math.min(
    header.cells.findLastIndex((cell) => cell !== ''),
    firstRow.cells.length - 1,
  );
  return Array.from({ length: Math.max(used.length, last - used[0] + 1) }, (_, i) => used[0] + i);
}

function fitsAsHeader(row: Row | undefined, width: number): boolean {
  if (!row) return false;
  const filled = row.cells.filter((cell) => cell !== '').length;
  if (row.comment) return filled === width;
  return filled >= width - 1 && (filled > 1 || width === 1 || row.cells[0] === '');
}

/** Whether the first row of numbers is pandas' header 0, 1, 2, … or another numbering of the columns. */
function isNumberedHeader(
  table: DelimitedText,
  body: readonly Row[],
  cellsOf: (row: Row) => string[],
  content: Content,
): boolean {
  const [first, ...rest] = body.map(cellsOf);
  const [corner, ...after] = first;
  if (body[0].cells.length === body[1].cells.length - 1 && isCounting(body[0].cells)) return true;
  if (after.length > 0 && INDEX_HEADER.test(corner) && after.every(isWholeNumber)) {
    return new Set(after).size === after.length && rest.every((cells) => cells[0] !== '');
  }
  if (!isNumberLike(corner)) return isCounting(after) && after.length > 1 && isCounting(rest.map((cells) => cells[0]));
  if (!isCounting(first)) return false;

  const writtenOtherwise = rest.every((cells) => !cells.some(isWholeNumber));
  if (content === 'samples') return isCounting(first, [0]) && (first.length > 2 || !rest[0].every(isWholeNumber));
  const isSquareWithout = rest.length === first.length;
  const isBinary = rest.every((cells) => cells.every(isZeroOrOne));
  if (corner === '1') return first.length > 1 && isSquareWithout && isBinary;
  if (first.length <= 2) return writtenOtherwise && (isSquareWithout || isBinary);
  if (isBinary || writtenOtherwise) return true;
  throw table.error(
    body[0],
    `${first.slice(0, 3).join(', ')} could be pandas' header or a row of the matrix. Save with header=False, or write the row's first entry as 0.0.`,
  );
}

function isNameColumn(body: readonly string[][], heading: string | undefined, content: Content): boolean {
  const first = body.map((cells) => cells[0]);
  if (heading === '' || 2 * first.filter((cell) => !isNumberLike(cell)).length > first.length) return true;
  if (heading !== undefined && INDEX_HEADER.test(heading)) return first.every(isWholeNumber);
  if (!isCounting(first)) return false;
  const others = body.map((cells) => cells.slice(1));
  if (content === 'samples') return heading === undefined && body.length > 2 && !others[0].every(isWholeNumber);
  return body.length > 2 && others[0].length === body.length && others.every((cells) => cells.every(isZeroOrOne));
}
