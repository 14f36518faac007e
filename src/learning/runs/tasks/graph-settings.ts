// From what the user asked for to every setting of a run that learns a graph.
import type { Observations, SparsitySettings } from '../../estimator.js';
import { RECIPES, SMALL_DENSE, USUAL_PENALTY, type VaeSettings } from '../../sparsity/vae/recipes.js';
import { commonSettings, flagOf, usage, type RunRequest } from '../request.js';

export function graphSettings(
  options: RunRequest,
  latents: number,
  lags: number,
  data: Observations,
): SparsitySettings | VaeSettings {
  const { edges, edgesTime, edgesAction, estimator, size } = options;
  const common = { ...commonSettings(options, latents, data.observed), lags, edges, edgesTime, edgesAction };
  if (lags > Math.max(1, data.steps - 1))
    throw usage(`${lags} lags need sequences of ${lags + 1} steps, not ${data.steps}.`);
  const [time, action] = [data.steps > 1 ? latents * latents : 0, latents * data.actions];
  const possible = { edges: time + action, edgesTime: time, edgesAction: action };
  for (const [name, most] of Object.entries(possible)) {
    const asked = options[name as keyof typeof possible] ?? 0;
    if (asked > most) throw usage(`${flagOf(name)} is ${asked}, but this data allows only ${most} such edges.`);
  }

  if (estimator === 'fast') return common;
  const recipe = estimator === 'dense' && size !== 'published' ? SMALL_DENSE : RECIPES[size ?? 'small'];
  const rate = options.rate ?? recipe.rate;
  return {
    ...common,
    ...recipe,
    iterations: options.iterations ?? recipe.iterations,
    batch: options.batch ?? recipe.batch,
    ...(options.width && { width: options.width, mechanismWidth: options.width }),
    rate,
    finalRate: recipe.finalRate * (rate / recipe.rate),
    ...(estimator === 'penalty' && {
      penalty: options.penalty ?? USUAL_PENALTY[data.steps > 1 ? 'sequences' : 'singleSteps'],
    }),
  };
}
