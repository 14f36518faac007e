// The methods and estimators that a run can use, and their settings. Each estimator is loaded only when it runs.
import type { Estimator, SparsitySettings } from './estimator.js';
import type { VaeSettings } from './sparsity/vae/recipes.js';

export const METHODS = ['sparsity'] as const;

export const ESTIMATORS = {
  fast: 'solves for the sparsest basis, in about a minute',
  constrained: 'the published method: a sequential VAE under an edge budget',
  penalty: 'the same VAE with a cost for each edge',
  dense: 'the same VAE with every edge: the baseline',
} as const;
export type EstimatorName = keyof typeof ESTIMATORS;

export type TrainingSettings = SparsitySettings | VaeSettings;

export async function loadEstimator(name: EstimatorName): Promise<Estimator<TrainingSettings>> {
  if (name === 'fast') throw new Error('The fast estimator is not built yet.');
  // A run of these estimators always has a recipe among its settings.
  return (await import('./sparsity/vae/vae-estimators.js')).VAE_ESTIMATORS[name] as Estimator<TrainingSettings>;
}
