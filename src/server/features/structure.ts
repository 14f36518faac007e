// What the text alone gives an editor: its outline, folds, links and the colours of names.
import path from 'node:path';
import {
  FoldingRangeKind,
  SemanticTokensBuilder,
  SymbolKind,
  type DocumentLink,
  type DocumentSymbol,
  type FoldingRange,
} from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Binding } from '../../language/binding.js';
import { ofKind } from '../../language/syntax/tree.js';
import { splitKey } from '../../workspace/open-file.js';
import type { Revision } from '../revision.js';

const LOOKS: Record<Binding['kind'], { symbol: SymbolKind; token: string }> = {
  latent: { symbol: SymbolKind.Variable, token: 'variable' },
  action: { symbol: SymbolKind.Event, token: 'type' },
  param: { symbol: SymbolKind.Constant, token: 'enumMember' },
  let: { symbol: SymbolKind.Field, token: 'property' },
  function: { symbol: SymbolKind.Function, token: 'function' },
  factor: { symbol: SymbolKind.Struct, token: 'struct' },
  observe: { symbol: SymbolKind.Array, token: 'property' },
  local: { symbol: SymbolKind.Variable, token: 'parameter' },
  broken: { symbol: SymbolKind.Variable, token: 'variable' },
};

export const TOKEN_TYPES = [...new Set(Object.values(LOOKS).map(({ token }) => token))];

export function documentSymbols(revision: Revision): DocumentSymbol[] {
  const { names, statements, text } = revision.source;
  const declarations = names.globals.map(({ kind, name, statements: [statement] }) => {
    const whole = 'names' in statement && statement.names.length > 1 ? name : statement;
    return { name: name.text.trim() || '``', detail: kind, kind: LOOKS[kind].symbol, whole, selected: name };
  });
  const claims = ofKind(statements, 'identified', 'independent', 'identifiable').map((claim) => {
    const name = text.slice(claim.start, Math.min(claim.end, claim.start + 80)).replace(/\s+/g, ' ');
    return { name, detail: 'claim', kind: SymbolKind.Boolean, whole: claim, selected: claim };
  });
  return [...declarations, ...claims]
    .sort((a, b) => a.selected.start - b.selected.start)
    .map(({ whole, selected, ...symbol }) => ({
      ...symbol,
      range: revision.range(whole),
      selectionRange: revision.range(selected),
    }));
}

/** Statements of several lines, runs of statements of one kind, and runs of comment lines. */
export function foldingRanges(revision: Revision): FoldingRange[] {
  const ranges = new Map<number, FoldingRange>();
  let run: { kind: string; startLine: number; endLine: number } | undefined;
  const extend = (kind: string, line: number) => {
    run =
      run?.kind === kind && run.endLine === line - 1
        ? { ...run, endLine: line }
        : { kind, startLine: line, endLine: line };
    if (run.endLine === run.startLine) return;
    ranges.set(run.startLine, {
      startLine: run.startLine,
      endLine: line,
      ...(kind === '#' && { kind: FoldingRangeKind.Comment }),
    });
  };
  for (const statement of revision.source.statements) {
    const { start, end } = revision.range(statement);
    if (start.line === end.line) extend(statement.kind, start.line);
    else ranges.set(start.line, { startLine: start.line, endLine: end.line });
  }
  revision.text.split(/\r\n?|\n/).forEach((line, number) => line.trimStart().startsWith('#') && extend('#', number));
  return [...ranges.values()].sort((a, b) => a.startLine - b.startLine);
}

export function documentLinks(revision: Revision): DocumentLink[] {
  if (revision.path === undefined) return [];
  const folder = path.dirname(revision.path);
  return revision.source.names.paths.map(({ text, start, end }) => ({
    range: revision.range({ start: start + 1, end: end - 1 }),
    target: URI.file(path.resolve(folder, splitKey(text).path)).toString(),
  }));
}

/** A grammar cannot tell a latent from an action, nor the latent `noise` from the keyword. */
export function semanticTokens(revision: Revision) {
  const builder = new SemanticTokensBuilder();
  for (const name of revision.source.names.occurrences.toSorted((a, b) => a.start - b.start)) {
    const { start, end } = revision.range(name);
    if (!name.binding || start.line !== end.line) continue;
    builder.push(
      start.line,
      start.character,
      name.end - name.start,
      TOKEN_TYPES.indexOf(LOOKS[name.binding.kind].token),
      0,
    );
  }
  return { data: builder.build().data };
}
