// What the server and the extension say to each other beyond standard LSP. Types and names only, so that the extension
// can import it without bundling the server.
import type { Report } from '../analysis/report.js';

/** Server to client, after each check of an open document. */
export const REPORT_NOTIFICATION = 'untangle/report';
/** Client to server, with `{ uri }`: the latest `ReportParams` of any model, or null. */
export const REPORT_REQUEST = 'untangle/latestReport';
export interface ReportParams {
  readonly uri: string;
  readonly version: number;
  readonly report: Report;
  /** Slow verdicts are still being worked out; until then they read `unknown`. */
  readonly pending: boolean;
}

/** Server to client, whenever the summary of a model in the workspace changes; `summary` is null once it is gone. */
export const SUMMARY_NOTIFICATION = 'untangle/summary';
export interface SummaryParams {
  readonly uri: string;
  readonly summary: ModelSummary | null;
}
export interface ModelSummary extends Pick<Report, 'headline' | 'outcome'> {
  readonly pending: boolean;
  readonly latents: number;
  readonly identified: number;
  /** The guarantee's blocks and the generator's factors. `offset` is where the first latent or the factor is declared. */
  readonly blocks: readonly {
    readonly latents: readonly string[];
    readonly identified: boolean;
    readonly offset: number;
  }[];
  readonly factors: readonly { readonly name: string; readonly latents: readonly string[]; readonly offset: number }[];
}

/** The answer to a request that changes the text. The client applies `edits`, if any, and shows `message`. */
export interface EditProposal {
  /** The version of the document that the edits were made for. */
  readonly version: number;
  readonly edits: readonly { readonly start: number; readonly end: number; readonly text: string }[];
  readonly message: string;
}

export const TOGGLE_EDGE_REQUEST = 'untangle/toggleEdge';
export interface ToggleEdgeParams {
  readonly uri: string;
  readonly kind: 'time' | 'action';
  readonly child: string;
  readonly parent: string;
}

/** With `ToggleEdgeParams`: the span of the statement that gives the edge, or null. */
export const EDGE_SOURCE_REQUEST = 'untangle/edgeSource';

export const DESIGN_REQUEST = 'untangle/design';
export interface DesignParams {
  readonly uri: string;
  /** All latents if left out. */
  readonly targets?: readonly string[];
  readonly maxTargets?: number;
}

export interface InitializationOptions {
  /** In an untrusted workspace, nothing outside the workspace folders is read. Clients without the notion omit it. */
  readonly trusted?: boolean;
  /** The client has the commands that code lenses name. */
  readonly commands?: boolean;
}

/** The `untangle` section of the client's configuration. */
export interface Settings {
  readonly seed: number;
  /** In seconds. */
  readonly budget: number;
  readonly tolerance: number;
  /** Which calm notes to show: `all`, `assumptions` (failed assumptions, but none on single latents) or `none`. */
  readonly notes: 'all' | 'assumptions' | 'none';
}
