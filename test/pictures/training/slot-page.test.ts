import { rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { comparisonPage } from '../../../src/pictures/training/comparison-page.js';
import { latentSliders } from '../../../src/pictures/training/latent-sliders.js';
import { runPage } from '../../../src/pictures/training/run-page.js';
import { statusText } from '../../../src/pictures/training/shown-run.js';
import { modelOf } from '../../learning/models.js';
import { savedViews, TWINS, twinsFit } from '../../learning/runs/views/made-up-fit.js';

const SLOTS = {
  ...{ variant: 'SIS*', score: 0.99, names: ['left', 'right'], matching: [2, 1] },
  r2: [
    [0.1, 0.98],
    [0.97, 0],
  ],
};
const RECORD = {
  ...{ method: 'additive', estimator: 'fast', settings: { latents: 4, slots: [2, 2], seed: 0 } },
  data: { samples: 300, steps: 1, observed: 4, actions: 0, fingerprints: { x: '0' } },
  trueSlots: { interchangeable: true },
};
const RESULT = {
  ...{ status: 'finished', settings: RECORD.settings, seconds: 3, graph: null },
  fit: { good: true, problems: [], measures: { rmse: 0.01, explainedVariance: 0.999 } },
  scores: { slots: SLOTS, outcome: 'good', summary: '' },
};
const CURVES = [{ step: 10, values: { reconstruction: 3 }, scores: { sis: 0.5 } }];
const FINISHED = { name: 'run', curves: CURVES, state: { status: 'finished', record: RECORD, result: RESULT } };

const views = {};
beforeAll(async () => {
  const model = modelOf(TWINS.replaceAll(/\bp\b/g, '`<p>`'));
  for (const [kind, shape] of Object.entries({ vectors: [4], images: [2, 2, 1] })) {
    const saved = await savedViews(twinsFit({ shape, model }));
    rmSync(saved.folder, { recursive: true });
    views[kind] = saved.views;
  }
});

const figuresOf = (run, width) =>
  Object.fromEntries(
    runPage(run, width).sections.flatMap(({ figures }) => figures.map((figure) => [figure.id, figure])),
  );

test('while it trains, a run shows its score by the right name, and its latest matrix', () => {
  const progress = { stage: 'Fitting', fraction: 0.5, seconds: 1, secondsLeft: null, slots: SLOTS };
  const run = {
    name: 'run',
    curves: CURVES,
    notes: ['<b>slow'],
    state: { status: 'running', record: RECORD, progress },
  };
  const { charts, summary, heading } = runPage(run);
  expect(charts.at(-1).series[0].label).toBe('SIS*');
  expect(summary.text).toMatch(/SIS\*<\/dt><dd>0\.990.*&#60;b&#62;slow/);
  expect(heading.text).not.toContain('Audit');
  expect(figuresOf(run).slots.matrix.values).toEqual(SLOTS.r2);
});

test.each(['vectors', 'images'])('a finished run of %s has every figure, within the width given', (kind) => {
  const run = { ...FINISHED, views: views[kind] };
  expect(runPage(run).heading.text).toContain('Audit the decoder');
  expect(runPage(run).charts.at(-1).series[0].values).toEqual([SLOTS.score]);
  for (const width of [280, 600, 1100]) {
    const figures = figuresOf(run, width);
    expect(Object.keys(figures)).toEqual(['slots', 'reconstructions', 'latent-traversals', 'traversal-curves', 'swap']);
    for (const { picture } of Object.values(figures)) {
      expect(Number(/width="(\d+)"/.exec(picture.text)[1])).toBeLessThanOrEqual(width);
      expect(picture.text).not.toMatch(/NaN|undefined|<p>/);
    }
    const jumps = (id) => figures[id].picture.text.match(/class="jump"/g).length;
    expect([jumps('traversal-curves'), jumps('swap')]).toEqual([
      views[kind].traversals.filter(({ swap }) => swap).length,
      1,
    ]);
  }
  expect(latentSliders(views[kind]).text.match(/type="range"/g)).toHaveLength(4);
});

test('the curves export their numbers, and claim no swap where none was found', () => {
  const traversals = views.vectors.traversals.map((traversal) => ({ ...traversal, swap: undefined }));
  const figures = figuresOf({ ...FINISHED, views: { ...views.vectors, traversals, swap: undefined } });
  const { picture, caption, matrix } = figures['traversal-curves'];
  expect([figures.swap, picture.text.includes('class="jump"')]).toEqual([undefined, false]);
  expect(caption).toContain('No swap');
  const { name, values, encoded } = views.vectors.traversals.at(-1);
  expect([matrix.rows.at(-1), matrix.values.at(-1)]).toEqual([name, [values.at(-1), ...encoded.at(-1)]]);
});

test('a run without its views still shows its scores, and says why', () => {
  const run = { ...FINISHED, views: { failure: 'The disk was full.' } };
  expect(Object.keys(figuresOf(run))).toEqual(['slots']);
  expect(runPage(run).summary.text).toContain('The disk was full.');
});

test('slot runs are listed and compared by their slots', () => {
  expect(statusText(FINISHED.state)).toBe('2 slots');
  const { summary, sections } = comparisonPage([FINISHED, { ...FINISHED, name: 'other' }]);
  expect([...summary.text.matchAll(/<th class="number">(.*?)</g)].map(([, name]) => name)).toEqual([
    'Seed',
    'SIS*',
    'RMSE',
    'Time',
  ]);
  expect(sections.flatMap(({ figures }) => figures.map(({ id }) => id))).toEqual(['slots-1', 'slots-2']);
});
