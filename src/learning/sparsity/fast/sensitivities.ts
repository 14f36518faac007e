// How the mechanism's means respond to each cause, at many samples.
import { inverse, type Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import type { Contrast } from './contrasts.js';
import type { Problem } from './problem.js';

export interface Sensitivities {
  readonly latents: number;
  readonly lags: number;
  readonly samples: number;
  /** One for each column: the latents of each lag, and then the contrasts of each lag. */
  readonly weights: readonly number[];
  /** [latents, columns, samples] */
  readonly values: Float64Array;
  /** The mean energy of an entry, leaving out the mere persistence of the latents. */
  readonly scale: number;
}

const NUDGE = 0.01;

export async function measureSensitivities(
  problem: Problem,
  contrasts: readonly Contrast[],
  causes: Float32Array,
  predict: (causes: Float32Array) => Promise<Float32Array>,
  random: Random,
): Promise<Sensitivities> {
  const { latents, lags, actions } = problem;
  const samples = causes.length / problem.causes;
  const nudges = range(lags * latents).map((cause) => ({
    weight: 1,
    start: cause,
    set: (from: Float32Array, to: Float32Array) => void ([from[0], to[0]] = [from[0] - NUDGE, to[0] + NUDGE]),
  }));
  const moves = range(Math.max(1, lags)).flatMap((lag) =>
    contrasts.map((contrast) => ({ ...contrast, start: lags * latents + lag * actions })),
  );
  const probes = [...nudges, ...moves];
  const values = new Float64Array(latents * probes.length * samples);
  for (const [column, probe] of probes.entries()) {
    const [from, to] = [causes.slice(), causes.slice()];
    for (let row = 0; row < causes.length; row += problem.causes) {
      probe.set(from.subarray(row + probe.start), to.subarray(row + probe.start), random);
    }
    // A switch counts as a move of two standard deviations, however rarely it is on.
    const distance =
      Math.min(2, Math.sqrt(from.reduce((sum, value, i) => sum + (to[i] - value) ** 2, 0) / samples)) || 1;
    const [before, after] = [await predict(from), await predict(to)];
    for (let i = 0; i < latents; i++) {
      const start = (i * probes.length + column) * samples;
      for (let s = 0; s < samples; s++)
        values[start + s] = (after[s * latents + i] - before[s * latents + i]) / distance;
    }
  }
  return withScale({ latents, lags, samples, weights: probes.map(({ weight }) => weight), values });
}

/** The same for the latents `turn` · z. */
export function turnSensitivities(sensitivities: Sensitivities, turn: Matrix): Sensitivities {
  const { latents, lags, samples, weights } = sensitivities;
  const row = weights.length * samples;
  const values = new Float64Array(sensitivities.values.length);
  combine(turn, sensitivities.values, values, row);
  const back = inverse(turn).transpose();
  for (let i = 0; i < latents; i++) {
    for (let lag = 0; lag < lags; lag++) {
      const block = values.subarray(i * row + lag * latents * samples, i * row + (lag + 1) * latents * samples);
      combine(back, block.slice(), block.fill(0), samples);
    }
  }
  return withScale({ ...sensitivities, values });
}

/** Adds to each row of `target` the combination of the rows of `source` that the matrix gives. */
function combine(matrix: Matrix, source: Float64Array, target: Float64Array, length: number): void {
  for (let i = 0; i < matrix.rows; i++) {
    for (let j = 0; j < matrix.columns; j++) {
      const factor = matrix.get(i, j);
      for (let k = 0; k < length; k++) target[i * length + k] += factor * source[j * length + k];
    }
  }
}

export const entryOf = ({ values, weights, samples }: Omit<Sensitivities, 'scale'>, latent: number, column: number) =>
  values.subarray((latent * weights.length + column) * samples, (latent * weights.length + column + 1) * samples);

function withScale(sensitivities: Omit<Sensitivities, 'scale'>): Sensitivities {
  const { latents, lags, samples, values } = sensitivities;
  let energy = 0;
  for (let i = 0; i < values.length; i++) energy += values[i] * values[i];
  for (let lag = 0; lag < lags; lag++) {
    const trace = range(latents).reduce(
      (sum, i) => sum + entryOf(sensitivities, i, lag * latents + i).reduce((a, b) => a + b),
      0,
    );
    energy -= trace ** 2 / (latents * samples);
  }
  return { ...sensitivities, scale: Math.max(energy / values.length, 1e-12) };
}
