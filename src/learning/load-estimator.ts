import type { Estimator } from './estimator.js';
import type { EstimatorName, Input, Method, TrainingSettings } from './methods.js';

const vae = (name: Exclude<EstimatorName, 'fast'>) => async () =>
  (await import('./sparsity/vae/vae-estimators.js')).VAE_ESTIMATORS[name];

const LOADERS: Record<Method, Partial<Record<EstimatorName, () => Promise<Estimator<never, never>>>>> = {
  sparsity: {
    fast: async () => (await import('./sparsity/fast/fast-estimator.js')).estimateFast,
    constrained: vae('constrained'),
    penalty: vae('penalty'),
    dense: vae('dense'),
  },
  contrast: {
    fast: async () => (await import('./slots/contrast/fast-contrast.js')).estimateContrast,
    penalty: async () => (await import('./slots/contrast/penalty-contrast.js')).estimateWithPenalty,
  },
  additive: { fast: async () => (await import('./slots/additive/additive-estimator.js')).estimateAdditive },
};

/** Only the one that runs is loaded. A run's task has made the settings and the input that it takes. */
export async function loadEstimator(method: Method, name: EstimatorName): Promise<Estimator<TrainingSettings, Input>> {
  return (await LOADERS[method][name]!()) as Estimator<TrainingSettings, Input>;
}
