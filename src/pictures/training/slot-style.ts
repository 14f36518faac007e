// How slots and their latents are named, coloured and written, the same in every picture of a run.
import type { Range } from '../../learning/runs/views/views.js';
import { COLOURS } from '../palette.js';

const TONES = ['blue', 'mixed', 'good', 'purple', 'bad'] as const;

/** The name of a colour of the palette. */
export const slotTone = (slot: number) => TONES[slot % TONES.length];
export const slotColour = (slot: number): string => COLOURS[slotTone(slot)];
export const slotName = (slot: number): string => `slot ${slot + 1}`;

/** With enough decimals to tell fifty steps across the range apart. */
export function valueText(value: number, { low, high }: Range): string {
  const decimals = Math.max(0, Math.min(8, Math.ceil(Math.log10(50 / (high - low)))));
  return value.toFixed(decimals).replace('-', '−');
}

/** The slot of each latent, and its place in that slot. */
export function slotMembers(sizes: readonly number[]): { slot: number; place: number }[] {
  return sizes.flatMap((size, slot) => Array.from({ length: size }, (_, place) => ({ slot, place })));
}
