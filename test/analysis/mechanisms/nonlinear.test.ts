import fc from 'fast-check';
import { derivative, evaluate } from 'mathjs';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../../src/math/budget.js';
import { check, statuses } from '../checking.js';
import { rank } from './brute-force.js';

const generator = (declarations: string, outputs: string[], options = {}) =>
  check([declarations, ...outputs.map((output, i) => `observe o${i + 1} = ${output}`)].join('\n'), options).mechanisms;
const PAIR = 'latent x, y';
const PLANE = 'latent x, y\nfactor f = x, y';

describe('Type H irreducibility', () => {
  test.each([
    ['splits only over the complex numbers', ['x^2 - y^2', 'x * y'], 'holds'],
    ['has a centre but no split', ['x^2', 'x * y'], 'holds'],
    ['splits along irrational directions', ['x^2 + 2 * y^2', 'x * y'], 'fails'],
    ['is one saddle', ['x * y'], 'fails'],
    ['has a flat direction', ['(x + y)^2', 'exp(x + y)'], 'fails'],
  ])('a factor that %s', (_, outputs, status) => {
    expect(generator(PLANE, ['x', 'y', ...outputs]).types.H2.irreducible.status).toBe(status);
  });

  test('a hidden split is found whole, and its basis makes every Hessian block diagonal', () => {
    const entries = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 4, maxLength: 4 });
    fc.assert(
      fc.property(
        fc.array(entries, { minLength: 4, maxLength: 4 }).filter((rows) => rank(rows) === 4),
        (rows) => {
          const names = ['p', 'q', 'r', 's'];
          const [u, v, w, t] = rows.map((row) => `(${row.map((weight, j) => `${weight} * ${names[j]}`).join(' + ')})`);
          const outputs = [
            `${u}^2 - ${v}^2 + ${w}^2`,
            `${u} * ${v} + 2 * ${t}^2`,
            `${w}^2 - ${t}^2`,
            `3 * ${t}^2 + ${w}^2`,
          ];
          const { irreducible, finest } = generator('latent p, q, r, s\nfactor f = p, q, r, s', [...names, ...outputs])
            .types.H2;
          expect(finest.map(({ directions, latents }) => (directions ?? latents).length).sort()).toEqual([1, 1, 2]);
          const { matrix, parts } = irreducible.witness;
          const direction = (label) =>
            matrix
              ? matrix.values.map((row) => row[matrix.columns.indexOf(label)])
              : names.map((name) => Number(name === label));
          for (const output of outputs) {
            const at = (vector) => evaluate(output, Object.fromEntries(names.map((name, j) => [name, vector[j]])));
            const [a, b] = [direction(parts[0][0]), direction(parts[1].at(-1))];
            expect(at(a.map((entry, j) => entry + b[j])) - at(a) - at(b)).toBeCloseTo(0, 4);
          }
        },
      ),
      { numRuns: 20 },
    );
  });
});

describe('every point', () => {
  test('0 is probed where the domain has it', () => {
    expect(generator('latent x', ['x^3']).fullRank).toMatchObject({
      status: 'fails',
      evidence: 'exact',
      witness: { point: { x: 0 } },
    });
    expect(generator('latent x in (1, 2)', ['x^3']).fullRank).toMatchObject({
      status: 'holds',
      evidence: 'sampled',
      samples: 24,
    });
  });

  test('a fold between the samples is found', () => {
    const { fullRank } = generator('latent x in (0, 3)', ['sin(x)']);
    expect(fullRank.status).toBe('fails');
    expect(fullRank.witness.point.x).toBeCloseTo(Math.PI / 2, 4);
  });

  test('a far or narrow piece is visited', () => {
    for (const piece of ['relu(x - 300)', 'relu(0.001 - abs(x - 4))']) {
      expect(generator(PAIR, ['x', 'y', `${piece} * y`]).types.D.independent.status).toBe('fails');
    }
  });

  test('separability must hold in every piece', () => {
    expect(generator(PAIR, ['x', 'y', 'x^2 + y^2', 'relu(x)^4', 'relu(y)^4']).types.H2.separable.status).toBe('fails');
    expect(
      generator('latent x, y in (1, 2)', ['x', 'y', 'x^2 + y^2', 'relu(x)^4', 'relu(y)^4']).types.H2.separable.status,
    ).toBe('holds');
  });

  test('rank lost under occlusion is counted, and `where` removes it', () => {
    const outputs = ['x', 'max(x, y)'];
    const { fullRank, rankLoss } = generator(PAIR, outputs);
    expect(fullRank.witness.point.x).toBeGreaterThan(fullRank.witness.point.y);
    expect(rankLoss.points).toBeGreaterThan(0);
    expect(rankLoss.points).toBeLessThan(rankLoss.of);
    expect(generator(`${PAIR}\nwhere y > x`, outputs)).toMatchObject({
      fullRank: { status: 'holds' },
      global: { status: 'holds' },
    });
  });

  test('a domain that may be disconnected leaves the global question open', () => {
    expect(generator(`${PAIR}\nwhere (x - y)^2 > 1`, ['x', 'y']).global.status).toBe('unknown');
    expect(generator(PAIR, ['1 / x', 'y']).global.status).toBe('unknown');
  });
});

