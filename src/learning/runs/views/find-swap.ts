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

const MOST_STARTS = 8;
const MOST_TRIES = 5;
const CENTRAL = 0.3;
/** In standard deviations: a slot that moves less has kept its object. */
const LEAST_MOVE = 0.5;
/** How many times longer than the median step a jump's longest step is, and each of its others. */
const [STEEP, STILL_STEEP] = [4, 2];
/** The share of one slot's change that the other undoes: 1 in an instant swap, and a half if one object moves on far. */
const LEAST_TRADED = 0.35;

/** A traversal that has a swap, near its middle if that can be had. */
export async function findSwap(source: Source, networks: Autoencoder) {
  let best: { start: readonly number[]; latent: number; traversal: Traversal; offset: number } | undefined;
  let tries = 0;
  for (const start of source.starts.slice(0, MOST_STARTS)) {
    for (const latent of await suspects(source, networks, start)) {
      const traversal = await traverseForSwap(source, networks, start, latent);
      const offset = offCentre(traversal);
      if (offset < (best?.offset ?? Infinity)) best = { start, latent, traversal, offset };
      if (offset < CENTRAL || ++tries === MOST_TRIES) return best;
    }
  }
  return best;
}

/** How far a traversal's swap lies from its middle, as a share of its length. Infinite without one. */
export function offCentre({ values, swap }: Traversal): number {
  return swap ? Math.abs((swap.before + swap.after) / 2 / (values.length - 1) - 0.5) : Infinity;
}

export async function traverseForSwap(
  source: Source,
  networks: Autoencoder,
  start: readonly number[],
  latent: number,
): Promise<Traversal> {
  const traversal = await traverse(source, networks.encode, start, latent);
  const jump = jumpIn(traversal);
  if (!jump) return traversal;
  const [before, after] = jump;
  const jumped = movedSlots(networks, traversal.encoded[before]!, traversal.encoded[after]!);
  if (jumped.length < 2) return traversal;
  const line = lineThrough(source, start, latent);
  const slots = await exchanged(networks, jumped, await source.observe([line[before], line[after]]));
  return { ...traversal, swap: slots && { before, after, slots } };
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
