import { onesInRow, wordsPerRow, type BitMatrix } from '../../math/bit-matrix.js';
import { groupsSharingMembers } from '../../math/partition.js';
import { blocksOf } from '../sparsity/mask.js';

/**
 * Targets that are not identified and may all depend on each other. Each needs a nonempty set of new actions that lies
 * within no other set of its block, nor within any set of a block below it. All other latents take the empty set.
 */
export interface Block {
  readonly latents: readonly number[];
  /** The blocks directly below. Lists of blocks always put these first. */
  readonly below: readonly Block[];
}

/** For each latent that needs any, the new actions that act on it. */
export type Assignment = Map<number, number[]>;

/** The mask must be reflexive and transitive, as every consistency mask is. */
export function openBlocks(mask: BitMatrix, targets: readonly number[]): Block[] {
  const width = wordsPerRow(mask);
  const wanted = new Set(targets);
  const blocks = blocksOf(mask)
    .map((block) => block.filter((latent) => wanted.has(latent)))
    .filter((latents) => latents.length > 0)
    .map((latents) => ({ latents, below: [] as Block[], reach: onesInRow(mask, latents[0]).length }))
    .filter(({ reach }) => reach > 1)
    .sort((a, b) => a.reach - b.reach);

  blocks.forEach((block, position) => {
    const uncovered = mask.words.slice(block.latents[0] * width, (block.latents[0] + 1) * width);
    for (let other = position - 1; other >= 0; other--) {
      const [latent] = blocks[other].latents;
      if ((uncovered[latent >>> 5] & (1 << latent)) === 0) continue;
      block.below.push(blocks[other]);
      for (let w = 0; w < width; w++) uncovered[w] &= ~mask.words[latent * width + w];
    }
  });
  return blocks;
}

export function latentsOf(blocks: readonly Block[]): number[] {
  return blocks.flatMap((block) => block.latents);
}

/** Groups of blocks that constrain each other, the largest first. */
export function connectedGroups(blocks: readonly Block[]): Block[][] {
  return groupsSharingMembers(blocks.map((block) => [block, ...block.below]))
    .map((group) => group.map((position) => blocks[position]))
    .sort((a, b) => latentsOf(b).length - latentsOf(a).length);
}

/** The chain of blocks, each below the next, with the greatest total weight. Blocks that weigh nothing are left out. */
export function heaviestChain(blocks: readonly Block[], weigh: (block: Block) => number): Block[] {
  interface Link {
    readonly weight: number;
    readonly block?: Block;
    readonly previous?: Link;
  }
  const heavier = (a: Link, b: Link) => (b.weight > a.weight ? b : a);
  const links = new Map<Block, Link>();
  let best: Link = { weight: 0 };
  for (const block of blocks) {
    const previous = block.below.reduce<Link>((link, lower) => heavier(link, links.get(lower)!), { weight: 0 });
    const weight = weigh(block);
    links.set(block, weight > 0 ? { weight: previous.weight + weight, block, previous } : previous);
    best = heavier(best, links.get(block)!);
  }
  const chain: Block[] = [];
  for (let link = best; link.block; link = link.previous!) chain.push(link.block);
  return chain.reverse();
}

/** Splits the blocks into chains, taking the longest that is left each time. */
export function chainPartition(blocks: readonly Block[]): Block[][] {
  return connectedGroups(blocks).flatMap((group) => {
    const left = new Set(group);
    const chains: Block[][] = [];
    while (left.size > 0) {
      const chain = heaviestChain(group, (block) => (left.has(block) ? block.latents.length : 0));
      if (chain.length === 1 && chain[0].latents.length === 1) return [...chains, ...[...left].map((block) => [block])];
      for (const block of chain) left.delete(block);
      chains.push(chain);
    }
    return chains;
  });
}
