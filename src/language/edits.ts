// Changes to source text, which keep its comments and its kind of line end.
import type { Span } from '../model/model.js';
import { T, tokenize } from './syntax/tokens.js';

export interface Edit extends Span {
  readonly text: string;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let [result, done] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** The line around an offset, without its line end. */
export function lineAt(text: string, offset: number): Span {
  let [start, end] = [offset, offset];
  while (start > 0 && !'\r\n\ufeff'.includes(text[start - 1])) start--;
  while (end < text.length && !'\r\n'.includes(text[end])) end++;
  return { start, end };
}

export function insertAfter(text: string, statement: Span, lines: readonly string[]): Edit {
  const { end } = lineAt(text, statement.end);
  return { start: end, end, text: lines.map((line) => lineEndOf(text) + line).join('') };
}

export function insertBefore(text: string, statement: Span, lines: readonly string[]): Edit {
  const { start } = lineAt(text, statement.start);
  return { start, end: start, text: lines.map((line) => line + lineEndOf(text)).join('') };
}

/** Comments inside the statement move above it. With no lines, its own line goes too, unless that has a comment. */
export function replaceStatement(text: string, statement: Span, replacement: readonly string[]): Edit {
  const { start, end } = statement;
  const kept = new Set(replacement.flatMap(commentsIn));
  const lines = [...commentsIn(text.slice(start, end)).filter((comment) => !kept.has(comment)), ...replacement];
  if (lines.length > 0) return { start, end, text: lines.join(lineEndOf(text)) };
  const lineEnd = lineAt(text, end).end;
  const comment = text.slice(end, lineEnd).indexOf('#');
  if (comment >= 0) return { start, end: end + comment, text: '' };
  const lineBreak = /^(\r\n?|\n)?/.exec(text.slice(lineEnd, lineEnd + 2))![0];
  return { start: lineAt(text, start).start, end: lineEnd + lineBreak.length, text: '' };
}

function commentsIn(text: string): string[] {
  return tokenize(text).flatMap(({ tokenType, image }) => (tokenType === T.Comment ? image : []));
}
