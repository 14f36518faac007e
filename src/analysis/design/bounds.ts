// Necessary conditions: a number of actions that fails one is proved too few.
import { sum } from '../../math/totals.js';
import { heaviestChain, latentsOf, type Block } from './blocks.js';
import { smallestSets } from './profiles.js';
import { binomial } from './subsets.js';

/**
 * Along a chain all sets differ, and any k of its blocks hold no more sets than the k largest layers of subsets do
 * (Sperner's theorem for k = 1, Erdős's beyond).
 */
export function chainsFit(blocks: readonly Block[], actions: number): boolean {
  const layers = Array.from({ length: actions }, (_, size) => binomial(actions, size + 1));
  // The k largest blocks overflow for some k exactly when the parts above some threshold do.
  return [0, ...new Set(layers)].every((threshold) => {
    const excess = (count: number) => Math.max(0, count - threshold);
    const chain = heaviestChain(blocks, (block) => excess(block.latents.length));
    return sum(chain.map((block) => excess(block.latents.length))) <= sum(layers.map(excess));
  });
}

/** Bounds on the number of new edges, of which `actions` actions with `cap` targets each can supply only so many. */
export class EdgeBounds {
  private readonly known = new Map<number | 'top', { edges: number; singletons: number }>();
  /** The block above all others, if there is one. A singleton there keeps its whole action from everyone else. */
  private readonly top: Block | undefined;

  constructor(
    blocks: readonly Block[],
    private readonly actions: number,
    private readonly cap: number,
  ) {
    if (new Set(blocks.flatMap((block) => block.below)).size === blocks.length - 1) this.top = blocks.at(-1);
  }

  /** The fewest edges that these disjoint chains need; infinite if one does not fit. */
  ofChains(chains: readonly (readonly Block[])[]): number {
    const ofChain = (chain: readonly Block[]) =>
      Math.max(sum(chain.map((block) => this.ofBlock(block).edges)), this.ofDistinctSets(latentsOf(chain).length));
    return sum(chains.map(ofChain));
  }

  /** The fewest edges that one block needs, and how many of its latents then have a single action. */
  ofBlock(block: Block): { edges: number; singletons: number } {
    const { length } = block.latents;
    const key = block === this.top ? 'top' : length;
    let best = this.known.get(key);
    if (best) return best;
    best = { edges: Infinity, singletons: 0 };
    // An action that is one latent's whole set is of no use to the rest of the block.
    for (let singletons = 0; singletons <= Math.min(length, this.actions); singletons++) {
      const others = edgesOfLargerSets(length - singletons, this.actions - singletons);
      if (others > (this.actions - singletons) * this.cap) continue;
      const edges = singletons * (key === 'top' ? this.cap : 1) + others;
      if (edges <= best.edges) best = { edges, singletons };
    }
    this.known.set(key, best);
    return best;
  }

  private ofDistinctSets(count: number): number {
    let edges = 0;
    for (let size = 1; count > 0 && size <= this.actions; size++) {
      const sets = Math.min(count, binomial(this.actions, size));
      edges += sets * size;
      count -= sets;
    }
    return count > 0 ? Infinity : edges;
  }
}

/** For an antichain without singletons. By the flat antichain theorem, two neighbouring sizes are as good as any. */
function edgesOfLargerSets(count: number, actions: number): number {
  if (count <= binomial(actions, 2)) return 2 * count;
  const profile = smallestSets(count, actions, [1], actions);
  return profile ? Math.max(2 * count, sum(profile.map((sets, size) => sets * size))) : Infinity;
}
