// Where the numbers of a table are, among its title, header, row names and empty margins.
import { range } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import { isCounting, isNumberLike, isTruthWord, isWholeNumber, isZeroOrOne } from './cells.js';
import { filledCells, laterHalf, type DelimitedText, type Row } from './rows.js';

export interface Layout {
  /** The line of the first row of numbers. */
  readonly firstLine: number;
  /** The cells of a row that hold its numbers. */
  readonly columns: readonly number[];
  /** How many cells a row may fill. */
  readonly width: number;
  /** The cell of a row that holds its name or number. */
  readonly nameColumn?: number;
  /** Left out where they are only pandas' or R's numbering. */
  readonly columnNames?: readonly string[];
  /** The heading of the rows' names. */
  readonly corner?: string;
  /** The first row is taken as numbers, but could be a numbering of the columns, such as pandas' 0, 1. */
  readonly startsLikeHeader: boolean;
  readonly notes: readonly string[];
}

/** A row of samples hardly ever reads 0, 1, 2, …, but a row of a small matrix well may. */
export type Content = 'samples' | 'matrix';

type Grid = readonly (readonly string[])[];

const INDEX_HEADING =
  /^(|unnamed: ?\d+|index|idx|id|row|rownames?|row\.names|sample([ _]?id)?|\.\.\.1)$/i; /** What pandas calls the row numbers that it wrote after reset_index, or read back as a column. */
const OLD_INDEX_HEADING = /^(|Unnamed: \d+(\.\d+)?|index|level_\d+)$/;

/** So many rows of samples do not count up by chance. */
const ROWS_THAT_COUNT = 10;

/** Decides from `rows`, which are all the rows of a matrix or the first rows of samples. */
export function findLayout(table: DelimitedText, rows: readonly Row[], content: Content): Layout {
  const later = laterHalf(rows.filter((row) => !row.comment));
  // `T` and `F` are truth values in R, and names in a table of numbers.
  const hasTruthWords = later.some(({ cells }) => cells.slice(cells.length > 1 ? 1 : 0).some(isTruthWord));
  const isValue = (cell: string) => isNumberLike(cell) && (hasTruthWords || !isTruthWord(cell));
  const widths = new Set(later.map(({ cells }) => cells.length));
  const start = rows.findIndex((row) => !row.comment && isData(row, widths, isValue));
  if (start < 0) throw new InputError(`${table.file} holds no rows of numbers.`);

  let body = rows.slice(start).filter((row) => !row.comment);
  let header: Row | undefined = rows[start - 1];
  let columns = usedColumns(body);
  const cellsOf = (row: Row) => columns.map((column) => row.cells[column] ?? '');
  if (header && !fitsAsHeader(header, body, columns, isValue)) header = undefined;
  if (body.length > 1 && (!header || header.comment)) {
    const isShort = body.slice(1).every(({ cells }) => cells.length === body[0].cells.length + 1);
    const numbered = isShort ? isCounting(body[0].cells) : isNumberedHeader(body.map(cellsOf), content);
    if (numbered === 'ambiguous') {
      const advice = "Save with header=False, or write the row's first entry as 0.0.";
      throw table.error(body[0], `0, 1, 2 could be pandas' header or a row of the matrix. ${advice}`);
    }
    if (numbered) [header, ...body] = body;
  }

  // A header may also name columns at the end that are empty all the way down.
  columns = usedColumns(body, header);
  if (header && header.cells.length < columns.length - 1)
    throw table.error(body[0], `this row has ${columns.length} cells, and the header has ${header.cells.length}.`);
  const names = header && (header.cells.length < columns.length ? ['', ...header.cells] : cellsOf(header));
  const grid = body.map(cellsOf);
  const holdsText = (k: number) =>
    grid.some((cells) => cells[k] !== '') && grid.every((cells) => isText(cells[k], isValue));
  const text = new Set(names ? range(columns.length).filter(holdsText) : []);
  const headings = new Set(names);
  const hasNames = columns.length > 1 && hasNameColumn(grid, names?.[0], content, isValue);
  if (hasNames === 'ambiguous') {
    const advice = 'Save with index=False, or write its first entry as 0.0.';
    throw table.error(body[0], `the first column, 0, 1, 2, …, could be pandas' row numbers or entries. ${advice}`);
  }
  const nameAt = hasNames ? 0 : [...text].find((k) => grid.every((cells) => headings.has(cells[k])));
  const indexCount = content === 'samples' && hasNames && names ? countIndexColumns(names, grid) : 0;
  const kept = range(columns.length).filter((k) => k !== nameAt && k >= indexCount && !text.has(k));
  if (kept.length === 0) throw new InputError(`${table.file} holds no column of numbers.`);
  const columnNames = names && kept.map((k) => names[k]);
  // Names of rows are distinct. Anything else that is left out may be a latent that was saved as words.
  const repeats = (k: number) => new Set(grid.map((cells) => cells[k])).size < grid.length;
  const leftOut = range(columns.length).filter((k) => (k === nameAt ? repeats(k) : text.has(k)));
  const notes = leftOut.map(
    (k) => `Column ${columns[k] + 1} of ${table.file} holds labels, not numbers, and is left out.`,
  );
  if (hasNames && !header && isCounting(grid.map(([label]) => label))) {
    notes.push(`The first column of ${table.file} only counts its rows, and is left out.`);
  }
  return {
    firstLine: body[0].line,
    columns: kept.map((k) => columns[k]),
    width: columns.at(-1)! + 1,
    nameColumn: nameAt === undefined ? undefined : columns[nameAt],
    columnNames: columnNames && !isCounting(columnNames) ? columnNames : undefined,
    corner: hasNames ? names?.[0] : undefined,
    startsLikeHeader: !header && !hasNames && couldBeHeader(grid, content),
    notes,
  };
}

