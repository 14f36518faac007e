// Standardised columns, reduced to their principal components: the frames that the networks see.
import { range } from '../../math/partition.js';
import { Random } from '../../math/random.js';
import { sum } from '../../math/totals.js';
import { columnScales, standardise } from '../column-scales.js';
import type { Engine } from '../engine/engine.js';
import { constant, hostTensor, tf, type HostTensor } from '../engine/tensors.js';
import { principalAxes } from './principal-axes.js';
import { gather } from './rows.js';

export interface Projection {
  readonly centre: HostTensor;
  /** [observed, components] and back. */
  readonly forward: HostTensor;
  readonly backward: HostTensor;
  /** The standard deviation of each component, largest first. */
  readonly spread: number[];
  /** The share of the standardised variance that the components hold. */
  readonly kept: number;
  /** In how many directions the data vary at all, counted up to the number of components. */
  readonly rank: number;
}

export const project = ({ centre, forward }: Projection, x: tf.Tensor) =>
  tf.matMul(tf.sub(x, constant(centre)), constant(forward));
export const restore = ({ centre, backward }: Projection, frames: tf.Tensor) =>
  tf.add(tf.matMul(frames, constant(backward)), constant(centre));

const SAMPLED_FRAMES = 16_384;
/** Each latent gets this much of the frames' variance, so that one set of initial weights suits all data. */
const VARIANCE_PER_LATENT = 2;

export async function fitProjection(
  engine: Engine,
  data: { x: Float32Array; observed: number },
  latents: number,
  mostComponents: number,
): Promise<Projection> {
  const { observed } = data;
  const scales = columnScales(data.x, observed);
  const { means, deviations } = scales;
  const frames = data.x.length / observed;
  const rows = Math.min(frames, SAMPLED_FRAMES);
  const random = new Random(0);
  const chosen = range(rows).map((row) => (rows < frames ? random.index(frames) : row));
  const sample = standardise(gather(data.x, observed, chosen), scales);
  const total = sample.reduce((squares, value) => squares + value * value, 0) / rows || 1;

  const components = Math.min(observed, mostComponents);
  const { axes, variances } = await principalAxes(engine, { shape: [rows, observed], data: sample }, components);
  const scale = Math.sqrt((VARIANCE_PER_LATENT * latents) / total);
  return {
    centre: hostTensor([observed], (j) => means[j]),
    forward: hostTensor([observed, components], (i) => {
      const j = Math.floor(i / components);
      return (axes.get(j, i % components) * scale) / deviations[j];
    }),
    backward: hostTensor([components, observed], (i) => {
      const j = i % observed;
      return (axes.get(j, Math.floor(i / observed)) * deviations[j]) / scale;
    }),
    spread: variances.map((variance) => scale * Math.sqrt(variance)),
    kept: Math.min(1, sum(variances) / total),
    rank: variances.filter((variance) => variance > 1e-6 * variances[0]).length,
  };
}
