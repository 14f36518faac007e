// What the estimators of slots are given. Like every estimator, they know no files, no clock and no truth.
import type { Estimator, Settings } from '../estimator.js';

/** Single observations, read or rendered a few at a time, so that memory does not grow with the data. */
export interface Frames {
  readonly samples: number;
  /** Of one frame: [observed], or [height, width, channels] for an image. */
  readonly shape: readonly number[];
  /** A new array of these samples, in this order: finite, in the user's units, and from 0 to 1 if they were bytes. */
  read(samples: ArrayLike<number>): Float32Array;
}

export interface SlotSettings extends Settings {
  /** The sizes of the slots, which lie side by side and add up to `latents`. */
  readonly slots: readonly number[];
}

/**
 * Its `measures` hold `rmse`, the reconstruction error in the data's units, and `explainedVariance`. The contrast
 * estimators add `contrast`.
 */
export type SlotEstimator<S extends SlotSettings = SlotSettings> = Estimator<S, Frames>;
