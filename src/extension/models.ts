import { EventEmitter, window, workspace } from 'vscode';
import type { CancellationToken, Disposable, TextDocument, Uri } from 'vscode';
import { State, type LanguageClient } from 'vscode-languageclient/node';
import type { Report } from '../analysis/report.js';
import {
  REPORT_NOTIFICATION,
  REPORT_REQUEST,
  SUMMARY_NOTIFICATION,
  type ModelSummary,
  type ReportParams,
  type SummaryParams,
} from '../server/protocol.js';
import { isModel } from './language-client.js';

export interface ModelReports extends ReportParams {
  /** The latest report on a text without errors. */
  readonly lastGood?: Report;
}

/** What the server has said about each model, and which model the user is working on. Keys are URIs as text. */
export class Models implements Disposable {
  readonly summaries = new Map<string, ModelSummary>();
  private readonly reports = new Map<string, ModelReports>();
  private readonly reportChanged = new EventEmitter<string>();
  private readonly summariesChanged = new EventEmitter<void>();
  readonly onReport = this.reportChanged.event;
  readonly onSummaries = this.summariesChanged.event;
  private readonly subscriptions: Disposable[];
  /** The model that was last in the active editor. It stays while the focus is in a panel or another kind of file. */
  current: Uri | undefined;

  constructor(readonly client: LanguageClient) {
    const follow = () => {
      const editors = [window.activeTextEditor, ...(this.current ? [] : window.visibleTextEditors)];
      const editor = editors.find((editor) => editor && !editor.document.isClosed && isModel(editor.document));
      if (editor) this.follow(editor.document.uri);
    };
    this.subscriptions = [
      this.reportChanged,
      this.summariesChanged,
      window.onDidChangeActiveTextEditor(follow),
      // Also fires when a document's language is changed.
      workspace.onDidOpenTextDocument(follow),
      workspace.onDidCloseTextDocument((document) => {
        this.forget(document);
        follow();
      }),
      client.onNotification(REPORT_NOTIFICATION, (params: ReportParams) => this.keep(params)),
      client.onNotification(SUMMARY_NOTIFICATION, ({ uri, summary }: SummaryParams) => {
        if (summary) this.summaries.set(uri, summary);
        else this.summaries.delete(uri);
        this.summariesChanged.fire();
      }),
      client.onDidChangeState(({ newState }) => {
        if (newState !== State.Stopped) return;
        this.summaries.clear();
        this.summariesChanged.fire();
      }),
    ];
    follow();
  }

  follow(uri: Uri): void {
    if (this.current?.toString() === uri.toString()) return;
    this.current = uri;
    this.reportChanged.fire(uri.toString());
  }

  reportsOn(uri: Uri): ModelReports | undefined {
    return this.reports.get(uri.toString());
  }

  /** The report on the text as it is now, or undefined if the server has none yet. */
  async fetchReport(uri: Uri): Promise<ReportParams | undefined> {
    const params = await this.client.sendRequest<ReportParams | null>(REPORT_REQUEST, { uri: uri.toString() });
    return params ?? undefined;
  }

  /** Waits for the slow verdicts on the document as it is now. Undefined if it is closed or the wait is cancelled. */
  finalReport(document: TextDocument, token: CancellationToken): Promise<Report | undefined> {
    const waiting: Disposable[] = [];
    return new Promise<Report | undefined>((resolve) => {
      const look = () => {
        const reports = this.reportsOn(document.uri);
        if (document.isClosed || token.isCancellationRequested) resolve(undefined);
        else if (reports?.version === document.version && !reports.pending) resolve(reports.report);
      };
      waiting.push(this.onReport(look), token.onCancellationRequested(look));
      look();
    }).finally(() => waiting.forEach((subscription) => void subscription.dispose()));
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private keep(params: ReportParams): void {
    const lastGood = params.report.broken ? this.reports.get(params.uri)?.lastGood : params.report;
    this.reports.set(params.uri, { ...params, lastGood });
    this.reportChanged.fire(params.uri);
  }

  /** A closed file is no longer reported on, so a picture of it would silently go out of date. */
  private forget({ uri }: TextDocument): void {
    this.reports.delete(uri.toString());
    if (this.current?.toString() === uri.toString()) this.current = undefined;
    this.reportChanged.fire(uri.toString());
  }
}
