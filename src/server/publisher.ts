import { DiagnosticSeverity, type Connection, type Diagnostic } from 'vscode-languageserver';
import type { Report } from '../analysis/report.js';
import type { Finding } from '../model/model.js';
import {
  REPORT_NOTIFICATION,
  SUMMARY_NOTIFICATION,
  type ModelSummary,
  type ReportParams,
  type Settings,
  type SummaryParams,
} from './protocol.js';
import type { Revision } from './revision.js';
import type { Checked } from './worker/jobs.js';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Tells the client the results of checks. */
export class Publisher {
  private readonly summaries = new Map<string, string>();

  constructor(private readonly connection: Connection) {}

  publish(revision: Revision, checked: Checked, notes: Settings['notes']): void {
    const { uri, version } = revision;
    const isShown = ({ severity, data }: Finding) =>
      severity !== 'info' || notes === 'all' || (notes === 'assumptions' && !data?.latents);
    const diagnostics = checked.findings.filter(isShown).map((finding) => diagnosticOf(revision, finding));
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
    const report = reportParams(revision);
    if (report && revision.isOpen) void this.connection.sendNotification(REPORT_NOTIFICATION, report);
    this.summarise({ uri, summary: summaryOf(checked) });
  }

  withdraw(uri: string): void {
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.summarise({ uri, summary: null });
    this.summaries.delete(uri);
  }

  private summarise(params: SummaryParams): void {
    const text = JSON.stringify(params.summary);
    if (this.summaries.get(params.uri) !== text) void this.connection.sendNotification(SUMMARY_NOTIFICATION, params);
    this.summaries.set(params.uri, text);
  }
}

export function diagnosticOf(revision: Revision, { severity, code, message, span }: Finding): Diagnostic {
  return { range: revision.range(span), severity: SEVERITIES[severity], code, message, source: 'untangle' };
}

export function reportParams({ uri, version = 0, checked }: Revision): ReportParams | null {
  return checked?.report ? { uri, version, report: checked.report, pending: checked.pending } : null;
}

function summaryOf({ report, pending, findings }: Checked): ModelSummary {
  if (!report) {
    const [headline, outcome] = pending ? ['Checking…', 'unknown' as const] : [findings[0].message, 'error' as const];
    return { headline, outcome, pending, latents: 0, identified: 0, blocks: [], factors: [] };
  }
  const { headline, outcome, sparsity, mechanisms } = report;
  return {
    headline,
    outcome,
    pending,
    latents: (sparsity ?? mechanisms)?.latents.length ?? 0,
    identified: sparsity?.guarantee.identified.length ?? 0,
    blocks: blocksOf(report),
    factors: mechanisms?.factors.map(({ name, latents, span }) => ({ name, latents, offset: span.start })) ?? [],
  };
}

function blocksOf({ sparsity }: Report): ModelSummary['blocks'] {
  if (!sparsity) return [];
  const offsets = new Map(sparsity.latents.map((name, latent) => [name, sparsity.spans.latents[latent].start]));
  const identified = new Set(sparsity.guarantee.identified);
  return sparsity.guarantee.blocks.map((latents) => ({
    latents,
    identified: identified.has(latents[0]),
    offset: offsets.get(latents[0])!,
  }));
}
