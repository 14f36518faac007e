// Lists the directions v whose image Jv has a minimal support. Knows a matrix and nothing of factors.
import { subtractProduct, type Arithmetic } from '../../../math/arithmetic/arithmetic.js';
import { identity, withoutDirection, type Matrix } from '../../../math/arithmetic/elimination.js';
import { Undecidable } from '../../verdicts.js';

export interface Search<T> {
  /** The heaviest weight of interest. `visit` may lower it, to below 0 in order to stop. */
  limit: number;
  /** `weight` counts the nonzeros of Jv. The direction is worked out only if asked for. */
  visit(weight: number, direction: () => readonly T[]): void;
}

/** How many entries a search may still handle. Known beforehand, so a hopeless search need not use up the time. */
export interface Effort {
  entriesLeft: number;
}

/** Rows that are multiples of each other, and so vanish together. */
interface RowClass<T> {
  /** Its first nonzero entry is 1. */
  readonly row: readonly T[];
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
export function searchMinimal<T>(
  field: Arithmetic<T>,
  rows: Matrix<T>,
  search: Search<T>,
  effort: Effort = { entriesLeft: Infinity },
): void {
  const size = rows[0].length;
  const start = mergeParallel(
    field,
    rows.map((row, position) => ({ row, position, count: 1, isPaid: false })),
  );
  const stopAt =
    worstCase(start.length, size, search.limit) > effort.entriesLeft
      ? Math.max(0, effort.entriesLeft - TRIAL_ENTRIES)
      : 0;

  const descend = (classes: RowClass<T>[], basis: () => Matrix<T>, dimension: number) => {
    effort.entriesLeft -= classes.length * dimension;
    if (effort.entriesLeft < stopAt)
      throw new Undecidable(
        'The search for the sparsest basis is too large for this budget. A --tolerance makes a soft or trained generator sparser.',
      );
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
        const project = ({ row }: RowClass<T>) =>
          row.flatMap((entry, j) => (j === pivot ? [] : [subtractProduct(field, entry, row[pivot], zeroed.row[j])]));
        const others = classes.filter((other) => other !== zeroed).map((other) => ({ ...other, row: project(other) }));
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

/** Sorts by a number that parallel rows share, so that only neighbours need comparing. Zero rows are dropped, and large
 * classes come first, since paying for those ends a branch soonest. */
function mergeParallel<T>(field: Arithmetic<T>, classes: readonly RowClass<T>[]): RowClass<T>[] {
  let slack = 1e-9;
  const keyed = classes.flatMap((member) => {
    const signs = member.row.map((entry) => field.sign(entry));
    const lead = signs.findIndex((sign) => sign !== 0);
    if (lead < 0) return [];
    let key = 0;
    const row = member.row.map((entry, j) => {
      if (signs[j] === 0) return field.zero;
      const scaled = j === lead ? field.one : field.divide(entry, member.row[lead]);
      const log2Size = j === lead ? 0 : field.log2Size(scaled);
      key += (log2Size + signs[j] * signs[lead] * Math.SQRT2) * Math.sin(j + 1);
      slack = Math.max(slack, 6 * signs.length * (field.relativeError(scaled) + 1e-13 * Math.abs(log2Size)));
      return scaled;
    });
    return [{ key, member: { ...member, row } }];
  });
  const merged: typeof keyed = [];
  for (const next of keyed.sort((a, b) => a.key - b.key)) {
    let twin: RowClass<T> | undefined;
    for (let k = merged.length - 1; !twin && k >= 0 && next.key - merged[k].key <= slack; k--) {
      const equals = (entry: T, j: number) =>
        entry === next.member.row[j] || field.sign(field.add(entry, field.negate(next.member.row[j]))) === 0;
      if (merged[k].member.row.every(equals)) twin = merged[k].member;
    }
    if (!twin) {
      merged.push(next);
      continue;
    }
    twin.count += next.member.count;
    twin.isPaid ||= next.member.isPaid;
    twin.position = Math.min(twin.position, next.member.position);
  }
  return merged.map(({ member }) => member).sort((a, b) => b.count - a.count || a.position - b.position);
}
