import type { IToken } from 'chevrotain';
import { bracketStep, isName, K, statementKeyword, T } from './tokens.js';

export interface StatementTokens {
  /** At least one, and no comments or line ends. */
  readonly tokens: IToken[];
  readonly unclosed?: IToken;
}

/** The payload of a token that is the first on its line. */
export const STARTS_LINE = Symbol();

/**
 * A statement ends with its line, unless a bracket is open. Even then it ends where the next line can only be a new
 * statement, so that an unclosed bracket does not swallow the rest of the file.
 */
export function splitStatements(all: readonly IToken[]): StatementTokens[] {
  const statements: StatementTokens[] = [];
  let tokens: IToken[] = [];
  let open: IToken[] = [];
  const finish = () => {
    if (open.length === 0 && tokens.at(-1)?.tokenType === T.Semicolon) tokens.pop();
    if (tokens.length > 0) statements.push({ tokens, unclosed: open.at(-1) });
    [tokens, open] = [[], []];
  };
  all.forEach((token, position) => {
    if (token.tokenType === T.Newline) {
      if (open.length === 0 || startsStatement(all, position + 1)) finish();
    } else if (token.tokenType !== T.Comment) {
      if (position > 0 && all[position - 1].tokenType === T.Newline) token.payload = STARTS_LINE;
      tokens.push(token);
      const step = bracketStep(token);
      if (step > 0) open.push(token);
      if (step < 0) open.pop();
    }
  });
  finish();
  return statements;
}

function startsStatement(all: readonly IToken[], from: number): boolean {
  const second = all.at(from + 1);
  if (isName(second) && second?.tokenType !== K.for && statementKeyword(all[from])) return true;
  for (let at = from, depth = 0; at < all.length && all[at].tokenType !== T.Newline && depth >= 0; at++) {
    const type = all[at].tokenType;
    if (type === T.Arrow || type === T.Equals || type === T.Relation) return true;
    depth += bracketStep(all[at]);
  }
  return false;
}
