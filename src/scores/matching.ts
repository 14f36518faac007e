import { munkres } from 'munkres';
import { mean } from '../math/totals.js';

/** For each row its column, from 0, or `null` where the columns ran out. */
export type Matching = readonly (number | null)[];

/** The one-to-one matching with the largest total. */
export function bestMatching(gains: readonly (readonly number[])[]): Matching {
  const matching: (number | null)[] = gains.map(() => null);
  for (const [row, column] of munkres(gains.map((row) => row.map((gain) => -gain)))) matching[row] = column;
  return matching;
}

/** With too few columns, rows share them: the best matching that gives every row a column and uses every column. */
export function bestSharedMatching(gains: readonly (readonly number[])[]): number[] {
  const best = gains.map((row) => Math.max(...row));
  const matching = bestMatching(gains.map((row, i) => row.map((gain) => gain - best[i])));
  return matching.map((column, i) => column ?? gains[i].indexOf(best[i]));
}

/** MCC: the mean absolute correlation of the pairs that the best matching makes. */
export function matchCorrelations(correlations: readonly (readonly number[])[]): { mcc: number; matching: Matching } {
  const sizes = correlations.map((row) => row.map(Math.abs));
  const matching = bestMatching(sizes);
  return { mcc: mean(matching.flatMap((column, row) => (column === null ? [] : sizes[row][column]))), matching };
}

/** The matched columns in the order of their rows, then the others. */
export function matchedFirst(matching: Matching, columns: number): number[] {
  const matched = matching.filter((column) => column !== null);
  return [...new Set([...matched, ...Array(columns).keys()])];
}
