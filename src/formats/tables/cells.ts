// What one cell of a table says.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const TRUE = /^(T|[Tt]rue|TRUE|[Yy]es|YES|WAHR|VRAI|VERDADERO|VERO)$/;
const FALSE = /^(F|[Ff]alse|FALSE|[Nn]o|NO|FALSCH|FAUX|FALSO)$/;
const MISSING = /^(|-|\?|na|<na>|n\/a|[+-]?nan|null|none|[+-]?inf(inity)?|#[A-Z/0]+[!?]?)$/i;

/** The cell as a plain decimal such as `-1.5e-3`, if it is a number or a truth value. */
export function decimalOf(cell: string): string | undefined {
  if (DECIMAL.test(cell)) return cell;
  const plain = cell.replace(',', '.').replaceAll('−', '-');
  if (DECIMAL.test(plain)) return plain;
  return TRUE.test(cell) ? '1' : FALSE.test(cell) ? '0' : undefined;
}

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

export function isTruthWord(cell: string): boolean {
  return TRUE.test(cell) || FALSE.test(cell);
}

/** Whether the cell belongs among numbers rather than names. */
export function isNumberLike(cell: string): boolean {
  return decimalOf(cell) !== undefined || isMissing(cell);
}

export function isWholeNumber(cell: string): boolean {
  return /^[+-]?\d+$/.test(cell);
}

export function isZeroOrOne(cell: string): boolean {
  const value = Number(decimalOf(cell));
  return value === 0 || value === 1;
}

/** Whether the cells are 0, 1, 2, … as pandas numbers its rows and columns, or 1, 2, 3, … as R does. */
export function isCounting(cells: readonly string[], starts: readonly number[] = [0, 1]): boolean {
  return starts.some((start) => cells.every((cell, i) => cell === String(start + i)));
}

/** For a message. */
export function quoteCell(cell: string): string {
  return `'${(cell.length > 40 ? `${cell.slice(0, 40)}…` : cell).replace(/\p{Cc}/gu, ' ')}'`;
}
