// The standard requests of LSP, each routed to its feature.
import {
  CodeActionKind,
  DocumentHighlightKind,
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type Range,
  type ServerCapabilities,
  type TextDocumentPositionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Edit } from '../language/edits.js';
import { formatModel } from '../language/format/format-model.js';
import { quickFixes } from './features/quick-fixes.js';
import { completionsAt } from './features/completion.js';
import { codeLenses, inlayHints } from './features/hints.js';
import { hoverAt } from './features/hover.js';
import { nameAt } from './features/lookup.js';
import { markup } from './features/markdown.js';
import { rename } from './features/rename.js';
import { signatureAt } from './features/signature-help.js';
import { documentLinks, documentSymbols, foldingRanges, semanticTokens, TOKEN_TYPES } from './features/structure.js';
import type { Models } from './models.js';
import type { InitializationOptions } from './protocol.js';
import { diagnosticOf } from './publisher.js';
import { Patience, type Revision } from './revision.js';

export const CAPABILITIES: ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: ['"', '/'] },
  signatureHelpProvider: { triggerCharacters: ['(', ','] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  foldingRangeProvider: true,
  documentLinkProvider: {},
  documentFormattingProvider: true,
  semanticTokensProvider: { legend: { tokenTypes: TOKEN_TYPES, tokenModifiers: [] }, full: true },
  inlayHintProvider: true,
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
};

export function answerRequests(
  connection: Connection,
  models: Models,
  client: ClientCapabilities,
  { commands = false }: InitializationOptions,
): void {
  type Params = { textDocument: { uri: string } };
  /** Gives the handler the document's latest revision, and answers null where there is none. */
  const on =
    <P extends Params, Result>(
      handle: (
        revision: Revision,
        params: P,
        token: CancellationToken,
      ) => Result | undefined | Promise<Result | undefined>,
    ) =>
    async (params: P, token: CancellationToken) => {
      const revision = models.get(params.textDocument.uri);
      const result = revision && (await handle(revision, params, token));
      if (revision && models.get(revision.uri)?.text !== revision.text) throw changedMeanwhile();
      return result ?? null;
    };
  const offsetOf = ({ document }: Revision, { position }: TextDocumentPositionParams) => document.offsetAt(position);
  const spanOf = ({ document }: Revision, { start, end }: Range) => ({
    start: document.offsetAt(start),
    end: document.offsetAt(end),
  });
  const nameUnder = (revision: Revision, params: TextDocumentPositionParams) =>
    nameAt(revision.source, offsetOf(revision, params));
  const textEdits = (revision: Revision, edits: readonly Edit[]) =>
    edits.map((edit) => ({ range: revision.range(edit), newText: edit.text }));
  const workspaceEdit = (revision: Revision, edits: readonly Edit[]): WorkspaceEdit =>
    client.workspace?.workspaceEdit?.documentChanges
      ? {
          documentChanges: [
            {
              textDocument: { uri: revision.uri, version: revision.version ?? null },
              edits: textEdits(revision, edits),
            },
          ],
        }
      : { changes: { [revision.uri]: textEdits(revision, edits) } };

  connection.onHover(
    on(async (revision, params) => {
      const found = hoverAt(revision.source, offsetOf(revision, params), await revision.whenChecked(Patience.hover));
      const asMarkdown = client.textDocument?.hover?.contentFormat?.includes('markdown') ?? false;
      return found && { contents: markup(found.paragraphs, asMarkdown), range: revision.range(found.span) };
    }),
  );
  connection.onCompletion(
    on((revision, params) => {
      const snippetSupport = client.textDocument?.completion?.completionItem?.snippetSupport ?? false;
      const options = {
        snippetSupport,
        statementSnippets: !commands,
        allowedFolders: models.allowedFolders,
        onlyPaths: params.context?.triggerCharacter !== undefined,
      };
      return completionsAt(revision, offsetOf(revision, params), options);
    }),
  );
  connection.onSignatureHelp(on((revision, params) => signatureAt(revision.source, offsetOf(revision, params))));

  connection.onDefinition(
    on((revision, params) => {
      const binding = nameUnder(revision, params)?.binding;
      return binding && { uri: revision.uri, range: revision.range(binding.name) };
    }),
  );
  connection.onReferences(
    on((revision, params) =>
      nameUnder(revision, params)
        ?.binding?.uses.filter((use) => params.context.includeDeclaration || use !== use.binding!.name)
        .sort((a, b) => a.start - b.start)
        .map((use) => ({ uri: revision.uri, range: revision.range(use) })),
    ),
  );
  connection.onDocumentHighlight(
    on((revision, params) =>
      nameUnder(revision, params)?.binding?.uses.map((use) => ({
        range: revision.range(use),
        kind: use === use.binding!.name ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
      })),
    ),
  );
  connection.onPrepareRename(
    on((revision, params) => {
      const name = nameUnder(revision, params);
      return name?.binding && { range: revision.range(name), placeholder: name.binding.name.text };
    }),
  );
  connection.onRenameRequest(
    on(async (revision, params) => {
      const binding = nameUnder(revision, params)?.binding;
      const checked = revision.source.names.paths.length > 0 ? await revision.whenChecked(Patience.rename) : undefined;
      const edits = binding
        ? rename(revision.source, binding, params.newName, checked?.facts.get(binding.name.start))
        : 'Only a name that the model declares can be renamed.';
      if (typeof edits === 'string') throw new ResponseError(LSPErrorCodes.RequestFailed, edits);
      return workspaceEdit(revision, edits);
    }),
  );

  connection.onDocumentSymbol(on(documentSymbols));
  connection.onFoldingRanges(on(foldingRanges));
  connection.onDocumentLinks(on(documentLinks));
  connection.languages.semanticTokens.on(on(semanticTokens));
  connection.onDocumentFormatting(
    on((revision) => {
      const text = formatModel(revision.source);
      return textEdits(revision, text === revision.text ? [] : [{ start: 0, end: revision.text.length, text }]);
    }),
  );

  connection.languages.inlayHint.on(
    on(async (revision, { range }) => {
      const checked = await revision.whenChecked(Patience.background);
      return checked && inlayHints(revision, checked, spanOf(revision, range));
    }),
  );
  connection.onCodeLens(
    on(async (revision) => {
      const checked = await revision.whenChecked(Patience.background);
      return checked && codeLenses(revision, checked, commands);
    }),
  );
  connection.onCodeAction(
    on(async (revision, { range, context }, token) => {
      const checked = await revision.whenChecked(Patience.background);
      if (!checked || context.only?.includes(CodeActionKind.QuickFix) === false) return [];
      const fixes = await quickFixes(
        models.checker,
        revision,
        checked,
        spanOf(revision, range),
        revision.signalWith(token),
      );
      return fixes.map(({ title, edits, answers }, position) => ({
        title,
        kind: CodeActionKind.QuickFix,
        edit: workspaceEdit(revision, edits),
        diagnostics: answers && [diagnosticOf(revision, answers)],
        isPreferred: position === 0,
      }));
    }),
  );
}

function changedMeanwhile(): ResponseError {
  return new ResponseError(LSPErrorCodes.ContentModified, 'The model changed meanwhile.');
}
