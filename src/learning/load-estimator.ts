import type { Estimator } from './estimator.js';
import type { EstimatorName, TrainingSettings } from './methods.js';

/** Only the one that runs is loaded. */
export async function loadEstimator(name: EstimatorName): Promise<Estimator<TrainingSettings>> {
  if (name === 'fast')
    return (await import('./sparsity/fast/fast-estimator.js')).estimateFast as Estimator<TrainingSettings>;
  // A run of these estimators always has a recipe among its settings.
  return (await import('./sparsity/vae/vae-estimators.js')).VAE_ESTIMATORS[name] as Estimator<TrainingSettings>;
}
