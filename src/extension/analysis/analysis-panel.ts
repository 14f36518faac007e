import path from 'node:path';
import { commands, Uri, ViewColumn, window, workspace, type Disposable, type WebviewPanel } from 'vscode';
import type { Report } from '../../analysis/report.js';
import type { Span } from '../../model/model.js';
import type { Shown } from '../../pictures/analysis/view.js';
import { EDGE_SOURCE_REQUEST, TOGGLE_EDGE_REQUEST, type EditProposal } from '../../server/protocol.js';
import { saveFigure } from '../export/save-figure.js';
import type { Models } from '../models.js';
import { folderOf, showFailure } from '../prompts.js';
import { applyProposal, revealSpan } from '../source-edits.js';
import { loadWebview } from '../webview-shell.js';
import type { HostMessage, PanelMessage } from './panel-messages.js';

const VIEW_TYPE = 'untangle.analysis';

/** The one analysis panel of a window, which follows the current model. */
export class AnalysisPanel implements Disposable {
  private panel: WebviewPanel | undefined;
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly extensionUri: Uri,
    private readonly models: Models,
  ) {
    this.subscriptions = [
      models.onReport((uri) => {
        if (!models.current || uri === models.current.toString()) this.update();
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && document.uri.toString() === models.current?.toString())
          this.post({ type: 'edited' });
      }),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: { uri?: string } | undefined) => this.restore(panel, state?.uri),
      }),
    ];
  }

  show(): void {
    const options = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    // In the model's own group the panel would cover the model.
    if (window.activeTextEditor && this.panel?.viewColumn === window.activeTextEditor.viewColumn) this.panel?.dispose();
    if (this.panel) this.panel.reveal(undefined, true);
    else this.adopt(window.createWebviewPanel(VIEW_TYPE, 'Analysis', options, { enableFindWidget: true }));
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async restore(panel: WebviewPanel, uri: string | undefined): Promise<void> {
    // A hidden panel is restored only once it is looked at, and another may have been opened by then.
    this.panel?.dispose();
    this.adopt(panel);
    if (this.models.current || !uri) return;
    // The file may be gone.
    const document = await workspace.openTextDocument(Uri.parse(uri)).then(undefined, () => undefined);
    if (document && !this.models.current) this.models.follow(document.uri);
  }

  private adopt(panel: WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = Uri.joinPath(this.extensionUri, 'media', 'model-file.svg');
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: PanelMessage) => this.receive(message).catch(showFailure));
    loadWebview(panel.webview, this.extensionUri, 'analysis');
    this.update();
  }

  private update(): void {
    if (!this.panel) return;
    const uri = this.models.current;
    this.panel.title = uri ? `Analysis of ${path.basename(uri.fsPath)}` : 'Analysis';
    const document = workspace.textDocuments.find((open) => open.uri.toString() === uri?.toString());
    const isEdited = document !== undefined && document.version !== this.models.reportsOn(document.uri)?.version;
    this.post({ type: 'show', uri: uri?.toString() ?? null, shown: uri ? this.shown(uri) : null, isEdited });
  }

  /** A hidden panel has no page. It asks again with `ready` when it is next shown. */
  private post(message: HostMessage): void {
    if (this.panel?.visible) void this.panel.webview.postMessage(message);
  }

  private shown(uri: Uri): Shown | null {
    const reports = this.models.reportsOn(uri);
    if (!reports) return null;
    const { report, lastGood, pending } = reports;
    if (!report.broken || !lastGood) return { report, pending };
    return { report: lastGood, staleBecause: firstError(report) };
  }

  private async receive(message: PanelMessage): Promise<unknown> {
    if (message.type === 'ready') return this.update();
    if (message.type === 'newModel') return commands.executeCommand('untangle.newModel');
    const { client, current: uri } = this.models;
    const report = uri && this.models.reportsOn(uri)?.report;
    if (!uri || !report) return;
    // The focus stays in the panel, so that a double click or the next key still reaches it.
    const reveal = (span: Span | undefined) => span && revealSpan(uri, span, true);

    switch (message.type) {
      case 'design':
        return commands.executeCommand('untangle.designInterventions', uri);
      case 'exportReport':
        return commands.executeCommand('untangle.exportReport', uri);
      case 'export':
        return saveFigure({ ...message, name: `${path.parse(uri.fsPath).name}-${message.name}` }, folderOf(uri));
      case 'reveal':
        return reveal(declarationOf(report, message.name));
      case 'revealError': {
        const error = firstError(report);
        return error && revealSpan(uri, error.span);
      }
      case 'revealEdge': {
        const params = { uri: uri.toString(), ...message.edge };
        const span = await client.sendRequest<Span | null>(EDGE_SOURCE_REQUEST, params);
        return reveal(span ?? declarationOf(report, message.edge.child));
      }
      case 'toggleEdge': {
        const document = await workspace.openTextDocument(uri);
        const params = { uri: uri.toString(), ...message.edge };
        return applyProposal(document, await client.sendRequest<EditProposal>(TOGGLE_EDGE_REQUEST, params));
      }
    }
  }
}

function firstError(report: Report) {
  return report.diagnostics.find(({ severity }) => severity === 'error');
}

/** Of a latent, an action or a factor. A generator's latents are known only by their factors. */
function declarationOf({ sparsity, mechanisms }: Report, name: string): Span | undefined {
  return (
    sparsity?.spans.latents[sparsity.latents.indexOf(name)] ??
    sparsity?.spans.actions[sparsity.actions.indexOf(name)] ??
    mechanisms?.factors.find((factor) => factor.name === name || factor.latents.includes(name))?.span
  );
}
