// The consistency mask and what follows from it. Knows graphs as bits only: no names, no mechanisms.
import { getBit, onesInRow, transposeBits, wordsPerRow, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';

/** Dense graphs repeat a few words in every row; remembering more would only cost memory. */
const REMEMBERED_WORDS = 16;

/** A one at (i, j) where j has every time parent, time child and action parent that i has. Graphs are row = child. */
export function consistencyMask(time: BitMatrix, action: BitMatrix): BitMatrix {
  const size = time.rows;
  const mask = zeroBits(size, size);
  const width = wordsPerRow(mask);
  const timeChildren = transposeBits(time);
  const constraints = [
    narrowing(time, timeChildren),
    narrowing(timeChildren, time),
    narrowing(action, transposeBits(action)),
  ];
  const others = new Int32Array(width);
  for (let latent = 0; latent < size; latent++) {
    others.fill(-1);
    others[width - 1] = -1 >>> (-size & 31);
    others[latent >>> 5] &= ~(1 << latent);
    constraints.every((narrow) => narrow(latent, others));
    others[latent >>> 5] |= 1 << latent;
    for (let w = 0; w < width; w++) mask.words[latent * width + w] = others[w];
  }
  return mask;
}

/**
 * `has` gives each latent's neighbours of one kind, and `sharedBy` each neighbour's latents. The result keeps only the
 * candidates that have all of a latent's neighbours, and says whether any are left.
 */
function narrowing(has: BitMatrix, sharedBy: BitMatrix): (latent: number, candidates: Int32Array) => boolean {
  const [groups, width] = [wordsPerRow(has), wordsPerRow(sharedBy)];
  const sharers = Int32Array.from(sharedBy.words);
  const remembered = Array.from({ length: groups }, () => new Map<number, Int32Array>());
  const intersect = (into: Int32Array, source: Int32Array, offset: number) => {
    let any = 0;
    for (let w = 0; w < width; w++) any |= into[w] &= source[offset + w];
    return any !== 0;
  };
  const intersectAll = (into: Int32Array, group: number, word: number) => {
    for (; word !== 0; word &= word - 1) {
      if (!intersect(into, sharers, (32 * group + 31 - Math.clz32(word & -word)) * width)) return false;
    }
    return true;
  };
  return (latent, candidates) => {
    for (let group = 0; group < groups; group++) {
      const word = has.words[latent * groups + group];
      if (word === 0) continue;
      let common = remembered[group].get(word);
      if (!common && (word === -1 || remembered[group].size < REMEMBERED_WORDS)) {
        remembered[group].set(word, (common = new Int32Array(width).fill(-1)));
        intersectAll(common, group, word);
      }
      if (!(common ? intersect(candidates, common, 0) : intersectAll(candidates, group, word))) return false;
    }
    return true;
  };
}

/** The classes of latents that may each depend on the others, in declaration order. */
export function blocksOf(mask: BitMatrix): number[][] {
  const transposed = transposeBits(mask);
  const mutual = { ...mask, words: mask.words.map((word, i) => word & transposed.words[i]) };
  const placed = new Uint8Array(mask.rows);
  const blocks: number[][] = [];
  for (let latent = 0; latent < mask.rows; latent++) {
    if (placed[latent]) continue;
    blocks.push(onesInRow(mutual, latent));
    for (const member of blocks.at(-1)!) placed[member] = 1;
  }
  return blocks;
}

/** Whether the latent's row is the diagonal entry alone. */
export function standsAlone(mask: BitMatrix, latent: number): boolean {
  const width = wordsPerRow(mask);
  for (let w = 0; w < width; w++) {
    if (mask.words[latent * width + w] !== (w === latent >>> 5 ? 1 << latent : 0)) return false;
  }
  return true;
}

/** Pairs [a, b] of blocks where a may depend on b, without the pairs that follow from others. */
export function blockOrder(mask: BitMatrix, blocks: readonly (readonly number[])[]): [number, number][] {
  const width = wordsPerRow(mask);
  const leaders = blocks.map(([first]) => first);
  const reach = leaders.map((leader) => onesInRow(mask, leader).length);
  // A block reaches more than those that it reaches, so in this order every intermediate block comes first.
  const widestFirst = [...blocks.keys()].sort((a, b) => reach[b] - reach[a]);
  const order: [number, number][] = [];
  leaders.forEach((leader, a) => {
    if (reach[a] === blocks[a].length) return;
    const implied = zeroBits(1, mask.columns);
    for (const b of widestFirst) {
      if (b === a || !getBit(mask, leader, leaders[b]) || getBit(implied, 0, leaders[b])) continue;
      order.push([a, b]);
      for (let w = 0; w < width; w++) implied.words[w] |= mask.words[leaders[b] * width + w];
    }
  });
  return order;
}
