// Sweeps in the editor: the commands, the lens above a sweep file, and a panel for each folder.
import path from 'node:path';
import { CodeLens, commands, languages, Range, ViewColumn, window } from 'vscode';
import type { ExtensionContext, WebviewPanel } from 'vscode';
import { uriOf, type Subject } from '../command-subject.js';
import { showFailure } from '../prompts.js';
import { findSweep, SWEEP_PATTERN, type SweepPlace } from './find-sweep.js';
import { SweepPanel } from './sweep-panel.js';
import { SweepProcesses } from './sweep-processes.js';

const VIEW_TYPE = 'untangle.sweep';
const LENSES = { runSweep: 'Run Sweep', showSweep: 'Show Results' };

export function registerSweeps({ extensionUri, subscriptions }: ExtensionContext): void {
  const processes = new SweepProcesses(extensionUri);
  const panels = new Map<string, WebviewPanel>();

  function adopt(panel: WebviewPanel, { file, folder }: SweepPlace): void {
    panels.set(folder, panel);
    panel.onDidDispose(() => panels.delete(folder));
    new SweepPanel(panel, { file, folder }, extensionUri, processes);
  }

  function show(place: SweepPlace): void {
    if (panels.has(place.folder)) return panels.get(place.folder)!.reveal();
    // Not beside the file, since the table needs the width.
    adopt(window.createWebviewPanel(VIEW_TYPE, `Sweep ${path.basename(place.folder)}`, ViewColumn.Active), place);
  }

  const handlers: Record<string, (place: SweepPlace) => unknown> = {
    showSweep: show,
    runSweep: (place) => processes.start(place).then(() => show(place)),
    stopSweep: ({ folder }) => processes.stop(folder),
  };

  subscriptions.push(
    processes,
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, place: SweepPlace | undefined) =>
        Promise.resolve(place ? adopt(panel, place) : void panel.dispose()),
    }),
    languages.registerCodeLensProvider(
      { scheme: 'file', pattern: SWEEP_PATTERN },
      {
        provideCodeLenses: ({ uri }) =>
          Object.entries(LENSES).map(
            ([name, title]) =>
              new CodeLens(new Range(0, 0, 0, 0), { title, command: `untangle.${name}`, arguments: [uri] }),
          ),
      },
    ),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`untangle.${name}`, (subject: Subject) =>
        findSweep(uriOf(subject))
          .then((place) => place && handler(place))
          .catch(showFailure),
      ),
    ),
  );
}
