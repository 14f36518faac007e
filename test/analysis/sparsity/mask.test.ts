import fc from 'fast-check';
import { det, fraction, inv, multiply } from 'mathjs';
import { expect, test } from 'vitest';
import { separation } from '../../../src/analysis/sparsity/explain.js';
import { blockOrder, blocksOf, consistencyMask } from '../../../src/analysis/sparsity/mask.js';
import { bitsFromRows, bitsToRows, transposeBits } from '../../../src/math/bit-matrix.js';
import { range } from '../../../src/math/partition.js';
import { Random } from '../../../src/math/random.js';

/** Few kinds of latent, so that masks are neither empty nor full, and sizes on both sides of a word. */
const graphs = (most: number) =>
  fc
    .tuple(fc.integer({ min: 1, max: most }), fc.nat(3), fc.integer({ min: 1, max: 8 }), fc.nat())
    .map(([size, actions, kinds, seed]) => {
      const random = new Random(seed);
      const [density, noise] = [random.uniform(), random.uniform() < 0.5 ? 0 : 0.01];
      const kindOf = range(size).map(() => random.index(kinds));
      const pattern = range(kinds).map(() => range(kinds + actions).map(() => Number(random.uniform() < density)));
      const time = kindOf.map((child) =>
        kindOf.map((parent) => pattern[child][parent] ^ Number(random.uniform() < noise)),
      );
      const action = kindOf.map((child) => pattern[child].slice(kinds));
      const bits = { time: bitsFromRows(time), action: bitsFromRows(action, actions) };
      return { time, action, bits, random, mask: consistencyMask(bits.time, bits.action) };
    });

const transposed = (rows: number[][]) => rows[0].map((_, j) => rows.map((row) => row[j]));
/** [1 - S (1 - S)ᵀ]⁺ */
const consistent = (s: number[][]) =>
  s.map((a) => s.map((b) => Math.max(0, 1 - a.reduce((sum, x, k) => sum + x * (1 - b[k]), 0))));

test('the mask is the product of the three consistency patterns', () => {
  fc.assert(
    fc.property(graphs(70), ({ time, action, bits, mask }) => {
      const [parents, children, actions] = [time, transposed(time), action].map(consistent);
      expect(bitsToRows(transposeBits(bits.time)).join()).toBe(transposed(time).join());
      expect(bitsToRows(mask).join()).toBe(
        parents.map((row, i) => row.map((x, j) => x * children[i][j] * actions[i][j])).join(),
      );
    }),
  );
});

test('invertible matrices within the mask form a group', () => {
  fc.assert(
    fc.property(graphs(6), ({ mask, random }) => {
      const allowed = bitsToRows(mask);
      const draw = () => allowed.map((row) => row.map((bit) => fraction(bit * (1 + random.index(50)))));
      const [a, b] = [draw(), draw()];
      fc.pre(Number(det(a)) !== 0);
      const isWithin = (matrix) =>
        matrix.every((row, i) => row.every((entry, j) => allowed[i][j] === 1 || Number(entry) === 0));
      expect(allowed.every((row, i) => row[i] === 1)).toBe(true);
      expect(isWithin(multiply(a, b))).toBe(true);
      expect(isWithin(inv(a))).toBe(true);
    }),
  );
});

test('every zero of the mask, and nothing else, has a parent, child or action that forces it', () => {
  fc.assert(
    fc.property(graphs(8), ({ time, action, bits, mask }) => {
      const named = { ...bits, latents: time.map((_, i) => `z${i}`), actions: action[0].map((_, i) => `a${i}`) };
      bitsToRows(mask).forEach((row, i) =>
        row.forEach((bit, j) => {
          const reason = separation(named, i, j);
          expect(reason === undefined).toBe(bit === 1);
          const has = reason && { parent: time, child: transposed(time), action }[reason.kind];
          if (has) expect([has[i][reason.index], has[j][reason.index]]).toEqual([1, 0]);
        }),
      );
    }),
  );
});

test('the blocks and their order give back the mask, and no pair of the order is spare', () => {
  fc.assert(
    fc.property(graphs(12), ({ mask }) => {
      const blocks = blocksOf(mask);
      const order = blockOrder(mask, blocks);
      const reaches = (pairs, a, b) => a === b || pairs.some(([from, to]) => from === a && reaches(pairs, to, b));
      const blockOf = range(mask.rows).map((latent) => blocks.findIndex((block) => block.includes(latent)));
      expect(blockOf.map((a) => blockOf.map((b) => Number(reaches(order, a, b))))).toEqual(bitsToRows(mask));
      order.forEach(([a, b], k) => expect(reaches(order.toSpliced(k, 1), a, b)).toBe(false));
    }),
  );
});
