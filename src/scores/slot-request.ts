import { InputError } from '../model/input-error.js';
import type { Factor } from '../model/model.js';
import { columnCount, type Latents } from './samples.js';
import { consecutiveSlots, type SlotOptions } from './slot-scores.js';

export interface SlotRequest {
  /** The sizes of the learned slots, for SIS. */
  readonly slots?: readonly number[];
  /** By default the model's factors if it groups any latents, and else `slots`. */
  readonly trueSlots?: readonly number[];
  /** The true slots are objects of one kind, in no fixed order: SIS* in place of SIS. */
  readonly interchangeable?: boolean;
}

export function chooseSlots(
  request: SlotRequest,
  truth: Latents,
  learned: Latents,
  factors: readonly Factor[] = [],
): SlotOptions | undefined {
  const { slots, trueSlots } = request;
  if (!slots) return undefined;
  const common = {
    learned: cover(learned, slots, ''),
    interchangeable: request.interchangeable ? ('reorder' as const) : undefined,
  };
  if (!trueSlots && factors.some(({ latents }) => latents.length > 1)) {
    return { ...common, truth: factors.map(({ latents }) => latents), names: factors.map(({ name }) => name) };
  }
  return {
    ...common,
    truth: cover(truth, trueSlots ?? slots, trueSlots ? '' : ' Give its own sizes with --true-slots.'),
  };
}

function cover(latents: Latents, sizes: readonly number[], advice: string): number[][] {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total === columnCount(latents)) return consecutiveSlots(sizes);
  throw new InputError(
    `Slots of sizes ${sizes.join(', ')} take ${total} columns, but ${latents.name ?? 'the array'} has ${columnCount(latents)}.${advice}`,
  );
}
