import { expect, test } from 'vitest';
import { bitsFromRows, setBit, zeroBits } from '../../src/math/bit-matrix.js';
import { cellGrid } from '../../src/pictures/cell-grid.js';
import { matrixPicture } from '../../src/pictures/matrix-picture.js';

const names = (count: number) => Array.from({ length: count }, (_, k) => `z[${k + 1}]`);

test('draws a heat map with its numbers and marks', async () => {
  const picture = matrixPicture({
    description: 'Correlations',
    rows: ['ball', 'arm'],
    columns: names(3),
    rowTitle: 'true',
    columnTitle: 'learned',
    values: [
      [0.98, -0.4, 0],
      [0.02, 1, 0.3],
    ],
    columnBreaks: [2],
    marks: [
      { row: 0, column: 0, shape: 'outline' },
      { row: 0, column: 1, shape: 'cross' },
    ],
  });
  await expect(picture.text).toMatchFileSnapshot('__snapshots__/heat-map.svg');
});

test('keeps a lone one visible among a million cells', () => {
  const bits = zeroBits(1000, 1000);
  setBit(bits, 999, 500);
  const { shades } = cellGrid(bits, 120, 120, 1);
  expect(shades.filter(Boolean)).toEqual(Float32Array.of(0.5));
  expect(shades[119 * 120 + 60]).toBe(0.5);
});

test('does not grow with the matrix', () => {
  const values = bitsFromRows(names(1000).map((_, i) => names(1000).map((_, j) => (i * j + i + j) % 2)));
  const picture = matrixPicture({ description: '', rows: names(1000), columns: names(1000), values });
  expect(picture.text.length).toBeLessThan(300_000);
});
