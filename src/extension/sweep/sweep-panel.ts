import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import { commands, Uri, ViewColumn, window, type WebviewPanel } from 'vscode';
import { memberPaths } from '../../learning/sweeps/sweep-folder.js';
import type { ShownSweep } from '../../pictures/sweep/sweep-page.js';
import { TABLE_FORMATS, type TableFormat } from '../../pictures/sweep/table-formats.js';
import { saveFigure } from '../export/save-figure.js';
import { saveAs, showFailure } from '../prompts.js';
import { loadWebview } from '../webview-shell.js';
import type { SweepPlace } from './find-sweep.js';
import type { PanelMessage, WatcherMessage } from './panel-messages.js';
import type { SweepProcesses } from './sweep-processes.js';

/** One sweep's panel. A child process reads the folder for it, and only while it is visible. */
export class SweepPanel {
  private watcher?: ChildProcess;
  private seen?: WatcherMessage;

  constructor(
    private readonly panel: WebviewPanel,
    private readonly place: SweepPlace,
    private readonly extensionUri: Uri,
    private readonly processes: SweepProcesses,
  ) {
    const subscription = processes.onChange((folder) => folder === place.folder && this.update());
    panel.iconPath = Uri.joinPath(extensionUri, 'media', 'model-file.svg');
    panel.onDidChangeViewState(() => panel.visible || this.stopWatching());
    panel.onDidDispose(() => {
      subscription.dispose();
      this.stopWatching();
    });
    panel.webview.onDidReceiveMessage((message: PanelMessage) => this.receive(message).catch(showFailure));
    loadWebview(panel.webview, extensionUri, 'sweep');
  }

  private async receive(message: PanelMessage): Promise<unknown> {
    const { file, folder } = this.place;
    switch (message.type) {
      // A hidden panel has no page. It asks again when it is next shown.
      case 'ready':
        return this.watch();
      case 'run':
      case 'retry':
        return this.processes.start(this.place, message.type === 'retry');
      case 'stop':
        return this.processes.stop(folder);
      case 'openFile':
        return window.showTextDocument(Uri.file(file), { viewColumn: ViewColumn.One });
      case 'openRun':
        return commands.executeCommand('untangle.openRun', Uri.file(memberPaths(folder, message.run!).run));
      case 'openLog':
        return window.showTextDocument(Uri.file(memberPaths(folder, message.run!).log), { viewColumn: ViewColumn.One });
      case 'saveTable':
        return this.saveTable();
      case 'export':
        return saveFigure(message, Uri.file(folder));
    }
  }

  private watch(): void {
    this.update();
    if (this.watcher) return;
    const script = Uri.joinPath(this.extensionUri, 'dist', 'sweep-watcher.js').fsPath;
    this.watcher = fork(script, [this.place.folder], { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
      .on('error', showFailure)
      .on('message', (message: WatcherMessage) => {
        this.seen = message;
        this.update();
      });
  }

  private stopWatching(): void {
    this.watcher?.removeAllListeners('message').kill();
    this.watcher = undefined;
  }

  private update(): void {
    if (!this.seen || !this.panel.visible) return;
    const state = this.processes.stateOf(this.place.folder);
    const shown: ShownSweep = {
      ...{ ...this.place, ...state, name: path.basename(this.place.file) },
      summary: this.seen.summary,
      error: state.error || this.seen.error,
    };
    void this.panel.webview.postMessage(shown);
  }

  private async saveTable(): Promise<void> {
    const formats = Object.entries(TABLE_FORMATS).map(([name, format]) => ({ ...format, name: name as TableFormat }));
    const format = await window.showQuickPick(formats, { title: 'Export as' });
    const summary = this.seen?.summary;
    if (!format || !summary) return;
    const content = async () => (await import('../../pictures/sweep/table-text.js')).tableText(summary, format.name);
    await saveAs(
      `Export ${format.label}`,
      Uri.file(path.join(this.place.folder, `table.${format.extension}`)),
      content,
    );
  }
}
