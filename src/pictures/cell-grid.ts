import { onesInRow, type BitMatrix } from '../math/bit-matrix.js';
import { markup, type Markup } from './markup.js';

export type MatrixValues = BitMatrix | readonly ArrayLike<number>[];

/** A matrix at the resolution that it is drawn in: one entry a cell, or a patch of cells where there are too many. */
export interface CellGrid {
  readonly rows: number;
  readonly columns: number;
  /** From -1 to 1. */
  readonly shades: Float32Array;
}

const OPACITY_LEVELS = 16;

/**
 * A patch of numbers shows its largest. A patch of bits shows how full it is, but never so faintly that a single one
 * would be lost.
 */
export function cellGrid(values: MatrixValues, rows: number, columns: number, largest: number): CellGrid {
  const shades = new Float32Array(rows * columns);
  const [height, width] = 'words' in values ? [values.rows, values.columns] : [values.length, values[0]?.length ?? 0];
  const patchOfColumn = Int32Array.from({ length: width }, (_, column) => Math.floor((column * columns) / width));
  const cellsAcross = new Int32Array(columns);
  for (const patch of patchOfColumn) cellsAcross[patch]++;
  const cellsDown = new Int32Array(rows);

  for (let row = 0; row < height; row++) {
    const patchRow = Math.floor((row * rows) / height);
    cellsDown[patchRow]++;
    if ('words' in values) {
      for (const column of onesInRow(values, row)) shades[patchRow * columns + patchOfColumn[column]]++;
      continue;
    }
    for (let column = 0; column < width; column++) {
      const patch = patchRow * columns + patchOfColumn[column];
      const shade = Math.max(-1, Math.min(1, values[row][column] / largest));
      if (Math.abs(shade) > Math.abs(shades[patch])) shades[patch] = shade;
    }
  }
  if ('words' in values) {
    shades.forEach((ones, patch) => {
      const cells = cellsDown[Math.floor(patch / columns)] * cellsAcross[patch % columns];
      if (ones > 0) shades[patch] = 0.5 + Math.round((2 * ones) / cells) / 4;
    });
  }
  return { rows, columns, shades };
}

/** One path for each colour and opacity, in units of cells, with equal neighbours in a row drawn as one bar. */
export function gridPaths(grid: CellGrid, colourOf: (row: number, column: number, shade: number) => string): Markup[] {
  const paths = new Map<string, { colour: string; level: number; bars: string[] }>();
  for (let row = 0; row < grid.rows; row++) {
    let [start, level, colour] = [0, 0, ''];
    for (let column = 0; column <= grid.columns; column++) {
      const shade = column < grid.columns ? grid.shades[row * grid.columns + column] : 0;
      const nextLevel = Math.round(Math.abs(shade) * OPACITY_LEVELS);
      const nextColour = nextLevel === 0 ? '' : colourOf(row, column, shade);
      if (nextLevel === level && nextColour === colour) continue;
      if (level > 0) {
        const path = paths.get(colour + level) ?? { colour, level, bars: [] };
        path.bars.push(`M${start} ${row}h${column - start}v1H${start}z`);
        paths.set(colour + level, path);
      }
      [start, level, colour] = [column, nextLevel, nextColour];
    }
  }
  return [...paths.values()].map(
    ({ colour, level, bars }) =>
      markup`<path fill="${colour}" fill-opacity="${level / OPACITY_LEVELS}" d="${bars.join('')}"/>`,
  );
}

export function largestMagnitude(values: readonly ArrayLike<number>[]): number {
  let largest = 0;
  for (const row of values) {
    for (let column = 0; column < row.length; column++) {
      if (Number.isFinite(row[column])) largest = Math.max(largest, Math.abs(row[column]));
    }
  }
  return largest;
}
