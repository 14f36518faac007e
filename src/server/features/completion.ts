import type { IToken } from 'chevrotain';
import { CompletionItemKind as Kind, InsertTextFormat, type CompletionItem } from 'vscode-languageserver';
import snippets from '../../../media/language/snippets.json' with { type: 'json' };
import { describeKind, type Binding } from '../../language/binding.js';
import { CONSTANTS, FUNCTIONS } from '../../language/builtin-names.js';
import { lineAt } from '../../language/edits.js';
import { quoteName } from '../../language/names.js';
import type { Source } from '../../language/read-model.js';
import {
  bracketStep,
  isName,
  K,
  STATEMENT_KEYWORDS,
  statementKeyword,
  T,
  tokenSpan,
} from '../../language/syntax/tokens.js';
import type { Revision } from '../revision.js';
import { tokensAround } from './lookup.js';
import { pathCompletions } from './path-completion.js';
import { KEYWORDS, TYPES } from './vocabulary.js';

interface CompletionOptions {
  readonly snippetSupport: boolean;
  /** Whether to offer the snippets of whole statements, which VS Code has from the extension itself. */
  readonly statementSnippets: boolean;
  readonly allowedFolders?: readonly string[];
  /** A typed quote or slash asks for paths, and for nothing else. */
  readonly onlyPaths: boolean;
}

/** The label is what is inserted, unless there is a snippet and the client takes those. */
type Offer = Pick<CompletionItem, 'label' | 'kind' | 'detail' | 'documentation' | 'filterText'> & {
  readonly snippet?: string;
};

