import path from 'node:path';
import { commands, Uri, ViewColumn, window, type Disposable, type WebviewPanel } from 'vscode';
import { slotsOf } from '../../learning/methods.js';
import { readCurves, readViews } from '../../learning/runs/read-run.js';
import { RUN_FILES } from '../../learning/runs/run-files.js';
import type { ShownRun } from '../../pictures/training/shown-run.js';
import { saveFigure } from '../export/save-figure.js';
import { showFailure } from '../prompts.js';
import { loadWebview } from '../webview-shell.js';
import { DecoderProcess } from './decoder-process.js';
import { RUN_COMMANDS, type HostMessage, type PanelMessage } from './panel-messages.js';
import type { Runs } from './runs.js';

const VIEW_TYPE = 'untangle.run';

/** A panel for each run that is open, and for each comparison. */
export class RunPanels implements Disposable {
  /** With the folders that each shows. */
  private readonly panels = new Map<WebviewPanel, readonly string[]>();
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly extensionUri: Uri,
    private readonly runs: Runs,
  ) {
    this.subscriptions = [
      runs.onChange((folder) =>
        this.panels.forEach((folders, panel) => folders.includes(folder) && this.update(panel)),
      ),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, folders: string[] | undefined) =>
          Promise.resolve(folders ? this.adopt(panel, folders) : void panel.dispose()),
      }),
    ];
  }

  show(folders: readonly string[]): void {
    const open = [...this.panels];
    const same = open.find(([, shown]) => shown.join('\n') === folders.join('\n'));
    if (same) return same[0].reveal();
    const title = folders.length > 1 ? `Comparison of ${folders.length} runs` : path.basename(folders[0]);
    const column = open[0]?.[0].viewColumn ?? (window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active);
    this.adopt(window.createWebviewPanel(VIEW_TYPE, title, column), folders);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private adopt(panel: WebviewPanel, folders: readonly string[]): void {
    this.panels.set(panel, folders);
    panel.iconPath = Uri.joinPath(this.extensionUri, 'media', 'model-file.svg');
    const answer = (message: HostMessage) => void panel.webview.postMessage(message);
    const decoder = new DecoderProcess(this.extensionUri, folders[0], answer);
    panel.onDidChangeViewState(() => panel.visible || decoder.stop());
    panel.onDidDispose(() => {
      this.panels.delete(panel);
      decoder.stop();
    });
    panel.webview.onDidReceiveMessage((message: PanelMessage) =>
      message.type === 'decode' ? decoder.decode(message.latents) : this.receive(panel, message).catch(showFailure),
    );
    loadWebview(panel.webview, this.extensionUri, 'training');
  }

  /** A hidden panel has no page. It asks again with `ready` when it is next shown. */
  private update(panel: WebviewPanel): void {
    if (!panel.visible) return;
    const folders = this.panels.get(panel)!;
    const message: HostMessage = { runs: folders.map((folder) => this.shown(folder, folders.length === 1)) };
    void panel.webview.postMessage(message);
  }

  private shown(folder: string, isAlone: boolean): ShownRun {
    const run = this.runs.get(folder);
    const hasViews = isAlone && run.state?.status === 'finished' && slotsOf(run.state.record.settings);
    try {
      return { ...run, curves: run.state ? readCurves(folder) : [], views: hasViews ? readViews(folder) : undefined };
    } catch (error) {
      return { ...run, curves: [], error: (error as Error).message };
    }
  }

  private async receive(panel: WebviewPanel, message: Exclude<PanelMessage, { type: 'decode' }>): Promise<unknown> {
    const folders = this.panels.get(panel)!;
    if (message.type === 'ready') return this.update(panel);
    if (message.type === 'export') return saveFigure(message, Uri.file(folders[0]));
    if (!RUN_COMMANDS.includes(message.type)) return;
    const folder = Uri.file(folders[message.run]);
    if (message.type !== 'openLearnedModel') return commands.executeCommand(`untangle.${message.type}`, folder);
    return commands.executeCommand('untangle.showAnalysis', Uri.joinPath(folder, RUN_FILES.learnedModel));
  }
}
