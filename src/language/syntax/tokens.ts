import { createToken, Lexer, tokenMatcher, type IToken, type TokenType } from 'chevrotain';
import type { Span } from '../../model/model.js';
import { LIMITS } from '../limits.js';
import { PLAIN_NAME, readName } from '../names.js';
import type { Name } from './tree.js';

export const STATEMENT_KEYWORDS = [
  'latent',
  'action',
  'param',
  'let',
  'factor',
  'graph',
  'next',
  'noise',
  'observe',
  'where',
  'tolerance',
  'expect',
] as const;
const INNER_KEYWORDS = [
  'for',
  'in',
  'onehot',
  'or',
  'none',
  'and',
  'time',
  'identified',
  'independent',
  'identifiable',
] as const;
export type Keyword = (typeof STATEMENT_KEYWORDS)[number] | (typeof INNER_KEYWORDS)[number];

/** The label is what messages call the token. */
function token(name: string, label: string, pattern: RegExp = Lexer.NA, category?: TokenType): TokenType {
  return createToken({ name, label, pattern, line_breaks: false, categories: category ? [category] : [] });
}

/** chevrotain drops a pattern's `u` flag and cannot analyse a lookbehind, so these patterns are run here. */
function custom(name: string, label: string, source: string, category?: TokenType): TokenType {
  const sticky = new RegExp(source, 'uy');
  const pattern = (text: string, offset: number) => {
    sticky.lastIndex = offset;
    return sticky.exec(text);
  };
  return createToken({ name, label, pattern, line_breaks: false, categories: category ? [category] : [] });
}

const AnyName = token('AnyName', 'a name');

/** In the order in which they are tried. Look-alikes that come from papers and word processors read as the real thing. */
export const T = {
  Space: createToken({ name: 'Space', pattern: /[^\S\r\n]+|[\u200b\u200e\u200f\u2060]/, group: Lexer.SKIPPED }),
  Comma: token('Comma', "','", /[,，]/),
  // The dot in `1..5` and in `2.*x` is not the number's.
  Number: token('Number', 'a number', /(?:\d+(?:\.(?![.*/^])\d*)?|\.\d+)(?:[eE][-+−]?\d+)?/),
  Word: custom('Word', 'a name', PLAIN_NAME, AnyName),
  OpenSquare: token('OpenSquare', "'['", /\[/),
  CloseSquare: token('CloseSquare', "']'", /]/),
  OpenRound: token('OpenRound', "'('", /[(（]/),
  CloseRound: token('CloseRound', "')'", /[)）]/),
  Newline: token('Newline', 'the end of the line', /\r\n?|\n/),
  Arrow: token('Arrow', "'->'", /[-−–—]{1,2}>|[→⟶]/),
  Sign: token('Sign', "'+' or '-'", /[-+−–]/),
  Times: token('Times', "'*'", /\.?[*/]|[×·⋅÷]/),
  Power: token('Power', "'^'", /\.?\^/),
  Semicolon: token('Semicolon', "';'", /;/),
  Dots: token('Dots', "'..'", /\.\.|[:…]/),
  Relation: token('Relation', 'a comparison such as > or <', /[<>]=?|[=!]=|[≤≥≠]/),
  Equals: token('Equals', "'='", /=/),
  OpenCurly: token('OpenCurly', "'{'", /{/),
  CloseCurly: token('CloseCurly', "'}'", /}/),
  Comment: token('Comment', 'a comment', /#[^\r\n]*/),
  QuotedName: custom('QuotedName', 'a name', `\`(?:[^\`\\r\\n]|\`\`){0,${LIMITS.name}}\``, AnyName),
  // Anywhere but at the start of a call, a single quote is a transpose.
  String: custom(
    'String',
    'a path',
    String.raw`["“”„][^"“”„\r\n]{0,4096}["“”]|(?=['‘])(?<=\( *)['‘][^'’\r\n]{0,4096}['’]`,
  ),
  Prime: token('Prime', 'a transpose', /['’]/),
  Stray: custom('Stray', 'a character', '[^]'),
  AnyName,
};

/** Keywords are names too, so none is reserved. */
export const K = Object.fromEntries(
  [...STATEMENT_KEYWORDS, ...INNER_KEYWORDS].map((word) => [
    word,
    token(word.toUpperCase(), `'${word}'`, Lexer.NA, AnyName),
  ]),
) as Record<Keyword, TokenType>;
const KEYWORD_TYPES = new Map(Object.entries(K));

// Safe mode skips an analysis of the patterns that takes longer than reading a small model.
const lexer = new Lexer(Object.values(T), { positionTracking: 'onlyOffset', safeMode: true, skipValidations: true });

/** Every character but white space ends up in a token, so this cannot fail. */
export function tokenize(text: string): IToken[] {
  const { tokens } = lexer.tokenize(text);
  for (const word of tokens) {
    const keyword = word.tokenType === T.Word && KEYWORD_TYPES.get(word.image.toLowerCase());
    if (keyword) [word.tokenType, word.tokenTypeIdx] = [keyword, keyword.tokenTypeIdx!];
  }
  return tokens;
}

const LOOK_ALIKES: Readonly<Record<string, string>> = {
  '，': ',',
  '（': '(',
  '）': ')',
  '−': '-',
  '–': '-',
  '×': '*',
  '·': '*',
  '⋅': '*',
  '÷': '/',
  '…': '..',
  '≤': '<=',
  '≥': '>=',
  '≠': '!=',
  '’': "'",
};

/** The token with its look-alike characters in ASCII. */
export function plainSpelling({ tokenType, image }: IToken): string {
  if (tokenType === T.Arrow) return '->';
  if (tokenType === T.String && !/["“”]/.test(image.slice(1, -1))) return `"${image.slice(1, -1)}"`;
  if (tokenType === T.Number) return image.replace('−', '-');
  return Object.hasOwn(LOOK_ALIKES, image) ? LOOK_ALIKES[image] : image;
}

export function isName(candidate: IToken | undefined): boolean {
  return candidate !== undefined && tokenMatcher(candidate, AnyName);
}

export function statementKeyword(candidate: IToken): Keyword | undefined {
  return STATEMENT_KEYWORDS.find((word) => K[word] === candidate.tokenType);
}

/** 1 for an opening bracket, -1 for a closing one, else 0. */
export function bracketStep({ tokenType: type }: IToken): number {
  if (type === T.OpenRound || type === T.OpenSquare || type === T.OpenCurly) return 1;
  return type === T.CloseRound || type === T.CloseSquare || type === T.CloseCurly ? -1 : 0;
}

export function tokenSpan(first: IToken, last = first): Span {
  return { start: first.startOffset, end: last.startOffset + last.image.length };
}

export function nameOf(word: IToken): Name {
  const { image, startOffset: start } = word;
  return { kind: 'name', text: readName(image), quoted: image[0] === '`', start, end: start + image.length };
}
