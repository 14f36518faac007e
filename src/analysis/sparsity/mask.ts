// The consistency mask and what follows from it. Knows graphs as bits only: no names, no mechanisms.
import { getBit, onesInRow, transposeBits, wordsPerRow, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';

/** Dense graphs repeat a few words in every row; remembering more would only cost memory. */
const REMEMBERED_WORDS = 16;

/** A set of latents as bits, of which only the words from `from` to before `to` need looking at. */
interface Window {
  readonly words: Int32Array;
  from: number;
  to: number;
}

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
  const twinOf = twinFinder([time, timeChildren, action]);
  const others = { words: new Int32Array(width), from: 0, to: width };
  for (let latent = 0; latent < size; latent++) {
    const twin = twinOf(latent);
    if (twin !== undefined) {
      for (let w = 0; w < width; w++) mask.words[latent * width + w] = mask.words[twin * width + w];
      continue;
    }
    others.words.fill(-1);
    others.words[width - 1] = -1 >>> (-size & 31);
    others.words[latent >>> 5] &= ~(1 << latent);
    others.from = 0;
    others.to = width;
    constraints.every((narrow) => narrow(latent, others));
    others.words[latent >>> 5] |= 1 << latent;
    for (let w = 0; w < width; w++) mask.words[latent * width + w] = others.words[w];
  }
  return mask;
}

/** Gives an earlier row that is the same in all of the matrices, if it has seen one. */
function twinFinder(matrices: readonly BitMatrix[]): (row: number) => number | undefined {
  const byHash = new Map<number, number>();
  const isSame = (matrix: BitMatrix, a: number, b: number) => {
    const width = wordsPerRow(matrix);
    for (let w = 0; w < width; w++) if (matrix.words[a * width + w] !== matrix.words[b * width + w]) return false;
    return true;
  };
  return (row) => {
    let hash = 0;
    for (const matrix of matrices) {
      const width = wordsPerRow(matrix);
      for (let w = 0; w < width; w++)
        hash = Math.imul(hash ^ (hash >>> 15) ^ matrix.words[row * width + w], 0x9e3779b1);
    }
    const earlier = byHash.get(hash);
    if (earlier !== undefined && matrices.every((matrix) => isSame(matrix, earlier, row))) return earlier;
    byHash.set(hash, row);
    return undefined;
  };
}

/**
 * `has` gives each latent's neighbours of one kind, and `sharedBy` each neighbour's latents. The result keeps only the
 * candidates that have all of a latent's neighbours, and says whether any are left.
 */
function narrowing(has: BitMatrix, sharedBy: BitMatrix): (latent: number, candidates: Window) => boolean {
  const [groups, width] = [wordsPerRow(has), wordsPerRow(sharedBy)];
  const sharers = new Int32Array(sharedBy.words);
  const remembered = Array.from({ length: groups }, () => new Map<number, Window>());
  const intersectAll = (into: Window, group: number, word: number) => {
    for (; word !== 0 && into.from < into.to; word &= word - 1) {
      intersect(into, sharers, (32 * group + 31 - Math.clz32(word & -word)) * width, 0, width);
    }
  };
  /** The latents that have all neighbours in one word. Outside its window it is all ones, and narrows nothing. */
  const commonTo = (group: number, word: number): Window => {
    const common = { words: new Int32Array(width).fill(-1), from: 0, to: width };
    intersectAll(common, group, word);
    const isPartial = (bits: number, w: number) =>
      bits !== (w < width - 1 ? -1 : (-1 >>> (-sharedBy.columns & 31)) | 0);
    return {
      words: common.words,
      from: Math.max(0, common.words.findIndex(isPartial)),
      to: common.words.findLastIndex(isPartial) + 1,
    };
  };
  return (latent, candidates) => {
    for (let group = 0; group < groups && candidates.from < candidates.to; group++) {
      const word = has.words[latent * groups + group];
      if (word === 0) continue;
      let common = remembered[group].get(word);
      if (!common && (word === -1 || remembered[group].size < REMEMBERED_WORDS))
        remembered[group].set(word, (common = commonTo(group, word)));
      if (common) intersect(candidates, common.words, 0, common.from, common.to);
      else intersectAll(candidates, group, word);
    }
    return candidates.from < candidates.to;
  };
}

/** Intersects within some words of the source, and shrinks the window to the words that are not zero. */
function intersect(into: Window, source: Int32Array, offset: number, from: number, to: number): void {
  const { words } = into;
  for (let w = Math.max(from, into.from), end = Math.min(to, into.to); w < end; w++) words[w] &= source[offset + w];
  while (into.from < into.to && words[into.from] === 0) into.from++;
  while (into.from < into.to && words[into.to - 1] === 0) into.to--;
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
