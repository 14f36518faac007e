import { InputError } from '../model/input-error.js';
import { KernelRidge } from './kernel-ridge.js';
import { bestMatching } from './matching.js';
import { fittedRows, heldOutR2, standardised, type Slot } from './slot-columns.js';

const MAX_ROUNDS = 8;
/** Once fewer than this share of the slots move in a round, the order has settled. */
const SETTLED = 0.002;

/**
 * Reorders interchangeable true slots, sample by sample, to agree with the learned slots. The mean of the true slots
 * does not depend on their order, and a learned slot predicts its own object's share of it: that gives a first order.
 * Fitting and reordering then take turns.
 */
export function alignSlots(trueSlots: readonly Slot[], learnedSlots: readonly Slot[]): Slot[] {
  const [count, size, rows] = [trueSlots.length, trueSlots[0].length, trueSlots[0][0].length];
  if (trueSlots.some((slot) => slot.length !== size) || learnedSlots.length < count) {
    throw new InputError('SIS* needs true slots of one size, and a learned slot for each.', 'usage');
  }
  let slots = onOneScale(trueSlots);
  const average = slots[0].map((column, k) =>
    column.map((_, row) => slots.reduce((sum, slot) => sum + slot[k][row], 0) / count),
  );
  // Spare learned slots, such as one for the background, predict the least.
  const fits = learnedSlots
    .map((inputs) => {
      const fit = new KernelRidge(inputs, fittedRows(rows));
      const predictions = fit.predict(average);
      return { fit, predictions, r2: heldOutR2(average, predictions) };
    })
    .sort((a, b) => b.r2 - a.r2)
    .slice(0, count);

  let predictions: Slot[] = fits.map((each) => each.predictions);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { reordered, moved } = reorder(slots, predictions);
    slots = reordered;
    if (round > 0 && moved < SETTLED * rows * count) break;
    predictions = fits.map(({ fit }, j) => fit.predict(slots[j]));
  }
  return slots;
}

/** A slot's column has the same meaning in every slot, so they are standardised together. */
function onOneScale(slots: readonly Slot[]): Slot[] {
  const rows = slots[0][0].length;
  const pooled = slots[0].map((_, k) => {
    const column = new Float64Array(slots.length * rows);
    slots.forEach((slot, i) => column.set(slot[k], i * rows));
    return standardised(column);
  });
  return slots.map((_, i) => pooled.map((column) => column.subarray(i * rows, (i + 1) * rows)));
}

function reorder(slots: readonly Slot[], predictions: readonly Slot[]): { reordered: Slot[]; moved: number } {
  const reordered = slots.map((slot) => slot.map((column) => column.slice()));
  let moved = 0;
  for (let row = 0; row < slots[0][0].length; row++) {
    const closeness = predictions.map((predicted) =>
      slots.map((slot) => slot.reduce((sum, column, k) => sum - (column[row] - predicted[k][row]) ** 2, 0)),
    );
    bestMatching(closeness).forEach((from, to) => {
      if (from === to) return;
      moved++;
      slots[from!].forEach((column, k) => (reordered[to][k][row] = column[row]));
    });
  }
  return { reordered, moved };
}
