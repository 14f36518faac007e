// The slot identifiability score, SIS, and SIS* for interchangeable slots.
import { range } from '../math/partition.js';
import { mean } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import { alignSlots } from './align-slots.js';
import { KernelRidge } from './kernel-ridge.js';
import { bestSharedMatching } from './matching.js';
import type { Samples } from './samples.js';
import { fittedRows, heldOutR2, sampledColumns, standardised, type Slot } from './slot-columns.js';

export interface SlotOptions {
  /** The columns of each true slot and of each learned slot, from 0. */
  readonly truth: readonly (readonly number[])[];
  readonly learned: readonly (readonly number[])[];
  /** Of the true slots. */
  readonly names?: readonly string[];
  /** For SIS*. `reorder` puts the true slots in the learned slots' order, sample by sample; `aligned` says they are. */
  readonly interchangeable?: 'reorder' | 'aligned';
  /** The true slots that `reorder` may exchange with each other: by default, all. */
  readonly groups?: readonly (readonly number[])[];
  /** Where SIS is low, see whether SIS* would be high. */
  readonly triesReordering?: boolean;
}

export interface SlotScores {
  readonly variant: 'SIS' | 'SIS*';
  readonly score: number;
  readonly samples: number;
  readonly names: readonly string[];
  /** Row = true slot, column = learned slot: R² on the held-out samples, clipped at 0. */
  readonly r2: readonly (readonly number[])[];
  /** The learned slot of each true slot, from 1. With fewer learned slots, several share one. */
  readonly matching: readonly number[];
  /** The mean R² from the matched slot, and from the best other. */
  readonly matched: number;
  readonly leaked: number;
  /** For SIS*: `leaked` of the truth against itself. */
  readonly baseline: number | null;
}

const LEAST_SAMPLES = 10;
const TRIAL_SAMPLES = 2000;
export const SLOT_RECOVERED = 0.9;

/** Slots of these sizes, side by side. */
export function consecutiveSlots(sizes: readonly number[]): number[][] {
  let next = 0;
  return sizes.map((size) => range(size).map(() => next++));
}

/** Whether slots that SIS finds lost are recovered in an order that changes from sample to sample. */
export function areOnlyReordered(truth: Samples, learned: Samples, options: SlotOptions, scores: SlotScores): boolean {
  if (!options.triesReordering || scores.variant !== 'SIS' || scores.matched >= SLOT_RECOVERED) return false;
  try {
    return (
      slotScores(truth, learned, { ...options, interchangeable: 'reorder' }, TRIAL_SAMPLES).score >= SLOT_RECOVERED
    );
  } catch (error) {
    // SIS* is not defined for these slots.
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function slotScores(truth: Samples, learned: Samples, options: SlotOptions, samples?: number): SlotScores {
  if (truth.rows < LEAST_SAMPLES)
    throw new InputError(`SIS needs at least ${LEAST_SAMPLES} samples, and ${truth.name} has ${truth.rows}.`);
  const learnedSlots = sampledColumns(learned, options.learned, samples).map((slot) => slot.map(standardised));
  let trueSlots = sampledColumns(truth, options.truth, samples);
  for (const group of options.interchangeable === 'reorder' ? (options.groups ?? [range(trueSlots.length)]) : []) {
    const objects = group.map((slot) => trueSlots[slot]);
    alignSlots(objects, learnedSlots).forEach((aligned, k) => (trueSlots[group[k]] = aligned));
  }
  trueSlots = trueSlots.map((slot) => slot.map(standardised));

  const { r2, matching, matched, leaked } = compareSlots(trueSlots, learnedSlots);
  const baseline = options.interchangeable ? compareSlots(trueSlots, trueSlots).leaked : null;
  if (baseline !== null && baseline > 0.99) {
    throw new InputError(`The slots of ${truth.name} can be predicted from each other, so SIS* is not defined.`);
  }
  const beyondBaseline = (value: number) => (value - baseline!) / (1 - baseline!);
  return {
    variant: baseline === null ? 'SIS' : 'SIS*',
    score:
      baseline === null ? matched - leaked : beyondBaseline(matched) - Math.max(0, Math.min(1, beyondBaseline(leaked))),
    samples: trueSlots[0][0].length,
    names: options.names ?? options.truth.map((_, i) => `slot ${i + 1}`),
    r2,
    matching: matching.map((slot) => slot + 1),
    matched,
    leaked,
    baseline,
  };
}

function compareSlots(trueSlots: readonly Slot[], learnedSlots: readonly Slot[]) {
  const rows = trueSlots[0][0].length;
  const workspace = KernelRidge.workspace(rows);
  const r2 = trueSlots.map((): number[] => []);
  for (const inputs of learnedSlots) {
    const predictions = new KernelRidge(inputs, fittedRows(rows), workspace).predict(trueSlots.flat());
    trueSlots.forEach((slot, i) => r2[i].push(Math.max(0, heldOutR2(slot, predictions.splice(0, slot.length)))));
  }
  const matching = bestSharedMatching(r2);
  const matched = mean(r2.map((row, i) => row[matching[i]]));
  const leaked = mean(r2.map((row, i) => Math.max(...row.with(matching[i], 0))));
  return { r2, matching, matched, leaked };
}
