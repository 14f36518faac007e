import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../../src/math/budget.js';
import { check, reportOf } from '../checking.js';
import { rank } from '../mechanisms/brute-force.js';

const sparsity = (...lines: string[]) => check(lines.join('\n')).sparsity;
const variability = (...lines: string[]) =>
  Object.values(sparsity(...lines).variability)
    .map(({ status }) => status)
    .join(' ');

describe('the edges of next', () => {
  test.each([
    ['x * y - y * x', 0],
    ['(x + y)^2 - y^2 - 2 * x * y', 0],
    ['log(exp(x) * exp(y)) - y', 0],
    ['relu(y) - relu(-y) - y', 0],
    ['relu(y - 1000)', 1],
    ['abs(y) / y', 1],
    ['exp(-1000000 * (y - 9)^2)', 1],
    ['sin(y)^2 + 1e-40 * y + cos(y)^2', 1],
    ['lag(y, 3)', 1],
  ])('%s', (term, edge) => {
    expect(sparsity('latent x, y', `next x = sin(x) + ${term}`, 'y -> y').time[0]).toEqual([1, edge]);
  });

  test('follow the declared values and intervals', () => {
    expect(sparsity('latent x', 'action on in {0, 1}', 'next x = x + on^2 - on').action).toEqual([[0]]);
    expect(sparsity('latent x', 'action a in (-2, -1)', 'next x = x + relu(a)').action).toEqual([[0]]);
    const product = Array.from({ length: 14 }, (_, i) => `on[${i + 1}]`).join(' * ');
    expect(sparsity('latent x', 'action on[14] in {0, 1}', `next x = x + ${product}`).action[0]).not.toContain(0);
  });

  test('must agree with declared edges', () => {
    const codes = (line: string) =>
      reportOf(`latent x, y\nnext x = sin(x)\nnext y = sin(y) + x^2\n${line}`).diagnostics.map(({ code }) => code);
    expect(codes('x -> y')).toEqual([]);
    expect(codes('y -> x')).toEqual(['edge-conflict']);
    expect(codes('graph time = [1, 0; 0, 1]')).toEqual(['edge-conflict']);
  });
});

describe('linear, time and action variability', () => {
  test.each([
    ['one linear edge', 'holds holds holds', ['latent x, y', 'next x = 2 * x', 'next y = sin(y)']],
    [
      'constants from separate groups',
      'holds fails holds',
      ['latent x, y', 'next x = sin(x)^2 + y^3', 'next y = x + cos(x)^2 + y'],
    ],
    ['constants at different lags', 'holds holds holds', ['latent x, y', 'next x = x', 'next y = lag(y, 2)']],
    [
      'three sines of one frequency',
      'fails holds fails',
      ['latent z[3]', 'action a', 'next z[i] = sin(a + i) for i in 1..3'],
    ],
    [
      'two sines of one frequency',
      'holds holds holds',
      ['latent z[2]', 'action a', 'next z[i] = sin(a + i) for i in 1..2'],
    ],
    ['enough doses', 'holds holds holds', ['latent z[2]', 'action a in {0, 1/3, 1}', 'next z[i] = a^i for i in 1..2']],
    [
      'one-hot without a control',
      'holds holds fails',
      ['latent z[2]', 'action k[2] onehot', 'next z[i] = sin(z[i]) + k[i] for i in 1..2'],
    ],
    [
      'one-hot with a control',
      'holds holds holds',
      ['latent z[40]', 'action k[40] onehot or none', 'next z[i] = k[i] for i in 1..40'],
    ],
    [
      'flags that move together',
      'holds holds fails',
      ['latent z[2]', 'action k[2] in {0, 1}', 'where k[1] == k[2]', 'next z[i] = sin(z[i]) + k[i] for i in 1..2'],
    ],
    [
      'a kink that `where` hides',
      'fails holds fails',
      ['latent x, y', 'action a', 'where a > 0', 'next x = a', 'next y = relu(a)'],
    ],
    [
      'kinks close together',
      'holds holds holds',
      ['latent z[4]', 'action a', 'next z[i] = relu(a - 2 - i / 1000) for i in 1..4'],
    ],
    [
      'saturating steps',
      'holds holds holds',
      ['latent z[5]', 'action a', 'next z[i] = tanh(30 * (a - i / 5)) for i in 1..5'],
    ],
    [
      'twenty close sines on a short interval',
      'holds holds holds',
      ['latent z[20]', 'action a in (-0.5, 0.5)', 'next z[i] = sin((i + 2) / pi * a + i) for i in 1..20'],
    ],
    ['too few settings, without next', 'fails holds fails', ['latent x, y', 'action on in {0, 1}', 'on -> x, y']],
    ['a single setting', 'fails unknown fails', ['latent x, y', 'action a in {1}', 'a -> x', 'y -> y']],
    [
      'a bare graph',
      'unknown unknown unknown',
      ['latent x, y', 'action on in {0, 1}', 'on -> x, y', 'x -> x', 'y -> y'],
    ],
  ])('%s', (_, expected, lines) => {
    expect(variability(...lines)).toBe(expected);
  });

  test('a term without the action counts only by where it is defined', () => {
    const withTerm = (term: string) =>
      sparsity('latent x, y', 'action a', `next x = a * y + ${term}`, 'next y = a * abs(y)').variability.action.status;
    expect(withTerm('sin(y)')).toBe('holds');
    expect(withTerm('log(y)')).toBe('fails');
  });

  test('mixtures of independent functions vary exactly when their weights have full rank, and a witness cancels', () => {
    const row = fc
      .array(fc.integer({ min: -2, max: 2 }), { minLength: 3, maxLength: 3 })
      .filter((weights) => weights.some(Boolean));
    fc.assert(
      fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
        const means = rows.map(
          ([p, q, r], i) => `next z[${i + 1}] = ${p} * tanh(a) + ${q} * a^2 + ${r} * sin(a) + ${i}`,
        );
        const { linear, action } = sparsity(`latent z[${rows.length}]`, 'action a', ...means).variability;
        expect([linear.status, action.status]).toEqual(Array(2).fill(rank(rows) === rows.length ? 'holds' : 'fails'));
        const { rows: labels = [], values = [] } = action.witness?.matrix ?? {};
        const total = (k: number) =>
          labels.reduce((sum, label, i) => sum + values[i][0] * rows[Number(/\d/.exec(label)) - 1][k], 0);
        for (const k of [0, 1, 2]) expect(total(k)).toBeCloseTo(0, 7);
      }),
      { numRuns: 40 },
    );
  });
});