export async function completionsAt(
  revision: Revision,
  offset: number,
  options: CompletionOptions,
): Promise<CompletionItem[]> {
  const { source } = revision;
  const typedLine = source.text.slice(lineAt(source.text, offset).start, offset);
  const all = tokensAround(source, offset);
  const last = all.findLast((token) => token.startOffset < offset);
  if (last?.tokenType === T.Comment) return [];
  const typedPath = /\b(load|onnx)\(\s*["']([^"']*)$/.exec(typedLine);
  if (typedPath)
    return pathCompletions(revision, offset, typedPath[2], typedPath[1] === 'onnx', options.allowedFolders);
  const reaches = last !== undefined && tokenSpan(last).end >= offset;
  if (options.onlyPaths || (reaches && last.tokenType === T.Number)) return [];
  const word = reaches && (isName(last) || last.image === '`') ? last : undefined;
  const start = word?.startOffset ?? offset;
  const range = revision.range({ start, end: word?.tokenType === T.QuotedName ? tokenSpan(word).end : offset });
  const tokens = all.filter(({ tokenType }) => tokenType !== T.Newline && tokenType !== T.Comment);
  const before = tokens.filter((token) => token.startOffset < start);
  return offers(source, before, tokens, options).map(({ snippet, ...offer }, position) => {
    const asSnippet = snippet !== undefined && options.snippetSupport;
    return {
      ...offer,
      filterText: word?.image.startsWith('`') ? offer.label : offer.filterText,
      sortText: String(position).padStart(6, '0'),
      textEdit: { range, newText: asSnippet ? snippet : offer.label },
      insertTextFormat: asSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    };
  });
}

/** Text that is being typed seldom parses, so the place is told from the tokens before it. */
function offers(
  source: Source,
  before: readonly IToken[],
  all: readonly IToken[],
  options: CompletionOptions,
): Offer[] {
  const declared = (...kinds: Binding['kind'][]) =>
    source.names.globals.filter(({ kind }) => kinds.includes(kind)).map(nameOffer);
  const previous = before.at(-1);
  if (!previous) {
    const statements =
      options.statementSnippets && options.snippetSupport ? Object.values(snippets).map(snippetOffer) : [];
    return [...keywords(...STATEMENT_KEYWORDS), ...declared('latent', 'action', 'factor'), ...statements];
  }
  const isEdge = all.some(({ tokenType }) => tokenType === T.Arrow);
  const keyword = isEdge ? undefined : statementKeyword(before[0]);
  const has = (type: IToken['tokenType']) => before.some(({ tokenType }) => tokenType === type);
  const inBrackets = before.reduce((depth, token) => depth + bracketStep(token), 0) > 0;
  const values = (): Offer[] => [
    ...localsIn(all),
    ...(keyword === 'latent' ||
    keyword === 'action' ||
    keyword === 'param' ||
    keyword === 'graph' ||
    keyword === 'tolerance' ||
    !keyword ||
    has(K.for)
      ? declared('param', 'let', 'function')
      : declared(
          'latent',
          ...(keyword === 'observe' ? [] : ['action' as const]),
          'param',
          'let',
          'function',
          'factor',
        )),
    ...Object.entries(FUNCTIONS).map(([label, { usage, meaning }]) => ({
      label,
      kind: Kind.Function,
      detail: usage,
      documentation: meaning,
      snippet: label === 'load' || label === 'onnx' ? `${label}("$1"$2)` : `${label}($1)`,
    })),
    ...[...CONSTANTS].map(([label, documentation]) => ({ label, kind: Kind.Constant, documentation })),
  ];

  if (before.length === 1 && keyword === 'graph') return keywords('time', 'action');
  if (before.length === 1 && keyword === 'expect') return keywords('identified', 'independent', 'identifiable');
  if (before.length === 2 && keyword === 'expect') {
    if (previous.tokenType === K.identified) return [...keywords('all'), ...declared('latent', 'factor')];
    const types = Object.entries(TYPES).filter(([type]) => type !== 'O' || previous.tokenType === K.independent);
    return types.map(([label, documentation]) => ({ label, kind: Kind.EnumMember, documentation }));
  }
  const afterValue =
    before.length > (keyword ? 1 : 0) &&
    previous.tokenType !== K.in &&
    previous.tokenType !== K.and &&
    (isName(previous) || previous.tokenType === T.Number || bracketStep(previous) < 0);
  if ((keyword === 'latent' || keyword === 'action') && !inBrackets) {
    if (previous.tokenType === K.onehot) return [{ ...keywords('or')[0], label: 'or none' }];
    if (!afterValue || has(K.in) || has(K.onehot)) return [];
    const interval = { ...keywords('in')[0], label: 'in (-1, 1)', snippet: 'in (${1:-1}, ${2:1})' };
    const regimes = ['onehot or none', 'onehot'].map((label) => ({ ...keywords('onehot')[0], label }));
    return keyword === 'latent'
      ? [interval]
      : [interval, { ...interval, label: 'in {0, 1}', snippet: undefined }, ...regimes];
  }
  if (previous.tokenType === K.for) return [];
  if (afterValue) {
    const mayLoop = has(T.Arrow) || has(T.Equals) || has(T.Relation);
    return mayLoop ? [{ ...keywords('for')[0], snippet: 'for ${1:i} in ${2:1}..${3:3}' }] : [];
  }
  if (
    inBrackets ||
    has(K.for) ||
    keyword === 'where' ||
    keyword === 'tolerance' ||
    (has(T.Equals) && keyword !== 'factor')
  )
    return values();
  if (keyword === 'noise' && before.length === 1) return [...declared('latent', 'factor'), ...keywords('observe')];
  if (keyword === 'factor') return has(T.Equals) ? declared('latent') : [];
  if (keyword === 'next' || keyword === 'noise' || keyword === 'expect' || has(T.Arrow))
    return declared('latent', 'factor');
  return keyword ? [] : declared('latent', 'action', 'factor');
}

/** The loop variables and the function's parameters. */
function localsIn(tokens: readonly IToken[]): Offer[] {
  const equals = tokens.findIndex(({ tokenType }) => tokenType === T.Equals);
  const parameters =
    tokens[0].tokenType === K.let && tokens[2]?.tokenType === T.OpenRound ? tokens.slice(3, equals) : [];
  const loops = tokens.findIndex(({ tokenType }) => tokenType === K.for);
  const variables = loops < 0 ? [] : tokens.slice(loops).filter((_, k) => tokens[loops + k + 1]?.tokenType === K.in);
  return [...new Set([...parameters, ...variables].filter(isName).map(({ image }) => image))].map((label) => ({
    label,
    kind: Kind.Variable,
  }));
}

function nameOffer(binding: Binding): Offer {
  const { kind, name } = binding;
  const icon =
    kind === 'function'
      ? Kind.Function
      : kind === 'param'
        ? Kind.Constant
        : kind === 'action'
          ? Kind.Event
          : kind === 'factor'
            ? Kind.Struct
            : Kind.Variable;
  return { label: quoteName(name.text), filterText: name.text, kind: icon, detail: describeKind(binding) };
}

function keywords(...words: (keyof typeof KEYWORDS)[]): Offer[] {
  return words.map((label) => ({ label, kind: Kind.Keyword, documentation: KEYWORDS[label].meaning }));
}

function snippetOffer({ prefix, description, body }: (typeof snippets)[keyof typeof snippets]): Offer {
  return { label: prefix, kind: Kind.Snippet, detail: description, snippet: body.join('\n') };
}
