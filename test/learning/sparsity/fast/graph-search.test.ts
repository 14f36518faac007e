import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { contrastsOf } from '../../../../src/learning/sparsity/fast/contrasts.js';
import { selectEdges } from '../../../../src/learning/sparsity/fast/edges.js';
import { countLinearLatents, edgeEffects } from '../../../../src/learning/sparsity/fast/effects.js';
import { unmixing } from '../../../../src/learning/sparsity/fast/one-way-mixing.js';
import { judge } from '../../../../src/learning/sparsity/fast/quality.js';
import { measureSensitivities, turnSensitivities } from '../../../../src/learning/sparsity/fast/sensitivities.js';
import { sparsestBasis } from '../../../../src/learning/sparsity/fast/sparsest-basis.js';
import { range } from '../../../../src/math/partition.js';
import { Random } from '../../../../src/math/random.js';

const SAMPLES = 400;
const normals = (rows, columns, random) => Matrix.rand(rows, columns, { random: () => random.normal() });
const rowsOf = (text) => text.split(' ').map((row) => [...row].map(Number));

/** The graph found for an exact mechanism whose latents are mixed at random, back in the true order. */
async function search({ latents, lags, actions = 0, draw = () => [], means, seed = 1 }) {
  const random = new Random(seed);
  const mixing = normals(latents, latents, random)
    .mul(0.25)
    .add(Matrix.eye(latents))
    .mmul(new Matrix(range(latents).map((i) => range(latents).map((j) => +(j === (i + 1) % latents)))));
  const through = (matrix, values) => matrix.mmul(Matrix.columnVector(values)).to1DArray();
  const settings = range(SAMPLES).map(() => range(Math.max(1, lags)).flatMap(() => draw(random)));
  const causes = new Float32Array(settings.flatMap((a) => [...range(lags * latents).map(() => random.normal()), ...a]));
  const problem = {
    latents,
    lags,
    actions,
    causes: causes.length / SAMPLES,
    driving: new Float32Array(settings.flat()),
  };
  const back = inverse(mixing);
  const predict = async (all) =>
    new Float32Array(
      range(SAMPLES).flatMap((s) => {
        const row = [...all.subarray(s * problem.causes, (s + 1) * problem.causes)];
        const past = range(lags).map((lag) => through(back, row.slice(lag * latents, (lag + 1) * latents)));
        return through(mixing, means(past.reverse(), row.slice(row.length - actions)));
      }),
    );
  const contrasts = contrastsOf(problem);
  const measured = await measureSensitivities(problem, contrasts, causes, predict, random);
  const basis = sparsestBasis(measured, Matrix.eye(latents), random);
  const turned = turnSensitivities(measured, basis);
  const selection = selectEdges(edgeEffects(turned, contrasts, actions), lags > 0, {});
  const order = basis
    .mmul(mixing)
    .transpose()
    .to2DArray()
    .map((row) => row.map(Math.abs))
    .map((row) => row.indexOf(Math.max(...row)));
  const { time, action } = selection.graph;
  return {
    time: order.map((i) => order.map((j) => time[i][j])),
    action: order.map((i) => action[i]),
    linear: countLinearLatents(turned, selection.graph),
  };
}

describe('the sparsest basis of an exact mechanism', () => {
  const { sin, tanh } = Math;

  test.each([1, 2, 3])('has its time and action edges (seed %i)', async (seed) => {
    const means = ([z], a) => [
      sin(z[0]) + sin(2 * z[1]),
      sin(z[1] + 1) + tanh(a[0]),
      z[2] + sin(z[3]) + a[1],
      sin(2 * z[3]),
    ];
    const draw = (random) => [random.uniform(-2, 2), random.index(2)];
    const found = await search({ latents: 4, lags: 1, actions: 2, draw, means, seed });
    expect(found).toMatchObject({ time: rowsOf('1100 0100 0011 0001'), action: rowsOf('00 10 01 00') });
  });

  test('joins the edges of all lags', async () => {
    const means = ([last, earlier]) => [sin(last[0]) + tanh(earlier[1]), sin(2 * last[1]), sin(earlier[2])];
    expect((await search({ latents: 3, lags: 2, means })).time).toEqual(rowsOf('110 010 001'));
  });

  test('keeps the faint edges of slow latents', async () => {
    const means = ([z]) => [z[0] + 0.02 * sin(2 * z[1]), z[1] + 0.02 * sin(z[2]), z[2] + 0.02 * sin(z[0] + 1)];
    expect((await search({ latents: 3, lags: 1, means })).time).toEqual(rowsOf('110 011 101'));
  });

  test.each([
    ['with a control', 5],
    ['without one', 4],
  ])('finds the target of each regime, %s', async (_, regimes) => {
    const draw = (random) => ((on) => range(4).map((k) => +(k === on)))(random.index(regimes));
    // Settings that the data never hold would tie all latents together.
    const means = ([z], a) => z.map((value, i) => sin(value + i) + a[i] + 9 * (a.reduce((p, q) => p + q) > 1));
    const found = await search({ latents: 4, lags: 1, actions: 4, draw, means });
    expect(found.action).toEqual(rowsOf('1000 0100 0010 0001'));
  });

  test('shows which latents are linear', async () => {
    const linear = async (bend) =>
      (await search({ latents: 2, lags: 1, means: ([z]) => [bend(z[0]), -0.5 * z[1]] })).linear;
    expect(await linear((value) => value)).toBe(2);
    expect(await linear(sin)).toBe(1);
  });
});

