import { InputError } from '../../model/input-error.js';
import { quoteCell } from '../tables/cells.js';

export type Dialect = 'dot' | 'dagitty';

export interface Token {
  /** A `word` may be a keyword; a `string` was quoted. */
  readonly kind: 'word' | 'string' | 'edge' | 'sign' | 'end';
  readonly text: string;
  readonly line: number;
}

const SKIPPED = /\s+|\/\/.*|#.*|\/\*[^]*?\*\//y;
const EDGE = { dot: /<->|<-|->|--/y, dagitty: /[<@]--?[>@]?|--?[>@]|--/y };
const WORD = /-?[\d.]+[eE][+-]\d+|(?:-(?=[\d.]))?(?:[\w.]|[^\s\0-\x7f])+/y;
const SIGN = /[{}[\];,=:+()]/y;

/** Gives the next token on each call, so that a large file is never held as a list of them. */
export function tokenReader(text: string, file: string, dialect: Dialect): () => Token {
  let at = 0;
  let line = 1;
  const advance = (end: number) => {
    const taken = text.slice(at, end);
    for (; at < end; at++) if (text[at] === '\n') line++;
    return taken;
  };
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    return pattern.test(text) ? advance(pattern.lastIndex) : undefined;
  };
  const fail = (problem: string): never => {
    throw new InputError(`${file}, line ${line}: ${problem}`);
  };
  const endOfString = () => {
    for (let i = at + 1; i < text.length; i += text[i] === '\\' ? 2 : 1) if (text[i] === '"') return i + 1;
    return fail('this quotation mark is never closed.');
  };
  const endOfHtml = () => {
    for (let i = at, depth = 0; i < text.length; i++) {
      if (text[i] === '<') depth++;
      else if (text[i] === '>' && --depth === 0) return i + 1;
    }
    return fail("this '<' is never closed.");
  };

  return () => {
    while (take(SKIPPED) !== undefined);
    const start = line;
    const token = (kind: Token['kind'], content: string | undefined) =>
      content === undefined ? undefined : { kind, text: content, line: start };
    if (at === text.length) return token('end', '')!;
    if (text[at] === '"')
      return token(
        'string',
        advance(endOfString())
          .slice(1, -1)
          .replace(/\\\n|\\(")/g, '$1'),
      )!;
    return (
      token('edge', take(EDGE[dialect])) ??
      token('word', take(WORD)) ??
      token('sign', take(SIGN)) ??
      token('string', text[at] === '<' ? advance(endOfHtml()).slice(1, -1) : undefined) ??
      fail(`${quoteCell(text[at])} cannot stand here. Put a name that contains it in double quotes.`)
    );
  };
}
