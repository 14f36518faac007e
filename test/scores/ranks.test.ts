import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toRanks } from '../../src/scores/ranks.js';
import { toSamples } from '../../src/scores/samples.js';

test('ranks are those found by counting, with ties and at any scale', () => {
  const value = fc.oneof(
    fc.integer({ min: -2, max: 2 }),
    fc.double({ min: -1e300, max: 1e300, noNaN: true }),
    fc.integer({ min: 0, max: 99 }).map((n) => 1 + n * Number.EPSILON),
    fc.integer({ min: 0, max: 99 }).map((n) => n * Number.MIN_VALUE),
  );
  fc.assert(
    fc.property(fc.array(value, { minLength: 2, maxLength: 500, size: 'max' }), (values) => {
      const { data } = toRanks(toSamples({ shape: [values.length], data: Float64Array.from(values) }, 'z'));
      const counted = values.map((a) => values.reduce((sum, b) => sum + (b < a ? 2 : b === a ? 1 : 0), 0));
      expect([...data]).toEqual(counted);
    }),
    { seed: 1, numRuns: 60 },
  );
});
