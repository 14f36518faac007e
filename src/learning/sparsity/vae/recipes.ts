// The sizes and rates of the sequential VAE. Light enough to import when only parsing arguments.
import type { SparsitySettings } from '../../estimator.js';

export interface VaeSettings extends SparsitySettings, Recipe {
  /** For `penalty`: the cost of each expected edge, beside the bound for one observed number. */
  readonly penalty?: number;
}

export interface Recipe {
  readonly iterations: number;
  readonly batch: number;
  /** The hidden layers of the encoder and of the decoder. */
  readonly width: number;
  readonly depth: number;
  /** The hidden layers of each latent's mechanism. */
  readonly mechanismWidth: number;
  readonly mechanismDepth: number;
  /** Adam's, over the first half. It then falls linearly to `finalRate`. */
  readonly rate: number;
  readonly finalRate: number;
  /** Longer gradients of the weights are shortened to this. */
  readonly gradientLimit?: number;
  /** The multiplier's step. */
  readonly dualRate: number;
  /** The first variances: of each latent given its parents, and of the decoder. */
  readonly latentVariance: number;
  readonly decoderVariance: number;
}

export const SIZES = ['small', 'published'] as const;
export type Size = (typeof SIZES)[number];

export const RECIPES: Readonly<Record<Size, Recipe>> = {
  small: {
    iterations: 40_000,
    batch: 128,
    width: 64,
    depth: 3,
    mechanismWidth: 32,
    mechanismDepth: 2,
    rate: 1e-2,
    finalRate: 1e-4,
    // At this rate, one bad batch could undo all that was learned.
    gradientLimit: 1,
    dualRate: 5e-3,
    // A short run has no time to climb out of the published variances.
    latentVariance: 0.1,
    decoderVariance: 0.05,
  },
  // Lachapelle and Lacoste-Julien (2022), appendix B.2.
  published: {
    iterations: 300_000,
    batch: 1024,
    width: 512,
    depth: 6,
    mechanismWidth: 512,
    mechanismDepth: 5,
    rate: 5e-4,
    finalRate: 5e-4,
    dualRate: 5e-4,
    latentVariance: 1e-4,
    decoderVariance: Math.exp(-10),
  },
};

/** With no basis to turn, the small model is done sooner, and fits better with gentler steps. */
export const SMALL_DENSE: Recipe = { ...RECIPES.small, iterations: 4500, rate: 5e-3, latentVariance: 0.005 };
/** The bound is per observed number, so an edge weighs less in it the more frames an example has. */
export const USUAL_PENALTY = { singleSteps: 0.08, sequences: 0.03 };
