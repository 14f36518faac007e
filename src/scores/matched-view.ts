import { matchedFirst } from './matching.js';
import type { Scores } from './scores.js';

/** The scores' matrices as they are shown: with the learned columns in matched order, so the matches form the diagonal. */
export interface MatchedView {
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  readonly correlations: number[][];
  readonly mixing: number[][];
  /** Unmatched learned columns are never allowed. */
  readonly mask: number[][] | undefined;
  /** Positions in these matrices, from 0. */
  readonly matches: readonly Cell[];
  readonly violations: readonly Cell[];
}

export interface Cell {
  readonly row: number;
  readonly column: number;
}

export function matchedView(scores: Scores): MatchedView {
  const matching = scores.permutation.map((column) => (column === null ? null : column - 1));
  const order = matchedFirst(matching, scores.learnedNames.length);
  const owners = order.map((column) => matching.indexOf(column));
  const reordered = (matrix: Scores['mixing']) => matrix.map((row) => order.map((column) => row[column]));
  return {
    rows: scores.latents.map(({ name }) => name),
    columns: order.map((column) => scores.learnedNames[column]),
    correlations: reordered(scores.correlations),
    mixing: reordered(scores.mixing),
    mask: scores.mask?.map((row) => owners.map((latent) => row[latent] ?? 0)),
    matches: owners.flatMap((row, column) => (row < 0 ? [] : { row, column })),
    violations: scores.violations.map(({ truth, learned }) => ({ row: truth - 1, column: order.indexOf(learned - 1) })),
  };
}
