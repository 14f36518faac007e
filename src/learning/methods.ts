// The methods and estimators that a run can use, and their settings. Names only: the editor imports this.
import type { SparsitySettings } from './estimator.js';
import type { VaeSettings } from './sparsity/vae/recipes.js';

export const METHODS = ['sparsity'] as const;

export const ESTIMATORS = {
  fast: 'solves for the sparsest basis, in about a minute',
  constrained: 'the published method, a sequential VAE under an edge budget',
  penalty: 'the same VAE with a cost for each edge',
  dense: 'the same VAE with every edge, as a baseline',
} as const;
export type EstimatorName = keyof typeof ESTIMATORS;

export type TrainingSettings = SparsitySettings | VaeSettings;
