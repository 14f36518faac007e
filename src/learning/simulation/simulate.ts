// A model's data, in memory. Knows nothing of files or estimators.
import type { NumericArray } from '../../formats/arrays/numeric-array.js';
import { Random } from '../../math/random.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import { dynamicsOf, type Dynamics } from './dynamics.js';
import { observe } from './observe.js';
import { drawSequences, escapeNote } from './sequences.js';
import { STREAMS } from './streams.js';

export interface SimulationOptions {
  readonly samples: number;
  readonly seed: number;
  /** The length of a sequence: by default the longest lag plus one. */
  readonly steps?: number;
  /** The width of the random mixing, for a model without `observe`. */
  readonly observed?: number;
}

export interface Simulation {
  /** `x` and `z` are [samples, width] or [samples, steps, width]; `a` has one step fewer. */
  readonly arrays: { readonly x: NumericArray; readonly z: NumericArray; readonly a?: NumericArray };
  /** What the user might not expect, in sentences. */
  readonly notes: readonly string[];
}

const MAX_NUMBERS = 1e9;
const MAX_MIXING_WIDTH = 2048;
/** The random mixing is standardised over the data, so a handful of samples are cut from this many. */
const LEAST_SAMPLES = 100;

export function simulate(model: Model, options: SimulationOptions): Simulation {
  const observed = observedWidth(model, options.observed);
  const { z, shaped, arrays, notes } = draw(model, options, observed);
  return { arrays: { x: shaped(observe(model, z, observed, options.seed), observed), ...arrays }, notes };
}

/** The same without `x`, for observations that are rendered later. */
export function simulateLatents(
  model: Model,
  options: SimulationOptions,
): { z: NumericArray; notes: readonly string[] } {
  observedWidth(model, options.observed);
  const { arrays, notes } = draw(model, options, 0);
  return { z: arrays.z, notes };
}

/** Of `x` and `z` together. */
export function numbersInSample(model: Model, options: SimulationOptions): number {
  return stepsOf(dynamicsOf(model), options) * (observedWidth(model, options.observed) + model.latents.length);
}

function stepsOf({ lags }: Dynamics, { steps }: SimulationOptions): number {
  return lags === 0 ? 1 : (steps ?? lags + 1);
}

function draw(model: Model, options: SimulationOptions, observed: number) {
  const [latents, actions] = [model.latents.length, model.actions.length];
  if (latents === 0) throw new InputError('The model has no latents, so there is nothing to simulate.');
  const dynamics = dynamicsOf(model);
  const notes = [...dynamics.notes];
  const steps = stepsOf(dynamics, options);
  if (steps <= dynamics.lags) {
    throw new InputError(`--steps must be at least ${dynamics.lags + 1}: the model's longest lag plus one.`, 'usage');
  }
  if (steps < (options.steps ?? 1)) notes.push('Nothing depends on the past, so each sample is a single step.');

  const samples = model.generator ? options.samples : Math.max(options.samples, Math.ceil(LEAST_SAMPLES / steps));
  const numbers = samples * steps * (observed + latents + actions);
  if (numbers > MAX_NUMBERS) {
    const most = Math.floor((samples * MAX_NUMBERS) / numbers).toLocaleString('en');
    throw new InputError(`A simulation holds at most a billion numbers: ${most} samples of this size.`, 'usage');
  }

  const { z, a } = drawSequences(model, dynamics, samples, steps, new Random(options.seed, STREAMS.sequences));
  notes.push(...escapeNote(model, z));
  const shaped = (data: Float32Array, width: number, length = steps) => ({
    shape: steps === 1 ? [options.samples, width] : [options.samples, length, width],
    data: data.subarray(0, options.samples * length * width),
  });
  const arrays = { z: shaped(z, latents), ...(actions > 0 && { a: shaped(a, actions, Math.max(1, steps - 1)) }) };
  return { z, shaped, arrays, notes };
}

function observedWidth({ generator, latents }: Model, asked: number | undefined): number {
  if (generator) {
    if (asked === undefined) return generator.outputNames.length;
    throw new InputError("The model's `observe` fixes the observed coordinates. Leave out --observed.", 'usage');
  }
  const width = asked ?? Math.max(20, 2 * latents.length);
  if (width < latents.length) {
    throw new InputError(`--observed must be at least the number of latents, ${latents.length}.`, 'usage');
  }
  if (width > MAX_MIXING_WIDTH) {
    throw new InputError(
      `The random mixing is at most ${MAX_MIXING_WIDTH} wide. Give the model an \`observe\`.`,
      'usage',
    );
  }
  return width;
}
