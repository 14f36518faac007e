import type { LoadedMatrix } from '../../model/model-files.js';
import { decimalOf, isCounting } from './cells.js';
import { findLayout } from './layout.js';
import { NumberReader } from './numbers.js';
import type { DelimitedText, Row } from './rows.js';

/** A table's numbers as they were written, row by row, so that they can be taken exactly. */
export interface DecimalMatrix extends LoadedMatrix<string> {
  readonly corner?: string;
  readonly notes?: readonly string[];
}

export function readDecimalMatrix(table: DelimitedText, rows: readonly Row[]): DecimalMatrix {
  const layout = findLayout(table, rows, 'matrix');
  const { columns, nameColumn, corner, startsLikeHeader, notes } = layout;
  const body = rows.filter((row) => row.line >= layout.firstLine && !row.comment);
  // In a named grid that holds nothing but ones, the empty cells are the zeros.
  const isMark = (cell = '') => cell === '' || decimalOf(cell) === '1';
  const onlyMarks = nameColumn !== undefined && body.every(({ cells }) => columns.every((at) => isMark(cells[at])));
  const reader = new NumberReader(table, layout, onlyMarks ? '0' : undefined);
  const entries = body.flatMap((row) => reader.read(row));
  reader.checkDecimalMarks();

  const names = nameColumn === undefined ? undefined : body.map(({ cells }) => cells[nameColumn] ?? '');
  const rowNames = names && !isCounting(names) ? names : undefined;
  const namedByR = !rowNames?.[0].startsWith('V') && layout.columnNames?.every((name, i) => name === `V${i + 1}`);
  const columnNames = namedByR ? undefined : layout.columnNames;
  return {
    rows: body.length,
    columns: columns.length,
    entries,
    rowNames,
    columnNames,
    startsLikeHeader,
    corner,
    notes,
  };
}
