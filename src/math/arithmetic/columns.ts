// Sparse columns, and their linear dependencies.
import type { Arithmetic } from './arithmetic.js';
import { nullSpace, reduce } from './elimination.js';
import { certifiesFullRank } from './rank-certificate.js';
import type { Budget } from '../budget.js';
import { groupsSharingMembers } from '../partition.js';

/** `rows` are increasing, and those left out are exactly zero. */
export interface Column<T> {
  readonly rows: readonly number[];
  readonly values: readonly T[];
}

export function keepEntries<T>(column: Column<T>, keeps: (value: T, row: number) => boolean): Column<T> {
  const kept = [...column.rows.keys()].filter((i) => keeps(column.values[i], column.rows[i]));
  return kept.length === column.rows.length
    ? column
    : { rows: kept.map((i) => column.rows[i]), values: kept.map((i) => column.values[i]) };
}

export function nonzeroEntries<T>(field: Arithmetic<T>, column: Column<T>): Column<T> {
  return keepEntries(column, (value) => field.sign(value) !== 0);
}

/** The columns side by side, with one row for each that any of them has, in order. */
export function sideBySide<T>(zero: T, columns: readonly Column<T>[]): { rows: number[]; matrix: T[][] } {
  const byRow = new Map<number, T[]>();
  columns.forEach(({ rows, values }, j) =>
    rows.forEach((row, i) => {
      if (!byRow.has(row)) byRow.set(row, new Array<T>(columns.length).fill(zero));
      byRow.get(row)![j] = values[i];
    }),
  );
  const rows = [...byRow.keys()].sort((a, b) => a - b);
  return { rows, matrix: rows.map((row) => byRow.get(row)!) };
}

/** Weights, one for each column, under which they add up to zero; `undefined` if they are independent. */
export function dependencyAmong<T>(
  field: Arithmetic<T>,
  columns: readonly Column<T>[],
  budget: Budget,
): T[] | undefined {
  for (const { members, matrix } of doubtfulGroups(field, columns, budget)) {
    const [vector] = nullSpace(field, matrix, members.length);
    if (vector) return columns.map((_, j) => vector[members.indexOf(j)] ?? field.zero);
  }
  return undefined;
}

/** Whether the columns are seen to be independent without elimination. */
export function areClearlyIndependent<T>(field: Arithmetic<T>, columns: readonly Column<T>[], budget: Budget): boolean {
  return doubtfulGroups(field, columns, budget).next().done === true;
}

/** Some of the columns that span the same space and are independent. */
export function basisAmong<T>(field: Arithmetic<T>, columns: readonly Column<T>[], budget: Budget): number[] {
  const redundant = new Set<number>();
  for (const { members, matrix } of doubtfulGroups(field, columns, budget)) {
    const { pivots } = reduce(field, matrix);
    members.forEach((member, j) => pivots.includes(j) || redundant.add(member));
  }
  return [...columns.keys()].filter((j) => !redundant.has(j));
}

/** Sets of columns, sharing no row with each other, outside which no dependency lies. */
function* doubtfulGroups<T>(field: Arithmetic<T>, columns: readonly Column<T>[], budget: Budget) {
  // A column with a row of its own takes part in no dependency, and without it others may get one.
  const users = new Map<number, number>();
  const count = ({ rows }: Column<T>, change: number) =>
    rows.forEach((row) => users.set(row, (users.get(row) ?? 0) + change));
  for (const column of columns) count(column, 1);
  let open = [...columns.keys()];
  for (let before = Infinity; open.length < before;) {
    before = open.length;
    open = open.reverse().filter((j) => {
      const { rows, values } = columns[j];
      budget.spend(rows.length);
      const standsOut = rows.some((row, i) => users.get(row) === 1 && field.isCertainlyNonzero(values[i]));
      if (standsOut) count(columns[j], -1);
      return !standsOut;
    });
  }
  open.sort((a, b) => a - b);
  for (const group of groupsSharingMembers(open.map((j) => columns[j].rows))) {
    const members = group.map((position) => open[position]);
    const { matrix } = sideBySide(
      field.zero,
      members.map((j) => columns[j]),
    );
    if (matrix.length === 0 || !certifiesFullRank(field, matrix, budget)) yield { members, matrix };
  }
}
