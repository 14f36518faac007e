// A sweep's results as plain data: what `untangle summary --json` prints, and what tables and figures are made from.
import type { Failure, MemberStatus } from './sweep-files.js';

/** In the order of a table's columns. */
export const MEASURES = ['edges', 'shd', 'mcc', 'rCon', 'r', 'sis', 'sisStar', 'rmse', 'contrast'] as const;
export type Measure = (typeof MEASURES)[number];

export interface SweepSummary {
  /** The sweep file's name. */
  readonly name: string;
  /** Whether any process is at work on it. */
  readonly running: boolean;
  readonly counts: Counts;
  /** The settings that differ between rows. */
  readonly columns: readonly string[];
  readonly rows: readonly RowSummary[];
  readonly budgets: readonly BudgetChoice[];
  readonly notes: readonly string[];
}

/** `poor` counts those of the finished runs that judged their own fit poor. */
export type Counts = Readonly<Record<MemberStatus | 'planned' | 'poor', number>>;

export interface RowSummary {
  /** One for each column. */
  readonly labels: readonly string[];
  readonly counts: Counts;
  /** Over the finished runs, poor fits included. */
  readonly scores: Partial<Record<Measure, Spread>>;
  /** The median MCC over all pairs of finished runs that learned a graph's latents from the same data. */
  readonly udr: number | null;
  readonly runs: readonly RunSummary[];
}

export interface Spread {
  readonly mean: number;
  /** The sample standard deviation, which one run does not have. */
  readonly deviation: number | null;
  readonly count: number;
}

export interface RunSummary {
  readonly name: string;
  readonly seed: number;
  readonly status: MemberStatus;
  /** How far it has come, from 0 to 1. */
  readonly fraction: number;
  readonly poor: boolean;
  readonly latents: number | null;
  readonly scores: Partial<Record<Measure, number>>;
  readonly failure?: Failure;
}

/** Rows that differ only in how sparse a graph they ask for, and the one to take without the truth. */
export interface BudgetChoice {
  /** The column, such as `edges`. */
  readonly setting: string;
  /** The other settings, in words. */
  readonly among: string;
  /** By rising value. `row` counts from 0. */
  readonly points: readonly { readonly value: number; readonly row: number; readonly eligible: boolean }[];
  readonly chosen: number | null;
  readonly reason: string;
}
