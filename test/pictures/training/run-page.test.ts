import { expect, test } from 'vitest';
import { bitsToRows } from '../../../src/math/bit-matrix.js';
import { comparisonPage } from '../../../src/pictures/training/comparison-page.js';
import { runCharts } from '../../../src/pictures/training/curve-charts.js';
import { graphFigures } from '../../../src/pictures/training/graph-figures.js';
import { runPage } from '../../../src/pictures/training/run-page.js';

const RECORD = {
  estimator: 'fast',
  settings: { latents: 2, seed: 0 },
  data: { samples: 100, steps: 2, observed: 4, actions: 1, fingerprints: { x: '0' } },
  actions: [{ names: ['<push>'], domain: '' }],
  model: {
    file: 'arm.ident',
    latents: ['arm', 'ball'],
    time: [
      [1, 0],
      [1, 1],
    ],
    action: [[1], [0]],
  },
};
/** The true graph with its latents swapped. */
const SWAPPED = {
  time: [
    [1, 1],
    [0, 1],
  ],
  action: [[0], [1]],
};
const CURVES = [
  { step: 10, values: { reconstruction: 3 }, scores: { mcc: 0.5 } },
  { step: 20, values: { reconstruction: 2, edges: 6 } },
  { step: 20, values: { mechanism: 1, edges: 4 } },
];

function finished({ good = true, graph = SWAPPED, scores = null }) {
  const edgeCount = { clear: true, reason: 'A wide gap.' };
  const result = {
    ...{ status: 'finished', settings: RECORD.settings, seconds: 12, scores },
    fit: { good, problems: good ? [] : ['Too noisy.'], measures: {} },
    graph: { ...graph, found: good, edges: 4, strengths: graph, edgeCount, identified: good ? ['z_hat[2]'] : null },
  };
  return { status: 'finished', record: RECORD, result };
}

test('the learned graph is drawn in the order of the true one, with its errors marked', () => {
  const figures = (graph) => graphFigures(finished({ graph, scores: { permutation: [2, 1] } }));
  const [learned, truth] = figures(SWAPPED);
  expect(learned.matrix.rows).toEqual(['z_hat[2]', 'z_hat[1]']);
  expect(bitsToRows(learned.matrix.values)).toEqual(bitsToRows(truth.matrix.values));
  expect(learned.picture.text).not.toContain('class="mark"');
  expect(figures({ ...SWAPPED, action: [[1], [1]] })[0].picture.text.match(/class="mark"/g)).toHaveLength(1);
});

test('a poor fit shows no learned graph and offers no analysis', () => {
  const page = (good) => runPage({ name: 'run', curves: [], state: finished({ good }) });
  const shown = ({ heading, sections }) => [heading.text.includes('openLearnedModel'), sections[0].figures[0].id];
  expect(shown(page(true))).toEqual([true, 'learned-graph']);
  expect(shown(page(false))).toEqual([false, 'edge-strengths']);
  expect(page(false).summary.text).toContain('Too noisy.');
});

test('curves go to their charts, with gaps where a stage lacks them', () => {
  const charts = runCharts({ curves: CURVES, state: finished({}) }).map(({ title, series }) => [
    title,
    series.map(({ label, values }) => [label, values]),
  ]);
  expect(charts).toEqual([
    [
      'Loss terms',
      [
        ['reconstruction', [3, null]],
        ['mechanism', [null, 1]],
      ],
    ],
    ['Edges', [['edges', [null, 4]]]],
    ['Scores against the truth', [['MCC', [0.5]]]],
  ]);
});

test('a comparison has a line for each run, and names stay text', () => {
  const runs = ['<img>', 'second'].map((name) => ({ name, curves: CURVES, state: finished({}) }));
  const page = comparisonPage([...runs, { name: 'gone', curves: [], error: '<b>' }]);
  expect(page.charts[0]).toMatchObject({ title: 'MCC', series: [{ label: '<img>' }, { label: 'second' }] });
  expect(page.summary.text + page.sections[0].figures[0].picture.text).not.toMatch(/<img|<b>|<push/);
});
