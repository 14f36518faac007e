// The sizes and rates of the published way to train with the contrast. Light enough to import when only parsing arguments.
import type { SlotSettings } from '../slot-estimator.js';

export interface PenaltyRecipe {
  /** The weight of the contrast, summed over the outputs, beside the mean squared error of one output. */
  readonly penalty: number;
  readonly iterations: number;
  readonly batch: number;
  /** Of the two hidden layers of the encoder and of the decoder. */
  readonly width: number;
  /** Adam's, over the first half. The second half has a tenth of it. */
  readonly rate: number;
}

export interface PenaltySettings extends SlotSettings, PenaltyRecipe {}

export const PUBLISHED_RECIPE: PenaltyRecipe = { penalty: 0.01, iterations: 115_000, batch: 64, width: 80, rate: 1e-3 };
