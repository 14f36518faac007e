import type { IToken } from 'chevrotain';
import { lineEndOf } from '../edits.js';
import type { Source } from '../read-model.js';
import { plainSpelling, T, tokenize } from '../syntax/tokens.js';
import { layOut, type Line } from './lay-out.js';

/**
 * One layout for every model. Comments and line breaks stay where they are, and a statement that cannot be parsed is
 * left as it is. Formatting twice changes nothing more.
 */
export function formatModel({ text, statements, names, complete }: Source): string {
  if (!complete) return text;
  const nameStarts = new Set(names.occurrences.map(({ start }) => start));
  const tokens = tokenize(text);
  const lines: Line[] = [];
  let next = 0;
  let breaks = 0;
  for (let position = 0; position < tokens.length;) {
    const token = tokens[position];
    const statement = statements.at(next);
    const startsStatement = statement?.start === token.startOffset;
    if (!startsStatement && token.tokenType !== T.Comment) {
      if (token.tokenType === T.Newline) breaks++;
      position++;
      continue;
    }
    if (breaks > 1 && lines.length > 0) lines.push({ code: '' });
    if (statement && startsStatement) {
      const from = position;
      while (position < tokens.length && tokens[position].startOffset < statement.end) position++;
      const own = tokens.slice(from, position);
      const laidOut = statement.kind === 'broken' ? undefined : layOut(own, nameStarts);
      // A broken statement keeps its semicolon, since dropping one of several would change it each time.
      const end =
        !laidOut && tokens[position]?.tokenType === T.Semicolon ? tokens[position].startOffset + 1 : statement.end;
      const verbatim = () =>
        text
          .slice(statement.start, end)
          .split(/\r\n?|\n/)
          .map((code) => ({ code }));
      for (const line of laidOut && readsTheSame(own, laidOut) ? laidOut : verbatim()) lines.push(line);
      next++;
    } else {
      if (breaks > 0 || lines.length === 0) lines.push({ code: '' });
      lines.at(-1)!.comment = token.image.trimEnd();
      position++;
    }
    breaks = 0;
  }
  const lineEnd = lineEndOf(text);
  return (
    (text.startsWith('\ufeff') ? '\ufeff' : '') +
    alignComments(lines)
      .map((line) => line + lineEnd)
      .join('')
  );
}

/** Taking out a space can join two tokens into others, as in `1. .. 2`. */
function readsTheSame(tokens: readonly IToken[], lines: readonly Line[]): boolean {
  const spell = (list: readonly IToken[]) =>
    list
      .flatMap((token) =>
        token.tokenType === T.Newline || token.tokenType === T.Comment ? [] : plainSpelling(token).toLowerCase(),
      )
      .join(' ');
  return spell(tokens) === spell(tokenize(lines.map(({ code }) => code).join('\n')));
}

/** The comments that end neighbouring lines start in one column. */
function alignComments(lines: readonly Line[]): string[] {
  const trails = (line?: Line) => line?.comment !== undefined && line.code.trim() !== '';
  let column = 0;
  return lines.map((line, position) => {
    if (!trails(line)) return line.code + (line.comment ?? '');
    if (!trails(lines[position - 1])) {
      column = 0;
      for (let k = position; trails(lines[k]); k++) {
        if (lines[k].code.length <= WIDEST_ALIGNED) column = Math.max(column, lines[k].code.length);
      }
    }
    return `${line.code.padEnd(column)} ${line.comment}`;
  });
}

const WIDEST_ALIGNED = 80;
