// What a sweep's folder holds. Plain data without I/O, so that panels can share it.

export const SWEEP_FORMAT = 'untangle-sweep';
export const SWEEP_VERSION = 1;

export const SWEEP_FILES = {
  plan: 'sweep.json',
  runs: 'runs',
  /** Beside the runs rather than in them, since a run can fail before it has a folder. */
  logs: 'logs',
  data: 'data',
  slurm: 'slurm',
  agreements: 'udr.json',
  stop: 'stop',
} as const;

/** sweep.json: the grid as it was at the latest start. */
export interface SweepPlan {
  readonly format: typeof SWEEP_FORMAT;
  readonly version: number;
  /** The sweep file, relative to the folder. */
  readonly file: string;
  /** The settings that differ between rows. */
  readonly columns: readonly string[];
  readonly rows: readonly PlannedRow[];
}

/** Runs that differ only in their seeds. */
export interface PlannedRow {
  /** One for each column. */
  readonly labels: readonly string[];
  readonly runs: readonly PlannedRun[];
}

export interface PlannedRun {
  /** Of its folder. It ends in a hash of all that decides the result, so equal names mean equal runs. */
  readonly name: string;
  readonly seed: number;
  readonly threads: number;
  /** Of `untangle train`, without --out. */
  readonly args: readonly string[];
  readonly inputs: Inputs;
}

/** What a run reads, as it was when the sweep started. Paths are absolute. */
export interface Inputs {
  readonly model?: { readonly path: string; readonly hash: string };
  /** The hash of each file that the model loads. */
  readonly loaded: Readonly<Record<string, string>>;
  readonly data?: { readonly path: string; readonly fingerprints: Readonly<Record<string, string>> };
}

/** Why a run has no scores. */
export interface Failure {
  readonly kind: 'diverged' | 'killed' | 'disk full' | 'input changed' | 'error';
  readonly cause: string;
}

/** The label of a setting that is left to `train`. */
export const DEFAULT_VALUE = 'default';

export const MEMBER_STATUSES = ['finished', 'failed', 'running', 'interrupted', 'waiting'] as const;
export type MemberStatus = (typeof MEMBER_STATUSES)[number];
