// Training in the editor. Runs are child processes, and all that is known of them is read from their folders.
import { commands, Uri, window, type ExtensionContext } from 'vscode';
import { uriOf, type Subject } from '../command-subject.js';
import { holdsRun } from '../../learning/runs/read-run.js';
import type { RunStatus } from '../../learning/runs/run-files.js';
import type { Models } from '../models.js';
import { showFailure } from '../prompts.js';
import { askHowToTrain, requireTrust } from './ask-how-to-train.js';
import { RunPanels } from './run-panels.js';
import { createRunsView, runItem } from './runs-view.js';
import { Runs } from './runs.js';

export function registerTraining({ extensionUri, subscriptions }: ExtensionContext, models: Models): void {
  const runs = new Runs(extensionUri);
  const panels = new RunPanels(extensionUri, runs);

  async function choices(status?: RunStatus) {
    const all = await runs.all();
    return all
      .filter(({ state }) => !status || state?.status === status)
      .map((run) => ({ label: run.name, description: runItem(run).description, folder: run.folder }));
  }

  const withRun = (status: RunStatus | undefined, act: (folder: string) => void) => async (subject: Subject) => {
    const given = uriOf(subject)?.fsPath;
    if (given) return act(given);
    const items = await choices(status);
    if (items.length === 0) return void window.showInformationMessage(`No run is ${status ?? 'in this workspace'}.`);
    const chosen = items.length === 1 ? items[0] : await window.showQuickPick(items, { placeHolder: 'Which run?' });
    if (chosen) act(chosen.folder);
  };

  const handlers: Record<string, (subject: Subject, selection?: readonly Subject[]) => Promise<void>> = {
    async train(subject) {
      requireTrust();
      // From the view's title, the argument is whichever run is selected there.
      const model = typeof subject === 'string' || subject instanceof Uri ? uriOf(subject) : undefined;
      const plan = await askHowToTrain(model, {
        extensionUri,
        reportOn: async (uri) => (await models.fetchReport(uri).catch(() => undefined))?.report,
        isTaken: (folder) => runs.isTraining(folder),
      });
      if (!plan) return;
      runs.train(plan.folder, plan.options);
      panels.show([plan.folder]);
    },
    openRun: withRun(undefined, (folder) => panels.show([folder])),
    stopRun: withRun('running', (folder) => runs.stop(folder)),
    resumeRun: withRun('interrupted', (folder) => {
      requireTrust();
      runs.train(folder, ['--resume', folder]);
      panels.show([folder]);
    }),
    async compareRuns(subject, selection = []) {
      const selected = (selection.length > 0 ? selection : [subject])
        .flatMap((item) => uriOf(item)?.fsPath ?? [])
        .filter(holdsRun);
      if (selected.length > 1) return panels.show(selected);
      const all = await choices();
      if (all.length < 2)
        return void window.showInformationMessage('There must be two runs to compare. Train another.');
      const items = all.map((item) => ({ ...item, picked: all.length === 2 || selected.includes(item.folder) }));
      const chosen = await window.showQuickPick(items, { title: 'Compare Runs', canPickMany: true });
      if (chosen?.length) panels.show(chosen.map(({ folder }) => folder));
    },
  };

  subscriptions.push(
    runs,
    panels,
    createRunsView(runs),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`untangle.${name}`, (subject: Subject, selection?: Subject[]) =>
        handler(subject, Array.isArray(selection) ? selection : []).catch(showFailure),
      ),
    ),
  );
}
