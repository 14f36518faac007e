// How slots and their latents are named and coloured, the same in every picture of a run.
import { COLOURS } from '../palette.js';

const TONES = ['blue', 'mixed', 'good', 'purple', 'bad'] as const;

/** The name of a colour of the palette. */
export const slotTone = (slot: number) => TONES[slot % TONES.length];
export const slotColour = (slot: number): string => COLOURS[slotTone(slot)];
export const slotName = (slot: number): string => `slot ${slot + 1}`;

/** The slot of each latent, and its place in that slot. */
export function slotMembers(sizes: readonly number[]): { slot: number; place: number }[] {
  return sizes.flatMap((size, slot) => Array.from({ length: size }, (_, place) => ({ slot, place })));
}
