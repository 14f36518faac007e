// What the server asks of its workers. Everything that evaluates a model is a job, so the server's own thread only parses.
import type { MechanismsReport, Report } from '../../analysis/report.js';
import type { Finding, Span } from '../../model/model.js';
import type { DesignParams, EditProposal, Settings, ToggleEdgeParams } from '../protocol.js';
import type { Facts } from './facts.js';

export interface ModelInput {
  readonly text: string;
  /** Left out for a document that is not on disk. */
  readonly path?: string;
  /** Given in an untrusted workspace. */
  readonly allowedFolders?: readonly string[];
  readonly settings: Settings;
}

export interface Checked {
  /** Left out where the model was too large to read at once; `findings` are then those of its syntax and names. */
  readonly report?: Report;
  readonly findings: readonly Finding[];
  readonly facts: Facts;
  /** Whether a thorough check could decide more. */
  readonly pending: boolean;
  /** The files that the model loads or would load. */
  readonly reads: readonly string[];
}

export type Proposal = Omit<EditProposal, 'version'>;

export interface ModelFix {
  readonly title: string;
  readonly edits: Proposal['edits'];
  /** The finding that it answers, if any. */
  readonly answers?: Finding;
}

/** For each job, its parameters and its result. */
export interface Jobs {
  quickCheck: [Record<string, never>, Checked];
  /** With `interim`, it sends a quick result first. */
  fullCheck: [{ interim: boolean }, Checked];
  design: [Omit<DesignParams, 'uri'>, Proposal];
  toggleEdge: [Omit<ToggleEdgeParams, 'uri'>, Proposal];
  edgeSource: [Omit<ToggleEdgeParams, 'uri'>, Span | null];
  fixes: [{ at: Span; findings: readonly Finding[]; types?: MechanismsReport['types'] }, ModelFix[]];
}

export type JobName = keyof Jobs;

export interface JobMessage<Name extends JobName = JobName> {
  readonly name: Name;
  readonly input: ModelInput;
  readonly parameters: Jobs[Name][0];
}

export type WorkerMessage = { readonly interim: Checked } | { readonly result: unknown };
