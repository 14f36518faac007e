// Which columns make the true and the learned slots, from what the user said and from the model.
import { range } from '../math/partition.js';
import { sum } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import type { Model } from '../model/model.js';
import { symmetryOf } from '../model/symmetry.js';
import { columnCount, type Latents } from './samples.js';
import { consecutiveSlots, type SlotOptions } from './slot-scores.js';

export interface SlotRequest {
  /** The sizes of the learned slots, for SIS. */
  readonly slots?: readonly number[];
  /** By default the model's factors if it groups any latents, and else `slots`. */
  readonly trueSlots?: readonly number[];
  /** The true slots are objects of one kind, in no fixed order: SIS* in place of SIS. A model shows this by itself. */
  readonly interchangeable?: boolean;
  /** As a run has recorded them, in place of the last two. */
  readonly knownSlots?: TrueSlots;
}

export interface TrueSlots {
  readonly names: readonly string[];
  /** The columns of each, from 0. Where they are interchangeable, in corresponding order. */
  readonly columns: readonly (readonly number[])[];
  /** Some are objects of one kind, so the score is SIS*. */
  readonly interchangeable: boolean;
  /** The slots of each such kind. */
  readonly groups: readonly (readonly number[])[];
}

export function chooseTrueSlots(
  request: SlotRequest & { readonly slots: readonly number[] },
  truth: Latents,
  model?: Model,
): TrueSlots {
  const { slots, trueSlots, interchangeable } = request;
  const usesFactors = model && !trueSlots && model.factors.some(({ latents }) => latents.length > 1);
  const advice = trueSlots ? '' : ' Give its own sizes with --true-slots.';
  const declared = usesFactors ? model.factors : numbered(cover(truth, trueSlots ?? slots, advice));
  const names = declared.map(({ name }) => name);
  const symmetry =
    model &&
    symmetryOf(
      model,
      declared.map(({ latents }) => latents),
    );
  const columns = symmetry?.columns ?? declared.map(({ latents }) => latents);
  if (!interchangeable) {
    // With fewer learned slots than objects of a kind, there is no order to agree with.
    const groups = symmetry?.groups.filter((group) => group.length <= slots.length) ?? [];
    return { names, columns, interchangeable: groups.length > 0, groups };
  }
  if (columns.some((slot) => slot.length !== columns[0].length) || slots.length < columns.length) {
    throw new InputError('SIS* needs true slots of one size, and a learned slot for each.', 'usage');
  }
  return { names, columns, interchangeable, groups: [range(columns.length)] };
}

export function slotOptions(
  sizes: readonly number[],
  { names, columns, interchangeable, groups }: TrueSlots,
): SlotOptions {
  const slots = { learned: consecutiveSlots(sizes), truth: columns, names };
  return interchangeable ? { ...slots, interchangeable: 'reorder', groups } : { ...slots, triesReordering: true };
}

export function chooseSlots(
  request: SlotRequest,
  truth: Latents,
  learned: Latents,
  model?: Model,
): SlotOptions | undefined {
  const { slots } = request;
  if (!slots) return undefined;
  cover(learned, slots, '');
  return slotOptions(slots, request.knownSlots ?? chooseTrueSlots({ ...request, slots }, truth, model));
}

function numbered(slots: readonly number[][]) {
  return slots.map((latents, i) => ({ name: `slot ${i + 1}`, latents }));
}

function cover(latents: Latents, sizes: readonly number[], advice: string): number[][] {
  const total = sum(sizes);
  if (total === columnCount(latents)) return consecutiveSlots(sizes);
  throw new InputError(
    `Slots of sizes ${sizes.join(', ')} take ${total} columns, but ${latents.name ?? 'the array'} has ${columnCount(latents)}.${advice}`,
  );
}
