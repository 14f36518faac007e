import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkText } from '../../../src/analysis/check.js';
import { bitsToRows } from '../../../src/math/bit-matrix.js';
import { analysisPage } from '../../../src/pictures/analysis/analysis-page.js';
import { COLOURS } from '../../../src/pictures/palette.js';
import { diskFiles } from '../../../src/workspace/disk-files.js';

const CASES = path.join(import.meta.dirname, '../../cases');
const readCase = (name: string) => readFileSync(path.join(CASES, `${name}.ident`), 'utf8');

function draw(text: string, view = {}) {
  const { report } = checkText(text, { file: 'model.ident', files: diskFiles('model.ident') });
  const { sections, figures } = analysisPage({ report }, { byBlock: false, ...view });
  return { figures, html: [...sections.values()].map((section) => section.text).join('') };
}

const labels = (figure) => [...figure.picture.text.matchAll(/>([^<]+)<\/text>/g)].map(([, label]) => label);

describe('the graph', () => {
  test.each(['causal-graph', 'mask'])('draws the %s of the robot arm', async (id) => {
    const { picture } = draw(readCase('graph-robot-arm')).figures.get(id);
    await expect(picture.text).toMatchFileSnapshot(`__snapshots__/robot-arm-${id}.svg`);
  });

  test('shows nothing as identified where only the bare graph would identify it', () => {
    const { figures, html } = draw(readCase('variability-linear-time'));
    expect(bitsToRows(figures.get('mask').matrix.values).flat()).toEqual(Array(9).fill(1));
    expect(bitsToRows(figures.get('graph-mask').matrix.values).flat()).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
    expect(figures.get('causal-graph').picture.text).toContain('stroke-dasharray');
    expect(html).not.toContain(COLOURS.good);
  });

  test('orders rows, columns and explanations by block together', () => {
    const text = 'latent x, y, z\naction a, b\na -> x, z\nb -> y\nx, z -> x, z';
    const { figures } = draw(text, { byBlock: true });
    const { matrix, describe } = figures.get('time-edges');
    expect(matrix.rows).toEqual(['x', 'z', 'y']);
    expect(bitsToRows(matrix.values).flat()).toEqual([1, 1, 0, 1, 1, 0, 0, 0, 0]);
    expect(describe(0, 1)).toMatch(/^z acts on x/);
    expect(figures.get('action-edges').describe(2, 1)).toMatch(/b acts on y/);
  });

  test('collapses a thousand latents, and draws one in focus with its neighbours', () => {
    const text = readCase('large-graph-1000');
    const { figures, html } = draw(text);
    expect(labels(figures.get('causal-graph'))).toEqual(expect.arrayContaining(['100 latents', '492 more blocks']));
    expect(html.match(/<\w/g).length).toBeLessThan(1000);

    const { matrix } = draw(text, { focus: 'z[8]' }).figures.get('action-edges');
    expect([matrix.rows, matrix.columns, bitsToRows(matrix.values)]).toEqual([['z[7]', 'z[8]'], ['a[4]'], [[1], [0]]]);
  });
});

test('draws no verdict on a text with errors', () => {
  const { figures, html } = draw('latent x, y\nx -> x\ny -> ');
  expect(figures.size).toBe(0);
  expect(html).toContain('Line 3:');
});

test('keeps names as text', () => {
  const name = '`<img src=x onerror="alert(1)">`';
  const { html } = draw(`latent ${name}, y\n${name}, y -> ${name}, y\nobserve o = ${name} * y\nobserve p = y`);
  expect(html).toContain('&#60;img src=x');
  expect(html).not.toMatch(/<img|onerror="/);
});

const smallCases = readdirSync(CASES).filter((file) => file.endsWith('.ident') && !/^(large|design)-/.test(file));
test.each(smallCases)('draws %s with unique ids and nothing undefined', (file) => {
  const { html } = draw(readCase(path.basename(file, '.ident')));
  const ids = [...html.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id);
  expect(ids).toEqual([...new Set(ids)]);
  expect(html).not.toMatch(/NaN|Infinity|undefined|\[object/);
});
