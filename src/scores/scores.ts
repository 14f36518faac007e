// The scores as plain data: what `untangle score --json` prints, and what the text and the pictures are made from.
import type { Agreement } from './agreement.js';
import type { GraphErrors } from './graph-distance.js';
import type { Correlation } from './linear-scores.js';
import type { SlotScores } from './slot-scores.js';

/** One representation against the truth. Columns count from 1, and a score that was not asked for is `null`. */
export interface Scores {
  readonly mcc: number;
  readonly r: number;
  readonly rCon: number | null;
  /** Of the variant that `slots` names. */
  readonly sis: number | null;
  readonly shd: number | null;
  /** The learned column matched to each true column; `null` where the learned columns ran out. */
  readonly permutation: readonly (number | null)[];
  /** The verdict in a sentence or two. */
  readonly summary: string;
  readonly outcome: 'good' | 'partial' | 'bad' | 'unknown';
  /** What a reader should know of the data, such as constant and unmatched columns. */
  readonly notes: readonly string[];
  readonly samples: number;
  readonly correlation: Correlation;
  readonly latents: readonly LatentScores[];
  readonly learnedNames: readonly string[];
  /** Row = true column, column = learned column in its own order, like `mixing`. */
  readonly correlations: readonly (readonly number[])[];
  /** Least-squares weights of the standardised learned columns in each standardised true one. */
  readonly mixing: readonly (readonly number[])[];
  /** A one at (i, j): true latent i may depend on the learned column that is matched to true latent j. */
  readonly mask: readonly (readonly number[])[] | null;
  /** The entries of `mixing` that matter and lie outside the mask. */
  readonly violations: readonly { readonly truth: number; readonly learned: number }[];
  readonly graphErrors: GraphErrors | null;
  readonly slots: SlotScores | null;
}

export interface LatentScores {
  readonly name: string;
  /** In absolute value, with its match. */
  readonly correlation: number | null;
  readonly r: number;
  readonly rCon: number | null;
}

/** Several runs against each other, and each against the truth if that is known. */
export interface RunsScores extends Record<'mcc' | 'r' | 'rCon' | 'sis' | 'shd' | 'permutation', null> {
  /** The median of `agreement`. */
  readonly udr: number;
  readonly agreement: Agreement;
  readonly runs: readonly Scores[] | null;
  readonly summary: string;
  readonly outcome: Scores['outcome'];
  readonly notes: readonly string[];
}

/** What scoring files gives: `udr` is a number exactly when there are several runs. */
export type ScoreResult = (Scores & { readonly udr: null }) | RunsScores;