/** A frame may have several columns of row numbers, which all come first. */
function countIndexColumns(headings: readonly string[], body: Grid): number {
  const isIndex = (k: number) => OLD_INDEX_HEADING.test(headings[k]) && body.every((cells) => isWholeNumber(cells[k]));
  let count = 1;
  while (count < headings.length - 1 && isIndex(count)) count++;
  return count;
}

/** An empty cell, or words. A number in a form that is not read, such as 1,200.5 or 5%, is an error to report. */
function isText(cell: string, isValue: (cell: string) => boolean): boolean {
  return cell === '' || !(isValue(cell) || /^[-+($€]*\d[\d\s.,']*[-%)]?$/.test(cell));
}

/** A row as wide as the table needs only be mostly numbers, so that a bad cell is reported, not taken for a header. */
function isData(row: Row, widths: ReadonlySet<number>, isValue: (cell: string) => boolean): boolean {
  const filled = filledCells(row);
  const values = isValue(filled[0]) ? filled : filled.slice(1);
  if (!widths.has(row.cells.length)) return values.length > 1 && values.every(isValue);
  return values.length > 0 && 2 * values.filter(isValue).length >= values.length;
}

/** From the first column that holds anything to the last. A row longer than the first is reported when it is read. */
function usedColumns(body: readonly Row[], header?: Row): number[] {
  const isFilled = (cell: string) => cell !== '';
  const first = body.reduce((least, { cells }) => Math.min(least, cells.findIndex(isFilled)), Infinity);
  const last = [header ?? [], body]
    .flat()
    .reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled)), 0);
  return range(Math.min(last + 1, body[0].cells.length) - first).map((i) => first + i);
}

/** Whether the row above the numbers names their columns. Otherwise it is a title. */
function fitsAsHeader(
  row: Row,
  body: readonly Row[],
  columns: readonly number[],
  isValue: (cell: string) => boolean,
): boolean {
  const count = filledCells(row).length;
  if (count >= columns.length) return count === columns.length || (!row.comment && count <= body[0].cells.length);
  if (row.comment || count < columns.length - 1) return false;
  const unnamed = columns.find((column) => row.cells[column] === '');
  if (unnamed !== undefined) return unnamed === columns[0] || body.every(({ cells }) => !isValue(cells[unnamed] ?? ''));
  // R's write.table leaves out the header's first cell, and then the rows have names or numbers of their own.
  const labels = body.map(({ cells }) => cells[columns[0]] ?? '');
  const areNumbers =
    labels.every(isWholeNumber) && new Set(labels).size === labels.length && !labels.every(isZeroOrOne);
  return row.cells.length === count && (areNumbers || isCounting(labels, [1]) || !labels.some(isValue));
}

/** Whether the first row of numbers is pandas' header 0, 1, 2, … or another numbering of the columns. */
function isNumberedHeader([first, ...rest]: Grid, content: Content): boolean | 'ambiguous' {
  const corner = first[0];
  const headings = first.slice(content === 'samples' ? countIndexColumns(first, rest) : 1);
  const labels = rest.map(([label]) => label);
  if (headings.length > 0 && INDEX_HEADING.test(corner) && headings.every(isWholeNumber)) {
    return new Set(headings).size === headings.length && !labels.includes('');
  }
  if (!isNumberLike(corner)) return headings.length > 1 && isCounting(headings) && isCounting(labels);
  if (!isCounting(first)) return false;
  if (content === 'samples') return corner === '0' && (first.length > 2 || !rest[0].every(isWholeNumber));

  const isSquareWithout = rest.length === first.length;
  const isBinary = rest.every((cells) => cells.every(isZeroOrOne));
  // pandas writes a float as 1.0, and so never as it writes its header.
  const isWrittenOtherwise = rest.every((cells) => !cells.some(isWholeNumber));
  if (corner === '1') return first.length > 2 && isSquareWithout && isBinary;
  if (first.length <= 2) return isWrittenOtherwise && (isSquareWithout || isBinary);
  return isBinary || isWrittenOtherwise || 'ambiguous';
}

function couldBeHeader([first, second, third]: Grid, content: Content): boolean {
  if (!third) return false;
  if (second.every(isWholeNumber)) return isCounting(first, [0]);
  return content === 'samples' && first.length > 1 && isCounting(first, [1]);
}

function hasNameColumn(
  body: Grid,
  heading: string | undefined,
  content: Content,
  isValue: (cell: string) => boolean,
): boolean | 'ambiguous' {
  const labels = body.map(([label]) => label);
  if (heading === '' || 2 * labels.filter((label) => label !== '' && isText(label, isValue)).length > labels.length)
    return true;
  // `row` may also be a position in a grid, which repeats.
  const isPosition = heading?.toLowerCase() === 'row' && new Set(labels).size < labels.length;
  if (heading !== undefined && INDEX_HEADING.test(heading)) return !isPosition && labels.every(isWholeNumber);
  if (body.length < 2 || !isCounting(labels)) return false;
  // pandas with header=False and R with col.names=FALSE still number the rows.
  const values = body.flatMap((cells) => cells.slice(1));
  const isWrittenOtherwise = !values.some(isWholeNumber);
  if (content === 'samples') {
    const hasFractions = !body[0].slice(1).every(isWholeNumber);
    return heading === undefined && (body.length >= ROWS_THAT_COUNT || (body.length > 2 && hasFractions));
  }
  const isBinary = values.every(isZeroOrOne);
  if (isBinary && body.length > 2 && values.length === body.length ** 2) return true;
  if (heading !== undefined) return false;
  if (isBinary && isWrittenOtherwise) return true;
  return labels[0] === '0' && body.length > 2 && (isBinary || isWrittenOtherwise) && 'ambiguous';
}
