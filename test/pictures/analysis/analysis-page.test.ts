import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkText } from '../../../src/analysis/check.js';
import { bitsToRows } from '../../../src/math/bit-matrix.js';
import { analysisPage } from '../../../src/pictures/analysis/analysis-page.js';
import { influenceImages } from '../../../src/pictures/analysis/influence-images.js';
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

describe('the generator', () => {
  test.each(['jacobian-support', 'type-D-graph'])('draws the %s of two overlapping factors', async (id) => {
    const text = 'latent u, v, w\nfactor pair = u, v\nobserve o = [u; v; u + v; v + w; w]';
    await expect(draw(text).figures.get(id).picture.text).toMatchFileSnapshot(`__snapshots__/overlap-${id}.svg`);
  });

  test('marks only the types that identify, and shows no failed type as a fault', () => {
    const { html, figures } = draw(readCase('linear-example-1b'));
    const marked = (page: string) => [...page.matchAll(/<tr class="identifies">.*?<b>(\w+)</g)].map(([, type]) => type);
    expect(marked(draw(readCase('linear-disjoint')).html)).toEqual(['D', 'S']);
    // Type M's conditions hold here, but a mixed basis is as sparse.
    expect(marked(html)).toEqual([]);
    expect(html).toContain('id="type-M-identifiable-cell" class="partial"');
    expect(html).not.toContain('class="bad"');
    expect(figures.get('type-S-independent-witness').matrix.rows).toEqual(['s[1]', 's[2]', 's[3]']);
  });

  test('does not call an output shared that two factors reach only at different points', () => {
    const text = 'latent u, v\nwhere u * v < 0\nobserve o = [u; v; relu(u)^4 + relu(v)^4]';
    const { matrix, picture } = draw(text).figures.get('jacobian-support');
    expect(bitsToRows(matrix.values)).toEqual([
      [1, 0, 1],
      [0, 1, 1],
    ]);
    expect(picture.text).not.toContain(COLOURS.mixed);
  });

  test.each([
    [false, [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]],
    [true, [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]],
  ])('puts an influence on its pixel where channelsFirst is %s', (channelsFirst, influence) => {
    const { text } = influenceImages(['ball'], [influence], { height: 2, width: 3, channels: 2, channelsFirst });
    expect(text.match(/ d="[^"]*"/g)).toEqual([' d="M2 0h1v1H2z"']);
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
