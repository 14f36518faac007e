import { decimalOf, isMissing, quoteCell } from './cells.js';
import type { Layout } from './layout.js';
import type { DelimitedText, Row } from './rows.js';

/** `1,234` is a thousand and more in English, and little more than one elsewhere. */
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** Reads the rows of one table as plain decimals, and sees that they all use one decimal mark. */
export class NumberReader {
  private point?: { row: Row; cell: string };
  private comma?: { row: Row; cell: string };
  private commaIsDecimal: boolean;

  constructor(
    private readonly table: DelimitedText,
    private readonly layout: Layout,
    /** What an empty cell stands for, if it is allowed. */
    private readonly blank?: string,
  ) {
    this.commaIsDecimal = table.separator === ';';
  }

  isData(row: Row): boolean {
    return row.line >= this.layout.firstLine && !row.comment;
  }

  read(row: Row): string[] {
    const { columns, width } = this.layout;
    const filled = row.cells.findLastIndex((cell) => cell !== '') + 1;
    if (filled > width || row.cells.length <= columns.at(-1)!) {
      const count = filled > width ? filled : row.cells.length;
      throw this.table.error(
        row,
        `this row has ${count} ${count === 1 ? 'cell' : 'cells'}, and the first has ${width}.`,
      );
    }
    return columns.map((column) => {
      const cell = row.cells[column];
      const decimal = cell === '' ? this.blank : decimalOf(cell);
      if (decimal === undefined) {
        const problem = isMissing(cell) ? 'is missing or not finite' : 'is not a number';
        throw this.table.error(row, cell === '' ? 'the cell is empty.' : `${quoteCell(cell)} ${problem}.`, column);
      }
      if (!this.point && cell.includes('.')) this.point = { row, cell };
      if (decimal !== cell && cell.includes(',')) {
        this.comma ??= { row, cell };
        this.commaIsDecimal ||= !MAYBE_THOUSANDS.test(cell);
      }
      return decimal;
    });
  }

  /** To be called after the last row. */
  checkDecimalMarks(): void {
    const { point, comma } = this;
    if (!comma || (!point && this.commaIsDecimal)) return;
    const other = point ? `, since line ${point.row.line} has ${quoteCell(point.cell)}` : '';
    throw this.table.error(
      comma.row,
      `the comma in ${quoteCell(comma.cell)} could mark decimals or thousands${other}. Save the numbers with one decimal mark and no thousands separator.`,
    );
  }
}
