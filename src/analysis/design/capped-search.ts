import { getBit } from '../../math/bit-matrix.js';
import { range } from '../../math/partition.js';
import type { CappedProblem } from './balance.js';
import { chainPartition, latentsOf, type Assignment } from './blocks.js';
import { EdgeBounds } from './bounds.js';
import type { Spend } from './effort.js';

/** Sets are the bits of one number, and the search recurses once for each edge. */
export const SEARCH_LIMITS = { actions: 30, latents: 120 };

/**
 * Tries every assignment, and gives `null` if none keeps the cap. Of those that differ only by the order of actions, or
 * of the latents in a block, it tries one: sets ascend in a block, and actions with equal targets are taken in order.
 */
export function searchCapped({ mask, groups, cap }: CappedProblem, actions: number, spend: Spend): Assignment | null {
  const blocks = groups.flat();
  const bounds = new EdgeBounds(blocks, actions, cap);
  const chains = chainPartition(blocks);
  const latents = latentsOf(blocks);
  const steps = blocks.flatMap((block, position) => {
    const later = new Set(blocks.slice(position + 1));
    const edgesLater = bounds.ofChains(chains.map((chain) => chain.filter((other) => later.has(other))));
    return block.latents.map((latent, k) => ({
      edgesLater,
      followsTwin: k > 0,
      leftInBlock: block.latents.length - k,
      rivals: latents.slice(0, latents.indexOf(latent)).flatMap((other, at) => (getBit(mask, latent, other) ? at : [])),
    }));
  });
  const sets = new Int32Array(latents.length);
  const sizes = new Int32Array(latents.length);
  const loads = new Int32Array(actions);

  /** Bit a of `tied`: action a has had the same targets as action a - 1. `spent`: the block's singletons. */
  function assign(at: number, free: number, tied: number, spent: number): boolean {
    if (at === latents.length) return true;
    const { edgesLater, followsTwin, leftInBlock, rivals } = steps[at];
    if (!followsTwin) spent = 0;
    let usable = 0;
    for (let action = 0; action < actions; action++) if (!((spent >>> action) & 1)) usable += cap - loads[action];
    const largest = Math.min(actions, Math.min(usable, free - edgesLater) / leftInBlock);

    function extend(set: number, from: number, missing: number): boolean {
      spend(actions + 2 * rivals.length);
      if (missing === 0) {
        if (followsTwin && sizes[at] === sizes[at - 1]) {
          const difference = set ^ sets[at - 1];
          if (difference & -difference & set) return false;
        }
        for (const rival of rivals) if ((set & ~sets[rival]) === 0) return false;
        // Sets ascend, so a twin's set can only lie within this one.
        for (let twin = at; steps[twin].followsTwin; twin--) if ((sets[twin - 1] & ~set) === 0) return false;
        sets[at] = set;
        return assign(at + 1, free - sizes[at], tied & ~(set ^ (set << 1)), sizes[at] === 1 ? spent | set : spent);
      }
      for (let action = from; action <= actions - missing; action++) {
        if (loads[action] === cap || ((spent | (tied & ~(set << 1))) >>> action) & 1) continue;
        loads[action]++;
        if (extend(set | (1 << action), action + 1, missing - 1)) return true;
        loads[action]--;
      }
      return false;
    }
    for (sizes[at] = followsTwin ? sizes[at - 1] : 1; sizes[at] <= largest; sizes[at]++) {
      if (extend(0, 0, sizes[at])) return true;
    }
    return false;
  }

  if (!assign(0, actions * cap, ~1, 0)) return null;
  const all = range(actions);
  return new Map(latents.map((latent, at) => [latent, all.filter((action) => (sets[at] >>> action) & 1)]));
}
