// Lists the directions v whose image Jv has a minimal support. Knows a matrix and nothing of factors.
import { subtractProduct, type Arithmetic } from '../../../math/arithmetic/arithmetic.js';
import { identity, withoutDirection, type Matrix } from '../../../math/arithmetic/elimination.js';

export interface Search<T> {
  /** The heaviest weight of interest. `visit` may lower it, to below 0 in order to stop. */
  limit: number;
  /** `weight` counts the nonzeros of Jv. The direction is worked out only if asked for. */
  visit(weight: number, direction: () => readonly T[]): void;
}

/** How many entries a search may still handle. Known beforehand, so a hopeless search need not use up the time. */
export interface Effort {
  entriesLeft: number;
  giveUp(): never;
}

/** Rows that are multiples of each other, and so vanish together. */
interface RowClass<T> {
  /** Once merged, its first nonzero entry is 1. */
  readonly row: T[];
  /** A number that parallel rows share, up to rounding. */
  key: number;
  /** The first of its rows in the given order. */
  position: number;
  count: number;
  /** Whether this branch has settled that it stays nonzero. */
  isPaid: boolean;
}

/** A search whose worst case is beyond the effort may still be pruned to little, so it gets this long to show that. */
const TRIAL_ENTRIES = 20_000;

/**
 * Visits each minimal direction up to the limit once. The rows must have full column rank, and earlier rows are tried
 * as zeros first. Each class of rows is either forced to zero, which costs a dimension, or paid for.
 */
export function searchMinimal<T>(field: Arithmetic<T>, rows: Matrix<T>, search: Search<T>, effort?: Effort): void {
  const size = rows[0].length;
  const start = mergeParallel(
    field,
    rows.map((row, position) => ({ row: [...row], position, count: 1, isPaid: false, key: 0 })),
  );
  const stopAt =
    effort && worstCase(start.length, size, search.limit) > effort.entriesLeft
      ? Math.max(0, effort.entriesLeft - TRIAL_ENTRIES)
      : 0;

  const descend = (classes: RowClass<T>[], basis: () => Matrix<T>, dimension: number) => {
    if (effort && (effort.entriesLeft -= classes.length * dimension) < stopAt) effort.giveUp();
    const total = classes.reduce((sum, { count }) => sum + count, 0);
    if (dimension === 1) return total <= search.limit ? search.visit(total, () => basis()[0]) : undefined;
    const open = classes.filter(({ isPaid }) => !isPaid);
    let paid = open.reduce((sum, { count }) => sum - count, total);
    let known: Matrix<T> | undefined;
    for (const zeroed of open.slice(0, Math.max(0, open.length - dimension + 2))) {
      if (paid > search.limit) return;
      const pivot = zeroed.row.indexOf(field.one);
      const narrowed = () => withoutDirection(field, (known ??= basis()), zeroed.row, pivot);
      if (dimension > 2) {
        const others: RowClass<T>[] = [];
        for (const { row, position, count, isPaid } of classes) {
          if (row === zeroed.row) continue;
          const projected: T[] = [];
          for (let j = 0; j < dimension; j++)
            if (j !== pivot) projected.push(subtractProduct(field, row[j], row[pivot], zeroed.row[j]));
          others.push({ row: projected, position, count, isPaid, key: 0 });
        }
        descend(mergeParallel(field, others), narrowed, dimension - 1);
      } else if (total - zeroed.count <= search.limit) {
        search.visit(total - zeroed.count, () => narrowed()[0]);
      }
      zeroed.isPaid = true;
      paid += zeroed.count;
    }
  };
  descend(start, () => identity(field, size), size);
}

/** The entries handled if nothing merges: a choice of size - 2 zeros among those that can come before the limit is paid. */
function worstCase(classes: number, size: number, limit: number): number {
  let nodes = 1;
  for (let k = 0; k < size - 2; k++) nodes *= (Math.min(classes, limit + size - 2) - k) / (k + 1);
  return nodes * classes * 2;
}

/** Scales the rows in place and sorts them by key, so that only neighbours need comparing. Zero rows are dropped, and large
 * classes come first, since paying for those ends a branch soonest. */
function mergeParallel<T>(field: Arithmetic<T>, classes: readonly RowClass<T>[]): RowClass<T>[] {
  let slack = 1e-9;
  const nonzero = classes.filter((member) => {
    const { row } = member;
    let lead: T | undefined;
    for (let j = 0; j < row.length; j++) {
      if (field.sign(row[j]) === 0) {
        row[j] = field.zero;
        continue;
      }
      const scaled = lead === undefined ? field.one : field.divide(row[j], lead);
      const log2Size = lead === undefined ? 0 : field.log2Size(scaled);
      lead ??= row[j];
      row[j] = scaled;
      member.key += (log2Size + field.sign(scaled) * Math.SQRT2) / (j + Math.PI);
      slack = Math.max(slack, 6 * row.length * (field.relativeError(scaled) + 1e-13 * Math.abs(log2Size)));
    }
    return lead !== undefined;
  });
  const isSame = (a: readonly T[], b: readonly T[]) =>
    a.every((entry, j) => entry === b[j] || field.sign(field.add(entry, field.negate(b[j]))) === 0);
  const merged: RowClass<T>[] = [];
  for (const next of nonzero.sort((a, b) => a.key - b.key)) {
    let twin: RowClass<T> | undefined;
    for (let k = merged.length - 1; !twin && k >= 0 && next.key - merged[k].key <= slack; k--) {
      if (isSame(merged[k].row, next.row)) twin = merged[k];
    }
    if (!twin) {
      merged.push(next);
      continue;
    }
    twin.count += next.count;
    twin.isPaid ||= next.isPaid;
    twin.position = Math.min(twin.position, next.position);
  }
  return merged.sort((a, b) => b.count - a.count || a.position - b.position);
}
