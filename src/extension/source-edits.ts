import { Range, TextEditorRevealType, Uri, ViewColumn, window, workspace, WorkspaceEdit } from 'vscode';
import type { TextDocument, TextEditor } from 'vscode';
import type { Span } from '../model/model.js';
import type { EditProposal } from '../server/protocol.js';
import { tell } from './prompts.js';

/** Shows a model in the editor that already has it, so that it never covers the panel beside it. */
export function showModel(uri: Uri, preserveFocus = false): Thenable<TextEditor> {
  const groups = window.tabGroups.all;
  const holds = (input: unknown) => (input as { uri?: Uri } | undefined)?.uri?.toString() === uri.toString();
  const group =
    groups.find(({ activeTab }) => holds(activeTab?.input)) ??
    groups.find(({ tabs }) => tabs.some(({ input }) => holds(input)));
  return window.showTextDocument(uri, { viewColumn: group?.viewColumn ?? ViewColumn.One, preserveFocus });
}

export async function revealSpan(uri: Uri, span: Span, preserveFocus = false): Promise<void> {
  const { document, viewColumn } = await showModel(uri, true);
  await window.showTextDocument(document, { viewColumn, preserveFocus, selection: rangeOf(document, span) });
}

/** Applies the edits as one step to undo, and says whether the text changed. If it did not, the user is told why. */
export async function applyProposal(document: TextDocument, proposal: EditProposal): Promise<boolean> {
  if (proposal.edits.length === 0) {
    tell(proposal.message);
    return false;
  }
  const editor = await showModel(document.uri, true);
  const edit = new WorkspaceEdit();
  for (const change of proposal.edits) edit.replace(document.uri, rangeOf(document, change), change.text);
  if (document.version !== proposal.version || !(await workspace.applyEdit(edit))) {
    void window.showWarningMessage('The model changed meanwhile, so it was not edited. Please try again.');
    return false;
  }
  const first = document.positionAt(Math.min(...proposal.edits.map((change) => change.start)));
  editor.revealRange(new Range(first, first), TextEditorRevealType.InCenterIfOutsideViewport);
  return true;
}

function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return new Range(document.positionAt(start), document.positionAt(end));
}
