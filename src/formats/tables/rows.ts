// Delimited text to rows of cells. Knows nothing of headers or of what the cells mean.
import Papa from 'papaparse';
import { InputError } from '../../model/input-error.js';
import { isNumberLike } from './cells.js';

export interface Row {
  /** From 1. */
  readonly line: number;
  /** Without quotes or surrounding spaces. */
  readonly cells: readonly string[];
  /** The line started with `#`, which is left out of its first cell. numpy writes headers so. */
  readonly comment: boolean;
}

/** Stands for any run of spaces and tabs. */
const SPACES = ' ';
/** A comma may be a decimal mark and a space may be part of a name, so these two come last. */
const SEPARATORS = ['\t', ';', '|', ',', SPACES];
const LINES_SAMPLED = 40;
const CHARACTERS_SAMPLED = 1 << 20;
/** A name such as #1 and a spreadsheet's error values, such as #N/A and #DIV/0!, are cells. */
const COMMENT_MARK = /^#(?!\d+$|N\/?[AV]$|[A-Z/0]+[!?]$)\s*/;

export class DelimitedText {
  readonly separator: string;
  private readonly text: string;

  constructor(
    text: string,
    readonly file: string,
  ) {
    if (text.includes('\0')) throw new InputError(`${file} is neither UTF-8 text nor an array in a known format.`);
    if (/^\s*(\w+\()?\[\s*[[,\d.-]/.test(text.slice(0, 1000))) {
      throw new InputError(`${file} is an array as Python or R prints it. Save it with np.savetxt or write.csv.`);
    }
    const declared = /^"?sep=(.)"?(?=[\r\n])/i.exec(text);
    this.text = text.slice(declared?.[0].length).replace(/\r\n?/g, '\n');
    this.separator = declared?.[1] ?? guessSeparator(this.text);
  }

  /** The first rows that hold anything. */
  rows(count = Infinity): Row[] {
    const rows: Row[] = [];
    this.forEachRow((row) => rows.push(row) < count);
    return rows;
  }

  /** Visits the rows that hold anything, until `visit` gives false. */
  forEachRow(visit: (row: Row) => boolean): void {
    split(this.text, this.separator, (row, badQuotes) => {
      if (badQuotes && !row.comment) throw this.error(row, 'a quotation mark is not closed where its cell ends.');
      return visit(row);
    });
  }

  /** No fewer than the rows. */
  get lineCount(): number {
    let count = 1;
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) count++;
    return count;
  }

  error({ line }: Pick<Row, 'line'>, message: string, column?: number): InputError {
    return new InputError(
      `${this.file}, line ${line}${column === undefined ? '' : `, column ${column + 1}`}: ${message}`,
    );
  }
}

/** The first separator that cuts most lines near the top. */
function guessSeparator(text: string): string {
  const start = text.slice(0, CHARACTERS_SAMPLED);
  const cuts = SEPARATORS.filter((separator) => start.includes(separator)).map((separator) => {
    const rows: Row[] = [];
    split(start, separator, (row) => row.comment || rows.push(row) < LINES_SAMPLED);
    return { separator, rows, body: laterHalf(rows) };
  });
  const cutCount = (rows: readonly Row[]) => rows.filter(({ cells }) => cells.length > 1).length;
  const best =
    cuts.find(({ body }) => 2 * cutCount(body) >= Math.max(1, body.length)) ??
    // An edge list may end in many nodes without edges.
    cuts.find(({ separator, rows }) => separator !== SPACES && cutCount(rows) > 1);

  // Numbers lined up with spaces may hold decimal commas or a stray tab, and then seem cut by those.
  const holdsTwoNumbers = (cell: string) => /\s/.test(cell) && cell.split(/\s+/).every(isNumberLike);
  const spaced = cuts.find(({ separator }) => separator === SPACES);
  const isSpaced = spaced?.body.every(({ cells }) => cells.slice(1).every(isNumberLike));
  return isSpaced && best?.body.some(({ cells }) => cells.some(holdsTwoNumbers)) ? SPACES : (best?.separator ?? '\t');
}

/** The rows that are past any title or header. */
export function laterHalf(rows: readonly Row[]): readonly Row[] {
  return rows.slice(rows.length >> 1);
}

export function filledCells({ cells }: Row): string[] {
  return cells.filter((cell) => cell !== '');
}

function split(text: string, separator: string, visit: (row: Row, badQuotes: boolean) => boolean): void {
  let line = 1;
  const take = (raw: string[], badQuotes: boolean) => {
    const cells = raw.map((cell) => cell.trim());
    const comment = COMMENT_MARK.test(cells[0] ?? '');
    if (comment) cells[0] = cells[0].replace(COMMENT_MARK, '');
    if (comment && separator === SPACES && cells[0] === '') cells.shift();
    const goOn = cells.every((cell) => cell === '') || visit({ line, cells, comment }, badQuotes);
    line++;
    for (const cell of raw) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    return goOn;
  };

  if (separator === SPACES) {
    for (const [content] of text.matchAll(/^.*$/gm)) {
      const words = content.match(/"(?:[^"\\]|\\.|"")*"|\S+/g) ?? [];
      if (!take(words.map(unquote), false)) return;
    }
    return;
  }
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    // The fast mode would cut the whole text into lines at once.
    fastMode: false,
    step: ({ data, errors }, parser) => {
      // A quote counts only at the very start of a cell, but people type a space after the separator.
      const cells = data.map((cell) => (cell.startsWith(' ') ? unquote(cell.trim()) : cell));
      if (!take(cells, errors.length > 0)) parser.abort();
    },
  });
}

function unquote(word: string): string {
  return /^".*"$/.test(word) ? word.slice(1, -1).replace(/["\\]"/g, '"') : word;
}
