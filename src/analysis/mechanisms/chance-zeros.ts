// Where two latents move the same outputs, a few of their derivatives are small by chance. Counting those as zero would
// give each latent outputs of its own, and Types M and S would find structure in any dense network.
import type { Budget } from '../../math/budget.js';

/** A column of the Jacobian, with each entry's size as a multiple of the tolerance. */
export interface SizedColumn {
  readonly rows: readonly number[];
  readonly sizes: readonly number[];
}

/** Chance spreads entries evenly around zero: it leaves more between 1 and `NEAR` than below 1, and hardly any below `TINY`. */
const [TINY, NEAR] = [0.01, 8];
const LEAST_NEAR = 3;

/**
 * Which entries count. One below the tolerance still does if, among the outputs of another latent that moves its row,
 * such entries do not pile up. Those two latents share outputs anyway, so nothing that was apart is joined.
 */
export function countedEntries(columns: readonly SizedColumn[], budget: Budget): boolean[][] {
  const movers: (number[] | undefined)[] = [];
  columns.forEach(({ rows, sizes }, latent) =>
    sizes.forEach((size, i) => size >= 1 && (movers[rows[i]] ??= []).push(latent)),
  );
  return columns.map(({ rows, sizes }, latent) => {
    const [below, near] = [new Map<number, number>(), new Map<number, number>()];
    sizes.forEach((size, i) => {
      if (size >= NEAR) return;
      const [counts, others] = [size < 1 ? below : near, movers[rows[i]] ?? []];
      budget.spend(others.length);
      for (const other of others) if (other !== latent) counts.set(other, (counts.get(other) ?? 0) + 1);
    });
    const isChance = (other: number) => (near.get(other) ?? 0) >= Math.max(LEAST_NEAR, below.get(other)!);
    return sizes.map((size, i) => size >= 1 || (size > TINY && (movers[rows[i]]?.some(isChance) ?? false)));
  });
}
