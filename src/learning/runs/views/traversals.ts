// Moves one latent at a time, and follows what the encoder returns.
import { rounded } from '../../../analysis/wording.js';
import { range } from '../../../math/partition.js';
import type { Rows } from './networks.js';
import type { Range, Traversal } from './views.js';

/** Latents that can be moved, and the way from them to observations. */
export interface Source {
  readonly names: readonly string[];
  readonly ranges: readonly Range[];
  /** Points to start from, the most suitable first. */
  readonly starts: readonly (readonly number[])[];
  allows(point: readonly number[]): boolean;
  observe(points: Rows): Rows | Promise<Rows>;
}

/** From observations to learned latents, in standard deviations from their means. */
export type Encode = (frames: Rows) => Promise<number[][]>;

/** More would not be read, and each costs a few dozen passes through the networks. */
export const MOST_TRAVERSALS = 18;
const STEPS = 41;

export function stepsAcross({ low, high }: Range, count = STEPS): number[] {
  return range(count).map((step) => low + ((high - low) * step) / (count - 1));
}

/** The points on the line through `start` along one latent. */
export function lineThrough(source: Pick<Source, 'ranges'>, start: readonly number[], latent: number): number[][] {
  return stepsAcross(source.ranges[latent]).map((value) => start.with(latent, value));
}

export async function traverse(
  source: Source,
  encode: Encode,
  start: readonly number[],
  latent: number,
): Promise<Traversal> {
  const line = lineThrough(source, start, latent);
  const allowed = line.filter((point) => source.allows(point));
  const encoded = allowed.length > 0 ? await encode(await source.observe(allowed)) : [];
  return {
    name: source.names[latent],
    values: line.map((point) => rounded(point[latent], 4)),
    encoded: line.map((point) => encoded[allowed.indexOf(point)]?.map((value) => rounded(value, 4)) ?? null),
  };
}
