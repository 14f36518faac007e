import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fewestActions } from '../../../src/analysis/design/fewest-actions.js';
import { bitsFromRows } from '../../../src/math/bit-matrix.js';
import { Budget } from '../../../src/math/budget.js';

const range = (length) => Array.from({ length }, (_, i) => i);
const maskOf = (size, mayDepend) => range(size).map((i) => range(size).map((j) => Number(mayDepend(i, j))));
const dense = (size) => maskOf(size, () => true);
/** Blocks of these sizes; in a chain, each may also depend on those before it. */
function blocks(sizes, chain = false) {
  const block = sizes.flatMap((size, position) => range(size).map(() => position));
  return maskOf(block.length, (i, j) => block[i] === block[j] || (chain && block[i] > block[j]));
}

/** Runs the search, and checks that its actions keep the cap and separate every open pair. */
function design(mask, options: { targets?: number[]; maxTargets?: number } & Record<string, unknown> = {}) {
  const result = fewestActions(bitsFromRows(mask), { budget: Budget.ofSeconds(600), ...options });
  const sets = mask.map((_, i) => range(result.actions.length).filter((a) => result.actions[a].includes(i)));
  const open = (options.targets ?? range(mask.length)).filter((i) =>
    mask[i].some((entry, j) => entry && i !== j && sets[i].every((action) => sets[j].includes(action))),
  );
  expect(open).toEqual([]);
  expect(result.actions.filter((action) => action.length > (options.maxTargets ?? Infinity))).toEqual([]);
  expect(result.lowerBound).toBeLessThanOrEqual(result.actions.length);
  return { ...result, count: result.actions.length };
}

/** Tries all sets for each latent in turn, knowing nothing of blocks or bounds. */
function bruteForce(mask, targets, cap) {
  const needs = (i, j) => i !== j && mask[i][j] && targets.includes(i);
  for (let count = 0; ; count++) {
    const extend = (sets, used) => {
      const i = sets.length;
      if (i === mask.length) return true;
      // Actions that no latent has yet are alike, so they come into use in order.
      return range(2 ** count).some((set) => {
        if ((set >> used) & ((set >> used) + 1)) return false;
        if (sets.some((other, j) => (needs(i, j) && !(set & ~other)) || (needs(j, i) && !(other & ~set)))) return false;
        const next = [...sets, set];
        if (range(count).some((a) => next.filter((other) => (other >> a) & 1).length > cap)) return false;
        return extend(next, Math.max(used, 32 - Math.clz32(set)));
      });
    };
    if (extend([], 0)) return count;
  }
}

/** Latents with a few features each; one may depend on another that has all of its features. */
const masks = (maxLength) =>
  fc
    .array(fc.integer({ min: 0, max: 7 }), { minLength: 2, maxLength, size: 'max' })
    .map((features) => maskOf(features.length, (i, j) => (features[i] & ~features[j]) === 0));

describe('against brute force', () => {
  test('for all latents', () => {
    fc.assert(
      fc.property(masks(8), (mask) => {
        expect(design(mask)).toMatchObject({ count: bruteForce(mask, range(mask.length), Infinity), optimal: true });
      }),
    );
  });

  test('for targets, with a cap', () => {
    fc.assert(
      fc.property(masks(7), fc.subarray(range(7)), fc.integer({ min: 1, max: 4 }), (mask, spared, maxTargets) => {
        const targets = range(mask.length).filter((i) => !spared.slice(0, 2).includes(i));
        const count = bruteForce(mask, targets, maxTargets);
        expect(design(mask, { targets, maxTargets })).toMatchObject({ count, optimal: true });
      }),
    );
  });

  test('a search that is cut short still separates, and its bound holds', () => {
    fc.assert(
      fc.property(masks(6), fc.integer({ min: 2, max: 6 }), (mask, maxTargets) => {
        const least = bruteForce(mask, range(mask.length), maxTargets);
        const { count, lowerBound, optimal } = design(mask, { maxTargets, effort: 0 });
        expect(lowerBound).toBeLessThanOrEqual(least);
        if (optimal) expect(count).toBe(least);
      }),
    );
  });
});

test.each([
  ['an identity mask', blocks([1, 1, 1]), {}, 0],
  ['a dense block of 35', dense(35), {}, 7],
  ['a dense block of 36', dense(36), {}, 8],
  ['a dense block of 500', dense(500), {}, 12],
  ['one target', dense(6), { targets: [2] }, 1],
  ['a chain of 256', blocks(range(256).fill(1), true), {}, 8],
  ['a chain of 257', blocks(range(257).fill(1), true), {}, 9],
  ['a block of 4 above a block of 6', blocks([6, 4], true), {}, 4],
  ['a block of 4 between blocks of 6', blocks([6, 4, 6], true), {}, 5],
  ['500 pairs', blocks(range(500).fill(2)), {}, 2],
  ['500 pairs, 7 targets each', blocks(range(500).fill(2)), { maxTargets: 7 }, 143],
  ['a dense block of 300, 1 target each', dense(300), { maxTargets: 1 }, 300],
  ['a dense block of 300, 2 targets each', dense(300), { maxTargets: 2 }, 300],
  // Completely separating systems: 2n/k actions once n is at least k(k + 1)/2.
  ['a dense block of 300, 7 targets each', dense(300), { maxTargets: 7 }, 86],
  ['a dense block of 55, 10 targets each', dense(55), { maxTargets: 10 }, 11],
  ['a dense block of 35, 15 targets each', dense(35), { maxTargets: 15 }, 7],
])('%s is solved and proved', (_, mask, options, count) => {
  expect(design(mask, options)).toMatchObject({ count, optimal: true, lowerBound: count });
});

test('the same input gives the same actions', () => {
  const mask = blocks([40, 25, 9, 3], true);
  expect(design(mask, { maxTargets: 5, effort: 0.05 })).toEqual(design(mask, { maxTargets: 5, effort: 0.05 }));
});

test('a spent budget gives a design without a claim', () => {
  expect(design(dense(200), { maxTargets: 9, budget: Budget.ofSeconds(0) })).toMatchObject({ optimal: false });
});
