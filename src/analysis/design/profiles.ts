// Without a cap, only the number of sets of each size matters. A block rules out, for the blocks above it, all subsets
// of its own sets and of those below. Replacing each such family by the first sets in colexicographic order, size by
// size, keeps the families nested and leaves every block at least as many sets. So the search is over counts alone.
import type { Assignment, Block } from './blocks.js';
import type { Spend } from './effort.js';
import { binomial, shadow, subsetAt } from './subsets.js';

/** A number of sets for each size, from 0. Missing entries are 0. */
type Profile = readonly number[];

interface Placement {
  /** The block's own sets, which are the last of each size in `taken`. */
  readonly own: Profile;
  /** The sets that no block above may use. */
  readonly taken: Profile;
}

export type Layout = Map<Block, Placement>;

/** Gives each block the smallest sets left. Stops at the first block that does not fit, so the layout may be short. */
export function greedyLayout(
  blocks: readonly Block[],
  actions: number,
  maxSingletons: (block: Block) => number = () => actions,
): Layout {
  const layout: Layout = new Map();
  for (const block of blocks) {
    const below = takenBelow(block, layout);
    const own = smallestSets(block.latents.length, actions, below, maxSingletons(block));
    if (!own) break;
    layout.set(block, place(own, below));
  }
  return layout;
}

/** `count` sets of at most two neighbouring sizes, none within another or among those taken, as small as can be. */
export function smallestSets(count: number, actions: number, taken: Profile, maxSingletons: number): Profile | null {
  const limit = (size: number) => (size === 1 ? maxSingletons : Infinity);
  for (let size = 1; size <= actions; size++) {
    const [used, usedSmaller] = [taken[size] ?? 0, taken[size - 1] ?? 0];
    const most = Math.min(count, binomial(actions, size) - used, limit(size));
    const allSmaller = binomial(actions, size - 1);
    for (let larger = Math.max(1, count - allSmaller + usedSmaller); larger <= most; larger++) {
      const free = allSmaller - Math.max(usedSmaller, shadow(used + larger, size));
      if (count - larger > Math.min(free, limit(size - 1))) continue;
      return [...new Array<number>(size - 1).fill(0), count - larger, larger];
    }
  }
  return null;
}

/** A layout of all the blocks, or `null` if there is none. */
export function searchLayout(blocks: readonly Block[], actions: number, spend: Spend): Layout | null {
  const lastUse = new Map<Block, number>();
  blocks.forEach((block, position) => block.below.forEach((lower) => lastUse.set(lower, position)));
  const chainAbove = new Map<Block, number>();
  for (const block of blocks.toReversed()) {
    const length = (chainAbove.get(block) ?? 0) + block.latents.length;
    for (const lower of block.below) chainAbove.set(lower, Math.max(length, chainAbove.get(lower) ?? 0));
  }

  const layout: Layout = new Map();
  const seen = new Set<string>();
  const choices = (block: Block) => placements(block.latents.length, actions, takenBelow(block, layout), spend);
  const stack = [choices(blocks[0])];
  while (stack.length > 0) {
    const position = stack.length - 1;
    const { done, value } = stack[position].next();
    if (done) {
      stack.pop();
      continue;
    }
    const free = value.taken.reduce((left, count) => left - count, 2 ** actions);
    if (free < (chainAbove.get(blocks[position]) ?? 0)) continue;
    layout.set(blocks[position], value);
    if (position === blocks.length - 1) return layout;
    // What follows depends only on the blocks that still have one above them to come.
    const live = blocks.filter((block, at) => at <= position && (lastUse.get(block) ?? 0) > position);
    const state = `${position} ${live.map((block) => layout.get(block)!.taken.join()).join(' ')}`;
    spend(blocks.length + 4 * state.length + 100);
    if (seen.size < seen.add(state).size) stack.push(choices(blocks[position + 1]));
  }
  return null;
}

export function assignmentOf(layout: Layout): Assignment {
  const assignment: Assignment = new Map();
  for (const [{ latents }, { own, taken }] of layout) {
    const sets = own.flatMap((count, size) =>
      Array.from({ length: count }, (_, k) => subsetAt(taken[size] - count + k, size)),
    );
    latents.forEach((latent, position) => assignment.set(latent, sets[position]));
  }
  return assignment;
}

/** Every way to place a block that a smaller set could not plainly improve, those with small sets first. */
function* placements(count: number, actions: number, below: Profile, spend: Spend): Generator<Placement, void> {
  const own = new Array<number>(actions + 1).fill(0);
  function* choose(size: number, left: number, takenLarger: number): Generator<Placement, void> {
    if (left === 0) yield place(own.slice(), below);
    if (left === 0 || size === 0) return;
    const used = Math.max(below[size] ?? 0, shadow(takenLarger, size + 1));
    const most = Math.min(left, binomial(actions, size) - used);
    spend(40 + 4 * most);
    for (own[size] = 0; own[size] <= most; own[size]++) {
      const taken = used + own[size];
      // A last set with a subset of its own could give way to that subset.
      if (own[size] > 0 && shadow(taken, size) > Math.max(shadow(taken - 1, size), below[size - 1] ?? 0)) continue;
      yield* choose(size - 1, left - own[size], taken);
    }
    own[size] = 0;
  }
  yield* choose(actions, count, 0);
}

function takenBelow(block: Block, layout: Layout): Profile {
  const taken = [1];
  for (const lower of block.below) {
    layout.get(lower)!.taken.forEach((count, size) => (taken[size] = Math.max(count, taken[size] ?? 0)));
  }
  return taken;
}

function place(own: Profile, below: Profile): Placement {
  const taken = new Array<number>(Math.max(own.length, below.length));
  for (let size = taken.length - 1; size >= 0; size--) {
    taken[size] = Math.max(below[size] ?? 0, shadow(taken[size + 1] ?? 0, size + 1)) + (own[size] ?? 0);
  }
  return { own, taken };
}
