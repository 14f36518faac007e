// From what the user asked for to every setting of a run.
import { availableParallelism } from 'node:os';
import { InputError } from '../../model/input-error.js';
import type { Observations, SparsitySettings } from '../estimator.js';
import type { EstimatorName, TrainingSettings } from '../methods.js';
import { RECIPES, SMALL_DENSE, USUAL_PENALTY, type Size, type VaeSettings } from '../sparsity/vae/recipes.js';

export type SettingOptions = Partial<VaeSettings> & { readonly estimator: EstimatorName; readonly size?: Size };

const MAX_LATENTS = 100;
/** The default networks are too small to keep more cores busy. */
const USUAL_THREADS = 4;

const VAE = ['constrained', 'penalty', 'dense'];
const BUDGETED = ['fast', 'constrained'];
const TAKEN_BY: Partial<Record<keyof SettingOptions, readonly string[]>> = {
  ...{ edges: BUDGETED, edgesTime: BUDGETED, edgesAction: BUDGETED, penalty: ['penalty'] },
  ...{ size: VAE, iterations: VAE, batch: VAE, width: VAE, rate: VAE },
};

/** What can be refused before there is any data. An option that would be ignored is refused instead. */
export function checkOptions(options: SettingOptions): void {
  const { latents = 0 } = options;
  if (latents > MAX_LATENTS) throw usage(`At most ${MAX_LATENTS} latents can be learned, not ${latents}.`);
  for (const [name, estimators] of Object.entries(TAKEN_BY)) {
    if (options[name as keyof SettingOptions] === undefined || estimators.includes(options.estimator)) continue;
    throw usage(`${flagOf(name)} is for --estimator ${estimators.join(' or ')}, not ${options.estimator}.`);
  }
}

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function settingsOf(options: SettingOptions, data: Observations): TrainingSettings {
  const { latents, seed = 0, engine = 'onnx', lags = 1, edges, edgesTime, edgesAction, estimator, size } = options;
  if (latents === undefined) throw usage('Say how many latents to learn with --latents, or name a model file.');
  if (latents > data.observed) {
    throw new InputError(`${latents} latents cannot be recovered from ${data.observed} observed coordinates.`);
  }
  if (lags > Math.max(1, data.steps - 1))
    throw usage(`${lags} lags need sequences of ${lags + 1} steps, not ${data.steps}.`);
  const [time, action] = [data.steps > 1 ? latents * latents : 0, latents * data.actions];
  const possible = { edges: time + action, edgesTime: time, edgesAction: action };
  for (const [name, most] of Object.entries(possible)) {
    const asked = options[name as keyof typeof possible] ?? 0;
    if (asked > most) throw usage(`${flagOf(name)} is ${asked}, but this data allows only ${most} such edges.`);
  }

  const threads = options.threads ?? Math.min(availableParallelism(), size === 'published' ? Infinity : USUAL_THREADS);
  const common: SparsitySettings = { latents, lags, edges, edgesTime, edgesAction, seed, engine, threads };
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

function usage(message: string): InputError {
  return new InputError(message, 'usage');
}
