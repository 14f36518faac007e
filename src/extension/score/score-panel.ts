import { Uri, ViewColumn, window, type Disposable, type WebviewPanel } from 'vscode';
import type { ShownScores } from '../../pictures/score-page.js';
import type { ExportMessage } from '../export/export-message.js';
import { saveFigure } from '../export/save-figure.js';
import { folderOf, showFailure } from '../prompts.js';
import { loadWebview } from '../webview-shell.js';

const VIEW_TYPE = 'untangle.scores';

/** Each result has a panel of its own, so that two can lie side by side. */
export function showScores(extensionUri: Uri, shown: ShownScores): void {
  fill(window.createWebviewPanel(VIEW_TYPE, 'Scores', ViewColumn.Active), extensionUri, shown);
}

/** After a reload, a panel draws the result that it kept. */
export function restoreScorePanels(extensionUri: Uri): Disposable {
  return window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, shown: ShownScores) => Promise.resolve(fill(panel, extensionUri, shown)),
  });
}

function fill(panel: WebviewPanel, extensionUri: Uri, shown: ShownScores): void {
  const { webview } = panel;
  panel.iconPath = Uri.joinPath(extensionUri, 'media', 'model-file.svg');
  webview.onDidReceiveMessage((message: ExportMessage | { type: 'ready' }) =>
    message.type === 'export' ? saveFigure(message, folderOf()).catch(showFailure) : webview.postMessage(shown),
  );
  loadWebview(webview, extensionUri, 'score');
}
