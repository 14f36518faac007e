// The data as the fit sees them: shuffled windows of consecutive frames, with the actions between them.
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { InputError } from '../../../model/input-error.js';
import { columnScales, standardise } from '../../column-scales.js';
import type { Engine } from '../../engine/engine.js';
import type { Observations, SparsitySettings } from '../../estimator.js';
import { compileRows, gather, shuffled } from '../../training/rows.js';
import { fitProjection, project, type Projection } from '../../training/projection.js';

export interface Problem {
  readonly latents: number;
  /** Past frames in a window: 0 for data without time. */
  readonly lags: number;
  readonly actions: number;
  /** The action values in a window: all actions, for each lag. */
  readonly drives: number;
  /** What a mechanism reads: the past latents and then the actions, each oldest first. */
  readonly causes: number;
  readonly components: number;
  readonly projection: Projection;
  readonly windows: number;
  /** The windows before this one are trained on, and the rest judge the fit. */
  readonly trained: number;
  /** [windows, lags + 1, components] */
  readonly frames: Float32Array;
  /** [windows, drives], standardised. */
  readonly driving: Float32Array;
}

/** Training would not come round to any more. */
const MOST_WINDOWS = 200_000;
const MOST_HELD_OUT = 4096;
const FEWEST_WINDOWS = 50;

export async function prepare(engine: Engine, data: Observations, settings: SparsitySettings): Promise<Problem> {
  const { latents } = settings;
  const { steps, observed, actions } = data;
  const lags = steps > 1 ? settings.lags : 0;
  const starts = steps - lags;
  const available = data.samples * starts;
  if (available < FEWEST_WINDOWS) {
    const unit = lags > 0 ? 'transitions' : 'samples';
    throw new InputError(`The data hold ${available} ${unit}, and a fit needs at least ${FEWEST_WINDOWS}.`);
  }
  // Beyond a few components a latent, more only make each Jacobian dearer.
  const projection = await fitProjection(engine, data, latents, Math.max(20, 2 * latents + 4));
  if (projection.rank < latents) {
    throw new InputError(
      `The observations vary in only ${projection.rank} directions, which cannot hold ${latents} latents. Ask for fewer.`,
    );
  }

  const chosen = shuffled(available, Math.min(available, MOST_WINDOWS), new Random(settings.seed));
  const rowsOf = (windows: number[], perSample: number, length: number) =>
    windows.flatMap((window) =>
      range(length).map((t) => Math.floor(window / starts) * perSample + (window % starts) + t),
    );
  const components = projection.spread.length;
  const toFrames = await compileRows(engine, observed, {}, (x) => project(projection, x));
  const frames = new Float32Array(chosen.length * (lags + 1) * components);
  for (let start = 0; start < chosen.length; start += 4096) {
    const x = gather(data.x, observed, rowsOf(chosen.slice(start, start + 4096), steps, lags + 1));
    frames.set(await toFrames(x), start * (lags + 1) * components);
  }

  let driving = gather(data.a, actions, rowsOf(chosen, Math.max(1, steps - 1), Math.max(1, lags)));
  if (actions > 0) driving = standardise(driving, columnScales(driving, actions));

  const drives = actions * Math.max(1, lags);
  const windows = chosen.length;
  const trained = windows - Math.min(MOST_HELD_OUT, Math.ceil(windows / 10));
  const causes = lags * latents + drives;
  return { latents, lags, actions, drives, causes, components, projection, windows, trained, frames, driving };
}
