import { expect, test } from 'vitest';
import { bitsFromRows, bitsToRows, zeroBits } from '../../../src/math/bit-matrix.js';
import { figureMarkup } from '../../../src/pictures/figure.js';
import { scoreFigures } from '../../../src/pictures/scores/score-figures.js';
import { scoreRepresentation } from '../../../src/scores/score-representation.js';
import { scoreFiles } from '../../../src/workspace/score-files.js';
import { mixed, normal } from '../../scores/made-up.js';

const z = { ...normal(300, 2), columnNames: ['<x>', 'y'] };
const marks = ({ picture }) => picture.text.split('class="mark"').length - 1;

test('the mixing and the mask are drawn in matched order, with the same violations marked', () => {
  const mask = bitsFromRows([
    [1, 1],
    [0, 1],
  ]);
  const zHat = mixed(z, [
    [0, 0],
    [0.6, 1],
    [1, 0],
  ]);
  const figures = scoreFigures(scoreRepresentation(z, zHat, { graphs: { mask, time: mask, action: zeroBits(2, 0) } }));
  expect(figures.map((figure) => [figure.id, marks(figure)])).toEqual([
    ['correlations', 2],
    ['mixing', 1],
    ['predicted-mask', 1],
  ]);
  expect(figures[1].matrix.columns).toEqual(['ẑ[3]', 'ẑ[2]', 'ẑ[1]']);
  expect(figures[1].matrix.values[0][0]).toBeCloseTo(1, 9);
  expect(bitsToRows(figures[2].matrix.values)).toEqual([
    [1, 1, 0],
    [0, 1, 0],
  ]);
  expect(figureMarkup(figures[0]).text).toContain('&#60;x&#62;');
});

test('slots and runs get their own matrix, also after a trip through JSON', async () => {
  const ids = async (request) =>
    scoreFigures(JSON.parse(JSON.stringify(await scoreFiles(request)))).map(({ id }) => id);
  expect(await ids({ truth: z, learned: z, slots: [1, 1] })).toEqual(['correlations', 'mixing', 'slots']);
  expect(await ids({ learned: [z, z] })).toEqual(['agreement']);
});
