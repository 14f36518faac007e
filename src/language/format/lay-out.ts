import type { IToken } from 'chevrotain';
import { bracketStep, isName, K, plainSpelling, T } from '../syntax/tokens.js';

export interface Line {
  code: string;
  comment?: string;
}

/** An open bracket, or the statement itself. */
interface Level {
  /** Of the lines that continue it. */
  readonly indent: number;
  /** Of the line with its opening bracket. */
  readonly outer: number;
  /** Indices and loop bounds are written without spaces, as in `z[2*k-1]`. */
  tight: boolean;
  inLoop?: boolean;
  /** Of a matrix that starts on a new line: its lines, with the positions at which their entries end. */
  readonly rows?: Map<Line, number[]>;
}

const INDENT = 2;

/** The lines of one statement that parses. `nameStarts` tells names from keywords. */
export function layOut(tokens: readonly IToken[], nameStarts: ReadonlySet<number>): Line[] {
  const lines: Line[] = [{ code: '' }];
  const levels: Level[] = [{ indent: 0, outer: 0, tight: false }];
  const isKeyword = (token: IToken) =>
    isName(token) &&
    token.tokenType !== T.Word &&
    token.tokenType !== T.QuotedName &&
    !nameStarts.has(token.startOffset);
  const endsValue = (token?: IToken) =>
    token !== undefined &&
    (isName(token)
      ? !isKeyword(token)
      : bracketStep(token) < 0 || [T.Number, T.String, T.Prime].includes(token.tokenType));
  let previous: IToken | undefined;
  let spaceAfter = false;
  let lineIndent = 0;

  tokens.forEach((token, position) => {
    const { tokenType: type } = token;
    const line = lines.at(-1)!;
    const level = levels.at(-1)!;
    const step = bracketStep(token);
    if (type === T.Newline) {
      if (line.code !== '' || line.comment !== undefined) lines.push({ code: '' });
      return;
    }
    const startsLine = line.code === '';
    if (startsLine) line.code = ' '.repeat((lineIndent = step < 0 ? level.outer : level.indent));
    if (type === T.Comment) {
      line.comment = token.image.trimEnd();
      return;
    }

    const following = tokens.at(position + 1);
    const text = isKeyword(token) ? token.image.toLowerCase() : plainSpelling(token);
    const afterValue = endsValue(previous);
    let [before, after] = [spaceAfter, true];
    if (step < 0 || type === T.Comma || type === T.Semicolon || type === T.Prime) before = false;
    else if (step > 0) [before, after] = [spaceAfter && !afterValue, false];
    else if (type === T.Sign && !afterValue) after = false;
    else if (type === T.Dots) [before, after] = [previous?.tokenType === T.Comma, false];
    else if (type === T.Sign || type === T.Times || type === T.Power) {
      const isFraction =
        text === '/' &&
        previous?.tokenType === T.Number &&
        following?.tokenType === T.Number &&
        tokens[position - 2]?.tokenType !== T.Power;
      before = after = text.startsWith('.') || !(level.tight || text === '^' || isFraction);
      // In a matrix, a sign that starts a line and touches its operand would look like a new entry.
      if (startsLine && type === T.Sign) after = true;
    }
    line.code += before && !startsLine ? ` ${text}` : text;
    [previous, spaceAfter] = [token, after];

    if (isKeyword(token) && type === K.for) level.inLoop = true;
    if (isKeyword(token) && type === K.in && level.inLoop) level.tight = true;
    if (level.rows && step === 0) {
      if (!level.rows.has(line)) level.rows.set(line, []);
      if (type === T.Comma) level.rows.get(line)!.push(line.code.length + 1);
    }
    if (step > 0) {
      const breaks = following?.tokenType === T.Newline || following?.tokenType === T.Comment;
      const isSquare = type === T.OpenSquare;
      levels.push({
        indent: breaks ? lineIndent + INDENT : line.code.length,
        outer: lineIndent,
        tight: level.tight || (isSquare && afterValue),
        rows: isSquare && !afterValue && breaks && levels.length === 1 ? new Map() : undefined,
      });
    }
    if (step < 0) {
      levels.pop();
      if (level.rows && startsLine) alignColumns(level.rows, level.indent);
    }
  });
  return lines;
}

/** Right-aligns the entries of rows that have equally many. */
function alignColumns(rows: ReadonlyMap<Line, readonly number[]>, indent: number): void {
  const table = [...rows].map(([line, ends]) => {
    const cells = [indent, ...ends].map((start, k) => line.code.slice(start, ends[k]).trim());
    return { line, cells: cells.filter((cell) => cell !== '') };
  });
  if (table.some(({ cells }) => cells.length !== table[0].cells.length)) return;
  const width = (cell: string) => cell.replace(/[,;]+$/, '').length;
  const widths = table[0]?.cells.map((_, k) => table.reduce((most, { cells }) => Math.max(most, width(cells[k])), 0));
  if (!widths || widths.length < 2 || widths.some((most) => most > WIDEST_ENTRY)) return;
  for (const { line, cells } of table) {
    line.code = ' '.repeat(indent) + cells.map((cell, k) => ' '.repeat(widths[k] - width(cell)) + cell).join(' ');
  }
}

const WIDEST_ENTRY = 24;
