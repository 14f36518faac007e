// A decoder's output, and each slot's own share of it.
import { range } from '../../../math/partition.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { split, type OpenNetworks, type Rows, type RunNetwork } from './networks.js';
import type { Scene } from './views.js';

export interface SlotDecoder {
  readonly decode: RunNetwork;
  /** Each output's median: the scene without its objects. */
  readonly background: Float32Array;
  scene(latents: ArrayLike<number>): Promise<Scene<Float32Array>>;
}

/**
 * A slot's own image is the median output when it keeps its latents and the other slots take those of each `reference`
 * sample in turn. Unlike a bare part of an additive decoder, that has no arbitrary offset, and any decoder has it.
 */
export async function openSlotDecoder(
  networks: OpenNetworks,
  file: { readonly decoder: Uint8Array } | { readonly parts: Uint8Array },
  sizes: readonly number[],
  reference: Rows,
): Promise<SlotDecoder> {
  if ('parts' in file) return additiveDecoder(await networks.open(file.parts), sizes.length, reference);
  const decode = await networks.open(file.decoder);
  const slots = consecutiveSlots(sizes);
  return {
    decode,
    background: medians(await decode(reference)),
    async scene(latents) {
      const own = [];
      for (const slot of slots) {
        const among = (other: ArrayLike<number>) => Array.from(other, (z, i) => (slot.includes(i) ? latents[i] : z));
        own.push(medians(await decode(reference.map(among))));
      }
      return { whole: (await decode([latents]))[0], slots: own };
    },
  };
}

/** The other slots' medians do not depend on this slot's latents, so one pass gives a whole scene. */
async function additiveDecoder(run: RunNetwork, slots: number, reference: Rows): Promise<SlotDecoder> {
  const partsOf = async (latents: Rows) => (await run(latents)).map((parts) => split(parts, slots));
  const samples = await partsOf(reference);
  const usual = range(slots).map((slot) => medians(samples.map((parts) => parts[slot])));
  const background = added(usual);
  return {
    decode: async (latents) => (await partsOf(latents)).map(added),
    background,
    async scene(latents) {
      const [parts] = await partsOf([latents]);
      return { whole: added(parts), slots: parts.map((part, slot) => added(usual.with(slot, part))) };
    },
  };
}

function added([first, ...others]: readonly Float32Array[]): Float32Array {
  const total = first.slice();
  for (const frame of others) for (let i = 0; i < total.length; i++) total[i] += frame[i];
  return total;
}

function medians(frames: readonly Float32Array[]): Float32Array {
  const values = new Float32Array(frames.length);
  return frames[0].map((_, output) => {
    for (let i = 0; i < values.length; i++) values[i] = frames[i][output];
    return values.sort()[values.length >> 1];
  });
}
