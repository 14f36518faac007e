import path from 'node:path';
import { ProgressLocation, Uri, window, workspace } from 'vscode';
import type { Models } from '../models.js';
import { folderOf, saveAs } from '../prompts.js';
import { readPageAssets } from './page-assets.js';

/** Saves the analysis of the text as it stands, saved or not, as one HTML page. */
export async function exportReport(extensionUri: Uri, models: Models, uri: Uri): Promise<void> {
  const document = await workspace.openTextDocument(uri);
  const report = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Finishing the check…', cancellable: true },
    (_progress, token) => models.finalReport(document, token),
  );
  if (!report) return;
  if (report.broken) throw new Error('The model has errors. Correct them, then export its report.');
  const { name, base } = path.parse(uri.fsPath);
  await saveAs('Export Report', Uri.joinPath(folderOf(uri), `${name}.html`), async () => {
    const { reportPage } = await import('../../pictures/analysis/report-page.js');
    return reportPage(report, base, await readPageAssets(Uri.joinPath(extensionUri, 'dist').fsPath));
  });
}