describe('the guarantee', () => {
  const chain = 'latent x, y\nx -> x, y\ny -> y';
  const claim = (text: string, options = {}) =>
    reportOf(`${text}\nexpect identified all`, options).diagnostics.find(({ code }) => code.endsWith('claim'));

  test('lists what it assumes', () => {
    const { guarantee } = sparsity(chain);
    expect(guarantee.identified).toEqual(['x', 'y']);
    expect(guarantee.assumed.join()).toMatch(/Linear variability.*Time variability.*injective/);
    expect(claim(chain)).toBeUndefined();
  });

  test.each([
    ['next x = x\nnext y = x + y', /nonlinearity/],
    ['observe o = x + y', /Add outputs/],
    ['noise x = 0.1 + y^2', /Keep the noise of x fixed/],
  ])('is void with %s, and says what would restore it', (extra, remedy) => {
    const report = reportOf(`${chain}\n${extra}`);
    expect([report.sparsity.identified, report.sparsity.guarantee.identified, report.outcome]).toEqual([
      ['x', 'y'],
      [],
      'bad',
    ]);
    expect(claim(`${chain}\n${extra}`)).toMatchObject({ severity: 'error', message: expect.stringMatching(remedy) });
  });

  test('noise that only seems to vary does not void it', () => {
    expect(sparsity(chain, 'noise x = sin(y)^2 + cos(y)^2').guarantee.identified).toEqual(['x', 'y']);
  });

  test('a claim that the time ran out on is a warning, and an error if strict', () => {
    const model = 'latent z[30]\nnext z[i] = sum(sin(i * z[j]) for j in 1..i) for i in 1..30';
    expect(claim(model)).toBeUndefined();
    expect(claim(model, { budget: Budget.ofSeconds(0) })).toMatchObject({
      severity: 'warning',
      code: 'undecided-claim',
    });
    expect(claim(model, { budget: Budget.ofSeconds(0), strict: true })).toMatchObject({ severity: 'error' });
  });

  test('a domain without points gets a warning', () => {
    expect(reportOf('latent x\nx -> x\nwhere x > 1\nwhere x < 0').diagnostics).toMatchObject([
      { code: 'empty-domain', line: 3 },
    ]);
  });

  test('a mechanism without a value on part of the domain gets a warning', () => {
    expect(reportOf('latent x\nnext x = log(x)').diagnostics).toMatchObject([{ code: 'undefined-value', line: 2 }]);
  });
});
