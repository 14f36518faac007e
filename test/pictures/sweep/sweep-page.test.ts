import { expect, test } from 'vitest';
import { sweepFigures } from '../../../src/pictures/sweep/sweep-figures.js';
import { sweepPage } from '../../../src/pictures/sweep/sweep-page.js';
import { tableText } from '../../../src/pictures/sweep/table-text.js';
import { summaryOf } from '../../learning/sweeps/made-up-sweep.js';

const ODD = '=1+<b>50%_$';
const graphs = () =>
  summaryOf(
    ['model', 'edges'],
    [
      [
        [ODD, '2'],
        [{ mcc: 0.5, angle: 0.5, poor: true }, { mcc: 0.7 }],
      ],
      [
        [ODD, '3'],
        [
          { mcc: 0.9, edges: 3 },
          { mcc: 1, edges: 3 },
        ],
      ],
      [
        ['-1', 'default'],
        [{ mcc: 0.8 }, { cause: '<i>NaN' }],
      ],
    ],
  );

test('the table in each form, where labels stay text', async () => {
  const summary = await graphs();
  expect(tableText(summary, 'text')).toMatchInlineSnapshot(`
    "model        edges  edges kept            MCC    UDR  runs  poor  failed
    =1+<b>50%_$  2       2.0 ± 0.0  0.600 ± 0.141  0.878     2     1       0
                 3       3.0 ± 0.0  0.950 ± 0.071  1.000     2     0       0
    -1           –             2.0          0.800      –   1/2     0       1
    "
  `);
  expect(tableText(summary, 'latex')).toMatchInlineSnapshot(`
    "\\begin{tabular}{llrrrrrr}
      \\hline
      \\texttt{model} & \\texttt{edges} & edges kept & MCC & UDR & runs & poor & failed \\\\
      \\hline
      \\texttt{=1+<b>50\\symbol{37}\\symbol{95}\\symbol{36}} & \\texttt{2} & $2.0 \\pm 0.0$ & $0.600 \\pm 0.141$ & $0.878$ & $2$ & $1$ & $0$ \\\\
       & \\texttt{3} & $3.0 \\pm 0.0$ & $0.950 \\pm 0.071$ & $1.000$ & $2$ & $0$ & $0$ \\\\
      \\hline
      \\texttt{-1} & -- & $2.0$ & $0.800$ & -- & $1/2$ & $0$ & $1$ \\\\
      \\hline
    \\end{tabular}
    "
  `);
  const lines = tableText(summary, 'csv').split('\n');
  expect(lines[0]).toBe('model,edges,edges kept mean,edges kept sd,MCC mean,MCC sd,UDR,planned,finished,poor,failed');
  expect(lines[1]).toMatch(/^"'=1\+<b>50%_\$",2,2,0,0\.6,0\.14142\d+,0\.8775\d+,2,2,1,0$/);
  expect(lines[3]).toBe('-1,default,2,,0.8,,,2,1,0,1');
});

test('the page lists failures apart, marks the chosen budget, and makes no elements of labels', async () => {
  const { parts, figures } = sweepPage({ name: ODD, summary: await graphs(), started: false, notes: [ODD] });
  expect(parts.heading.text).toContain('Retry failed runs');
  expect(parts.failures.text).toContain('&#60;i&#62;NaN');
  expect(parts.table.text.match(/chooses this row">([\d.]+)/g)).toEqual(['chooses this row">1.000']);
  expect(Object.values(parts).filter(({ text }) => text.includes('<b>50'))).toEqual([]);
  expect(figures.map(({ matrix }) => matrix.values)).toEqual([
    [
      [expect.closeTo(Math.cos(0.5), 5), 0.6],
      [expect.closeTo(1, 5), 0.95],
    ],
  ]);
});

test('each overlap has a figure, in which contrasts are relative to its mean', async () => {
  const runs = (scale) => [1, 3].map((size) => ({ sis: 1 / size, rmse: size ** 4 / 1000, contrast: scale * size }));
  const summary = await summaryOf(
    ['shared'],
    [
      [['0'], runs(0.001)],
      [['20'], runs(50)],
      [['none'], [{ sis: 1, rmse: 0.01 }]],
    ],
  );
  const figures = sweepFigures(summary);
  expect(figures.map(({ title }) => title)).toEqual([
    'SIS over reconstruction error and contrast: shared 0',
    'SIS over reconstruction error and contrast: shared 20',
    'SIS against reconstruction error: shared none',
  ]);
  const dots = figures.map(({ picture }) =>
    [...picture.text.matchAll(/cx="(.+?)" cy="(.+?)"/g)].map(([, x, y]) => [+x, +y]),
  );
  expect(dots[1]).toEqual(dots[0]);
  const [good, bad] = dots[0];
  expect([good[0] < dots[2][0][0], dots[2][0][0] < bad[0], good[1] > bad[1]]).toEqual([true, true, true]);
});
