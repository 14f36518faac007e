import { Disposable, StatusBarAlignment, window } from 'vscode';
import { isModel } from './language-client.js';
import type { Models } from './models.js';
import { OUTCOME_ICONS, verdictLabel } from './verdict-label.js';

/** The verdict on the model in the active editor. A click opens the analysis. */
export function createStatusBarItem(models: Models): Disposable {
  const item = window.createStatusBarItem('untangle.verdict', StatusBarAlignment.Left);
  item.name = 'Untangle Verdict';
  item.command = 'untangle.showAnalysis';

  function update() {
    const document = window.activeTextEditor?.document;
    const summary = document && isModel(document) && models.summaries.get(document.uri.toString());
    if (!summary) return item.hide();
    item.text = `$(${summary.pending ? 'loading~spin' : OUTCOME_ICONS[summary.outcome].icon}) ${verdictLabel(summary)}`;
    item.tooltip = summary.headline;
    item.show();
  }
  return Disposable.from(item, models.onSummaries(update), window.onDidChangeActiveTextEditor(update));
}