describe('zeros', () => {
  test.each(['1e-9', '1e-30', '1e-100'])('%s beside a cancellation is not zero', (size) => {
    expect(generator(PAIR, [`x + (sin(y)^2 + ${size} * y) + cos(y)^2`, 'y']).types.D.independent.status).toBe('fails');
  });

  test('a term that a sum absorbs is never the ground of a failure', () => {
    const rank = (steepness: number) =>
      generator('latent x, y in (1, 2)', [`x + y + sigmoid(${steepness} * x)`, 'x + y']).fullRank.status;
    expect([rank(100), rank(10000)]).toEqual(['holds', 'unknown']);
  });

  test('values beyond the range of doubles are no obstacle', () => {
    expect(generator('latent x, y in (1000, 1001)', ['exp(x)', 'exp(-y)']).types.D.identifiable.status).toBe('holds');
  });

  test('polynomial identities are proved, and others only sampled', () => {
    expect(generator(PAIR, ['(x + y)^2 - y * (2 * x + y) + exp(x)', 'y']).types.D.independent).toMatchObject({
      status: 'holds',
      evidence: 'exact',
    });
    expect(generator(PAIR, ['x + sin(2 * y) - 2 * sin(y) * cos(y)', 'y']).types.D.independent).toMatchObject({
      status: 'holds',
      evidence: 'sampled',
    });
  });

  test('a tolerance ignores the tails of a soft renderer, and says so', () => {
    const scene =
      'latent x in (2, 4)\nlatent y in (16, 18)\nobserve px[i] = exp(-(i - x)^2 * 3) + exp(-(i - y)^2 * 3) for i in 1..20';
    expect(check(scene).mechanisms.types.D.independent.status).toBe('fails');
    const { independent } = check(scene, { tolerance: 1e-3 }).mechanisms.types.D;
    expect(independent).toMatchObject({ status: 'holds', evidence: 'approximate' });
    expect(independent.ignored).toBeGreaterThan(0);
    expect(independent.ignored).toBeLessThan(1e-3);
  });
});

describe('Type H independence', () => {
  test('zero Hessians are not additivity', () => {
    expect(statuses(generator(PAIR, ['x', 'y', 'relu(x + y)']))).toMatchObject({
      'H2.independent': 'fails',
      'H3.independent': 'fails',
    });
    expect(statuses(generator(PAIR, ['x', 'y', 'relu(x) + abs(y)']))).toMatchObject({ 'H2.independent': 'holds' });
    expect(statuses(generator(PAIR, ['x', 'y', 'relu(x) + x * y']))).toMatchObject({
      'H2.independent': 'fails',
      'H3.independent': 'holds',
    });
  });

  test('an output that passes from one factor to another is disjoint at each point, but not additive', () => {
    expect(statuses(generator(PAIR, ['x', 'y', 'max(x, y)']))).toMatchObject({
      'D.independent': 'holds',
      'H2.independent': 'fails',
    });
  });

  test('any order can be asked for', () => {
    const verdicts = statuses(generator(PAIR, ['x', 'y', 'x^2 * y^2'], { orders: [4, 5] }));
    expect(verdicts).toMatchObject({ 'H4.independent': 'fails', 'H5.independent': 'holds' });
  });

  test("the witness's value and formula are the derivative that mathjs finds", () => {
    const output = 'sin(x * y) / (2 + x^2)';
    const { point, value } = generator(PAIR, ['x', 'y', output]).types.H2.independent.witness;
    expect(value).toBeCloseTo(derivative(derivative(output, 'x'), 'y').evaluate(point), 8);
    const { witness } = generator(PAIR, ['x', 'y', 'exp(x) * y^3']).types.H2.independent;
    expect(evaluate(witness.formula.split(' = ')[1], witness.point)).toBeCloseTo(witness.value, 8);
  });
});

test('the contrast of Example 2 is 1, and the finest factors merge and split', () => {
  expect(generator(PAIR, ['x', 'x', 'x + y', 'y', 'y']).interaction.contrast).toBe(1);
  const { finest } = generator('latent x, y, z\nfactor f = x, y', ['x', 'y', 'z', 'y + z']).types.D;
  expect(finest).toEqual([{ latents: ['x'] }, { latents: ['y', 'z'] }]);
});

test('a search that runs out of time, or is cancelled, gives unknown', () => {
  const dense =
    'latent s[14]\nfactor f = s\nobserve x[r] = sum(sin(r * j^2 + r^2) * s[j] for j in 1..14) for r in 1..60';
  const report = check(dense, { budget: Budget.ofSeconds(0.3) });
  expect([report.outOfTime, report.mechanisms.types.S.irreducible.status, report.mechanisms.types.S.rhoPlus]).toEqual([
    true,
    'unknown',
    null,
  ]);
  expect(check(dense, { budget: Budget.ofSeconds(1000, () => true) }).mechanisms.types.S.identifiable.status).toBe(
    'unknown',
  );
});

test('the same seed gives the same report, and another seed other points', () => {
  const at = (seed: number) => generator(PAIR, ['x', 'y', 'sin(x * y)'], { seed });
  expect(at(3)).toEqual(at(3));
  expect(at(4).types.D.independent.witness.point).not.toEqual(at(3).types.D.independent.witness.point);
});
