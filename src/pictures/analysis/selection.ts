// Which latents and actions the pictures show, and in what order.
import type { SparsityReport } from '../../analysis/report.js';
import { getBit, onesInRow, setBit, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';
import { MOST_NODES } from './view.js';

export interface Selection {
  /** Both in the order of their declarations. */
  readonly latents: readonly number[];
  readonly actions: readonly number[];
  /** The same latents, in the blocks of the guarantee. */
  readonly blocks: readonly (readonly number[])[];
}

/** Everything, or else the latent in focus, what it may mix with, and the parents, children and actions of those. */
export function select(sparsity: SparsityReport, focus: string | undefined): Selection {
  const centre = focus === undefined ? -1 : sparsity.latents.indexOf(focus);
  const everyLatent = [...sparsity.latents.keys()];
  let [latents, actions] = [everyLatent, [...sparsity.actions.keys()]];
  if (centre >= 0) {
    const nearest = (indices: number[]) => [...new Set(indices)].slice(0, MOST_NODES);
    const neighbours = (latent: number) => [
      ...onesInRow(sparsity.time, latent),
      ...everyLatent.filter((child) => getBit(sparsity.time, child, latent)),
    ];
    const mixers = onesInRow(sparsity.guarantee.mask, centre).slice(0, MOST_NODES / 2);
    latents = nearest([centre, ...mixers, ...[centre, ...mixers].flatMap(neighbours)]);
    actions = nearest(latents.flatMap((latent) => onesInRow(sparsity.action, latent)));
    for (const indices of [latents, actions]) indices.sort((a, b) => a - b);
  }
  const position = new Map(latents.map((latent) => [sparsity.latents[latent], latent]));
  const blocks = sparsity.guarantee.blocks.map((block) => block.flatMap((name) => position.get(name) ?? []));
  return { latents, actions, blocks: blocks.filter((block) => block.length > 0) };
}

export function selectBits(matrix: BitMatrix, rows: readonly number[], columns: readonly number[]): BitMatrix {
  const isWhole = (indices: readonly number[], count: number) =>
    indices.length === count && indices.every((index, position) => index === position);
  if (isWhole(rows, matrix.rows) && isWhole(columns, matrix.columns)) return matrix;
  const position = new Int32Array(matrix.columns).fill(-1);
  columns.forEach((column, index) => (position[column] = index));
  const result = zeroBits(rows.length, columns.length);
  rows.forEach((row, index) => {
    for (const column of onesInRow(matrix, row)) if (position[column] >= 0) setBit(result, index, position[column]);
  });
  return result;
}

/** Where each group starts once they are laid end to end. */
export function groupStarts(groups: readonly (readonly unknown[])[]): number[] {
  let end = 0;
  return groups.map((group) => (end += group.length) - group.length);
}

/** How many ones join each group of rows to each group of columns. */
export function countBetween(
  matrix: BitMatrix,
  rowGroups: readonly (readonly number[])[],
  columnGroups: readonly (readonly number[])[],
): number[][] {
  const groupOf = new Int32Array(matrix.columns).fill(-1);
  columnGroups.forEach((group, index) => group.forEach((column) => (groupOf[column] = index)));
  return rowGroups.map((group) => {
    const counts = columnGroups.map(() => 0);
    for (const row of group) {
      for (const column of onesInRow(matrix, row)) if (groupOf[column] >= 0) counts[groupOf[column]]++;
    }
    return counts;
  });
}
