// Finds what lies at a place in the text.
import type { IToken } from 'chevrotain';
import { lineAt } from '../../language/edits.js';
import type { Source } from '../../language/read-model.js';
import { tokenize } from '../../language/syntax/tokens.js';
import type { Name, Statement } from '../../language/syntax/tree.js';
import type { Span } from '../../model/model.js';

export const touches = (a: Span, b: Span) => a.start <= b.end && b.start <= a.end;

export function nameAt({ names }: Source, offset: number): Name | undefined {
  return names.occurrences.find(({ start, end }) => start <= offset && offset <= end);
}

export function statementAt({ statements }: Source, offset: number): Statement | undefined {
  return statements.find(({ start, end }) => start <= offset && offset <= end);
}

/** The tokens of the lines that hold the statement at an offset, comments included. */
export function tokensAround(source: Source, offset: number): IToken[] {
  const line = lineAt(source.text, offset);
  const statement = source.statements.find((candidate) => touches(candidate, line)) ?? line;
  const [start, end] = [Math.min(statement.start, line.start), Math.max(statement.end, line.end)];
  const tokens = tokenize(source.text.slice(start, end));
  for (const token of tokens) token.startOffset += start;
  return tokens;
}
