// Looks for a traversal on which two slots exchange their objects. Where objects are interchangeable, an encoder must
// put them in some order, and so it jumps wherever that order changes.
import { range } from '../../../math/partition.js';
import type { Rows } from './networks.js';
import { lineThrough, traverse, type Encode, type Source } from './traversals.js';
import type { Scene, Traversal } from './views.js';

export interface Autoencoder {
  /** The latents of each slot. */
  readonly slots: readonly (readonly number[])[];
  readonly encode: Encode;
  sceneOf(frame: ArrayLike<number>): Promise<Scene<Float32Array>>;
}

export interface FoundSwap {
  readonly start: readonly number[];
  readonly latent: number;
  readonly traversal: Traversal;
  readonly before: number;
  readonly after: number;
  readonly slots: readonly [number, number];
}

const MOST_STARTS = 8;
const MOST_TRIES = 4;
/** In standard deviations: a slot that moves less has kept its object. */
const LEAST_MOVE = 0.5;
/** How many times longer than the median step a jump's longest step is, and each of its others. */
const [STEEP, STILL_STEEP] = [4, 2];
/** The share of one slot's change that the other undoes: 1 in an instant swap, and a half if one object moves on far. */
const LEAST_TRADED = 0.35;

export async function findSwap(source: Source, networks: Autoencoder): Promise<FoundSwap | undefined> {
  let tries = 0;
  for (const start of source.starts.slice(0, MOST_STARTS)) {
    for (const latent of await suspects(source, networks, start)) {
      if (tries++ === MOST_TRIES) return undefined;
      const traversal = await traverse(source, networks.encode, start, latent);
      const jump = jumpIn(traversal);
      if (!jump) continue;
      const line = lineThrough(source, start, latent);
      const jumped = movedSlots(networks, traversal.encoded[jump[0]]!, traversal.encoded[jump[1]]!);
      const slots = await exchanged(networks, jumped, await source.observe(jump.map((step) => line[step])));
      if (slots) return { start, latent, traversal, before: jump[0], after: jump[1], slots };
    }
  }
  return undefined;
}

/** One latent should move one slot. These move a second between the two ends of their lines, which is cheap to see. */
async function suspects(source: Source, networks: Autoencoder, start: readonly number[]): Promise<number[]> {
  const found = [];
  for (const latent of source.names.keys()) {
    const line = lineThrough(source, start, latent).filter((point) => source.allows(point));
    if (line.length < 2) continue;
    const [first, last] = await networks.encode(await source.observe([line[0], line.at(-1)!]));
    if (movedSlots(networks, first, last).length > 1) found.push(latent);
  }
  return found;
}

/** The steps on either side of the steepest stretch, if it stands out and the traversal goes on calmly beyond it. */
function jumpIn({ encoded }: Traversal): [number, number] | undefined {
  const lengths = range(encoded.length - 1).map((step) => {
    const [from, to] = [encoded[step], encoded[step + 1]];
    return from && to ? Math.hypot(...from.map((value, i) => to[i] - value)) : NaN;
  });
  const known = lengths.filter((length) => length >= 0).sort((a, b) => a - b);
  const [median, longest] = [known[known.length >> 1], known[known.length - 1]];
  if (!(longest > STEEP * median)) return undefined;
  let [before, after] = [lengths.indexOf(longest), lengths.indexOf(longest) + 1];
  while (lengths[before - 1] > STILL_STEEP * median) before--;
  while (lengths[after] > STILL_STEEP * median) after++;
  return encoded[before - 1] && encoded[after + 1] ? [before, after] : undefined;
}

/** Two slots have traded if what one's own image loses, the other's gains. Their latents need not mean the same. */
async function exchanged(networks: Autoencoder, jumped: number[], frames: Rows): Promise<[number, number] | undefined> {
  const [before, after] = [await networks.sceneOf(frames[0]), await networks.sceneOf(frames[1])];
  const changes = before.slots.map((own, slot) => after.slots[slot].map((value, i) => value - own[i]));
  const product = (a: number, b: number) => changes[a].reduce((total, value, i) => total + value * changes[b][i], 0);
  const pairs = jumped.flatMap((a) => jumped.flatMap((b): [number, number][] => (a < b ? [[a, b]] : [])));
  return pairs.find(([a, b]) => -product(a, b) > LEAST_TRADED * Math.max(product(a, a), product(b, b)));
}

function movedSlots({ slots }: Autoencoder, from: readonly number[], to: readonly number[]): number[] {
  return range(slots.length).filter((slot) => Math.hypot(...slots[slot].map((i) => to[i] - from[i])) > LEAST_MOVE);
}
