// The extension host only routes: checks run in the language server, and training and scoring in child processes.
import { commands, Uri, window, type ExtensionContext } from 'vscode';
import { uriOf, type Subject } from './command-subject.js';
import type { LanguageClient } from 'vscode-languageclient/node';
import { AnalysisPanel } from './analysis/analysis-panel.js';
import { designInterventions } from './design-interventions.js';
import { exportReport } from './export/export-report.js';
import { importGraph } from './import-graph.js';
import { createLanguageClient } from './language-client.js';
import { createModelsView } from './models-view.js';
import { Models } from './models.js';
import { newModel } from './new-model.js';
import { restoreScorePanels } from './score/score-panel.js';
import { scoreRepresentation } from './score/score-representation.js';
import { showModel } from './source-edits.js';
import { createStatusBarItem } from './status-bar.js';
import { showFailure } from './prompts.js';
import { registerSweeps } from './sweep/register-sweeps.js';
import { registerTraining } from './training/register-training.js';

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  const { extensionUri } = context;
  client = createLanguageClient(context);
  const models = new Models(client);
  const panel = new AnalysisPanel(extensionUri, models);

  const withModel = (run: (uri: Uri) => Promise<void>) => async (uri: Uri | undefined) => {
    const model = uri ?? models.current;
    if (model) await run(model);
    else void window.showInformationMessage('Open a model first, or start one with "Untangle: New Model".');
  };
  const handlers: Record<string, (uri: Uri | undefined) => Promise<void>> = {
    async showAnalysis(uri) {
      if (uri) {
        await showModel(uri);
        models.follow(uri);
      }
      panel.show();
    },
    newModel: () => newModel(extensionUri),
    designInterventions: withModel((uri) => designInterventions(models, uri)),
    exportReport: withModel((uri) => exportReport(extensionUri, models, uri)),
    importGraph: (uri) => importGraph(extensionUri, uri),
    scoreRepresentation: () => scoreRepresentation(extensionUri, models),
  };

  context.subscriptions.push(
    models,
    panel,
    restoreScorePanels(extensionUri),
    createModelsView(models),
    createStatusBarItem(models),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`untangle.${name}`, (subject?: Subject) => handler(uriOf(subject)).catch(showFailure)),
    ),
  );
  registerTraining(context, models);
  registerSweeps(context);
  // The client tells the user itself if the server cannot start.
  client.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
