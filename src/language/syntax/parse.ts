import type { IToken } from 'chevrotain';
import type { Finding } from '../../model/model.js';
import { LIMITS } from '../limits.js';
import { matchesMoreThan } from '../matches-more-than.js';
import { count, error, Problem } from '../problem.js';
import { splitStatements, type StatementTokens } from './split-statements.js';
import { StatementParser } from './statement-parser.js';
import { explainUnclosed, explainUnknownStatement } from './syntax-errors.js';
import { isName, K, nameOf, statementKeyword, T, tokenize, tokenSpan } from './tokens.js';
import type { Statement } from './tree.js';

export interface Syntax {
  readonly statements: readonly Statement[];
  readonly findings: readonly Finding[];
  /** False where the text is too long or has too many errors to be read to its end. */
  readonly complete: boolean;
}

let parser: StatementParser | undefined;

/** Always gives a tree: a statement that cannot be parsed is in it as `broken`, with one finding. */
export function parse(text: string): Syntax {
  const limit = lengthLimitPassedBy(text);
  if (limit) {
    const message = `A model may have at most ${limit}. Move large matrices to files and read them with load("...").`;
    return { statements: [], findings: [error('too-large', message, { start: 0, end: 1 })], complete: false };
  }
  const statements: Statement[] = [];
  const findings: Finding[] = [];
  for (const piece of splitStatements(tokenize(text))) {
    const { statement, problem } = parseStatement(piece);
    statements.push(statement);
    if (problem && findings.push(problem.finding) > LIMITS.findings) return { statements, findings, complete: false };
  }
  return { statements, findings, complete: true };
}

/** In words, such as `10,000,000 characters`. */
export function lengthLimitPassedBy(text: string): string | undefined {
  if (text.length > LIMITS.characters) return count(LIMITS.characters, 'character');
  const hasTooMany = matchesMoreThan(text, /#.*|\d+\.\d+|\w+|\S|\r\n?|\n/, LIMITS.tokens);
  return hasTooMany ? `${count(LIMITS.tokens, 'word')}, numbers, signs and line ends` : undefined;
}

function parseStatement({ tokens, unclosed }: StatementTokens): { statement: Statement; problem?: Problem } {
  const isEdge = tokens.some((token) => token.tokenType === T.Arrow);
  const keyword = statementKeyword(tokens[0]);
  if (!isEdge && !keyword) {
    const { problem, keyword: meant } = explainUnknownStatement(tokens);
    return { statement: salvage(tokens, meant), problem };
  }
  try {
    if (unclosed) throw explainUnclosed(unclosed);
    return { statement: (parser ??= new StatementParser()).parse(tokens, isEdge) };
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    return { statement: salvage(tokens, isEdge && !isName(tokens.at(1)) ? undefined : keyword), problem };
  }
}

/** Keeps the names that a broken statement was to declare, so that their uses are not errors too. */
function salvage(tokens: readonly IToken[], keyword: string | undefined): Statement {
  const words = (keyword ? tokens.slice(1) : tokens).filter((token) => isName(token) && token.tokenType !== K.in);
  const defines = keyword !== undefined && ['', 'param', 'let', 'factor', 'observe'].includes(keyword);
  const declared = keyword === 'latent' || keyword === 'action' ? words.length : defines ? 1 : 0;
  const names = words.map(nameOf);
  const [declares, mentions] = [names.slice(0, declared), names.slice(declared)];
  return { kind: 'broken', keyword, declares, mentions, loops: [], ...tokenSpan(tokens[0], tokens.at(-1)) };
}
