import { expect, test } from 'vitest';
import { summaryOf } from './made-up-sweep.js';

test('poor fits stay in the means, and failures stay out', async () => {
  const runs = [{ mcc: 0.9 }, { mcc: 0.7 }, { mcc: 0.2, poor: true }, { cause: 'It blew up.' }];
  const [{ scores, counts }] = (await summaryOf([], [[[], runs]])).rows;
  expect(scores.mcc).toEqual({
    mean: expect.closeTo(0.6, 12),
    deviation: expect.closeTo(Math.sqrt(0.13), 12),
    count: 3,
  });
  expect(counts).toMatchObject({ planned: 4, finished: 3, poor: 1, failed: 1 });
});

test('UDR is the median over pairs that saw the same data', async () => {
  const { rows } = await summaryOf(
    ['case'],
    [
      [['one'], [{ angle: 0 }, { angle: 0.1 }, { angle: 0.4 }, { angle: 0.7, data: 'other' }]],
      [['two'], [{ data: 'one' }, { data: 'other' }]],
    ],
  );
  expect(rows.map(({ udr }) => udr)).toEqual([expect.closeTo(Math.cos(0.3), 5), null]);
});

test('the budget is the fewest edges whose seeds agree best, unless they agree on too few edges or poor fits', async () => {
  const budget = (edges, angle, poor = false) => [[String(edges)], [0, angle].map((angle) => ({ angle, edges, poor }))];
  const rows = [budget(8, 0.6), budget(1, 0), budget(2, 0, true), budget(3, 0.5), budget(4, 0.21), budget(6, 0.2)];
  const [{ chosen, points }] = (await summaryOf(['edges'], rows)).budgets;
  expect(chosen).toBe(4);
  expect(points.filter(({ eligible }) => eligible).map(({ value }) => value)).toEqual([3, 4, 6, 8]);
  expect((await summaryOf(['edges'], rows.slice(1, 4))).budgets[0].reason).toMatch(/^Only edges 3 is left/);
  expect((await summaryOf(['edges'], rows.slice(1, 3))).budgets[0].chosen).toBeNull();
});