describe('choosing edges', () => {
  const effects = (time, action = time.map(() => [])) => ({ time, action });
  const table = (size, entry) => range(size).map((i) => range(size).map((j) => entry(i, j)));

  test('a weak edge in a quiet row is kept, and noise as large in a loud row is not', () => {
    const sizes = table(6, (i, j) => (i === j ? 1 : i === 0 ? (j === 1 ? 0.1 : 0.01) : i === 5 ? 0.1 : 0.02));
    const { graph } = selectEdges(effects(sizes), true, {});
    expect(graph.time).toEqual(table(6, (i, j) => +(i === j || (i === 0 && j === 1))));
    expect(graph.edgeCount).toMatchObject({ source: 'data', clear: true });
  });

  test('no choice is clear among effects that fade gradually, or that are all large', () => {
    for (const entry of [(i, j) => 0.8 ** ((7 * (4 * i + j)) % 16), (i, j) => (i === j ? 1 : 0.3)]) {
      expect(selectEdges(effects(table(4, entry)), true, {}).graph.edgeCount.clear).toBe(false);
    }
  });

  test('budgets hold for both graphs together, or for each', () => {
    const sizes = effects(
      table(3, (i, j) => (i === j ? 1 - i / 10 : 0.01 + (i + 3 * j) / 1000)),
      [[0.5], [0.4], [0.01]],
    );
    const counts = (budgets) => {
      const { graph } = selectEdges(sizes, true, budgets);
      return [
        graph.time.flat().filter(Boolean).length,
        graph.action.flat().filter(Boolean).length,
        graph.edgeCount.source,
      ];
    };
    expect(counts({})).toEqual([3, 2, 'data']);
    expect(counts({ edges: 4 })).toEqual([3, 1, 'given']);
    expect(counts({ edgesTime: 5, edgesAction: 0 })).toEqual([5, 0, 'given']);
    expect(counts({ edgesTime: 2 })).toEqual([2, 2, 'data']);
  });

  test.each([
    [{}, undefined],
    [{ explainedVariance: 0.5 }, 'explain only 50.0%'],
    [{ overlookedVariance: 0.05 }, 'miss 5.0%'],
    [{ unpredictedLatents: 2 }, 'predict 2 latents'],
    [{ noiseShare: 0.6 }, '60.0% of one latent'],
    [{ overfit: 3 }, 'more samples'],
    [{ linearLatents: 2 }, 'linear'],
  ])('a clear graph with the measures %o has the problem: %s', (changes, problem) => {
    const selections = [selectEdges(effects(table(3, (i, j) => +(i === j))), true, {})];
    const measures = {
      explainedVariance: 0.99,
      overlookedVariance: 0,
      unpredictedLatents: 0,
      overfit: 1,
      linearLatents: 1,
      ...changes,
    };
    const { problems } = judge({ position: { selections, measures }, problem: { latents: 3, lags: 1, actions: 0 } });
    expect(problems).toEqual(problem ? [expect.stringContaining(problem)] : []);
  });

  test('a few tight clusters without time make a poor fit, and wide ones do not', () => {
    const selections = [selectEdges(effects(rowsOf('00 00'), rowsOf('10 01')), false, {})];
    const driving = new Float32Array(rowsOf('00 01 10 11 00').flat());
    const problem = { latents: 2, lags: 0, drives: 2, windows: 5, driving };
    const problems = (leastUnpredicted) =>
      judge({ position: { selections, measures: { leastUnpredicted } }, problem }).problems;
    expect(problems(0.001)).toEqual([expect.stringContaining('4 tight clusters')]);
    expect(problems(0.2)).toEqual([]);
  });
});

test('one-way mixing is taken from the first step of fresh sequences, and otherwise from the residuals', () => {
  const random = new Random(0);
  const mixed = (slope) =>
    normals(4000, 2, random).mmul(
      new Matrix([
        [1, slope],
        [0, 1],
      ]),
    );
  // The second latent has both actions, so it can hide some of the first.
  const graphs = { time: rowsOf('00 00'), action: rowsOf('10 11') };
  expect(unmixing(graphs, mixed(0.3), { first: mixed(0.8), last: mixed(0.8).mul(2) }).get(1, 0)).toBeCloseTo(-0.8, 1);
  expect(unmixing(graphs, mixed(0.3), { first: mixed(0.8), last: mixed(0.8) }).get(1, 0)).toBeCloseTo(-0.3, 1);
});
