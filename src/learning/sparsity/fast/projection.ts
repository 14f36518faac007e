// Standardised columns, reduced to their principal components: the frames that the networks see.
import { EigenvalueDecomposition, Matrix, QrDecomposition } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { columnScales, standardise } from '../../column-scales.js';
import type { Engine } from '../../engine/engine.js';
import { constant, hostTensor, tf, type HostTensor } from '../../engine/tensors.js';
import type { Observations } from '../../estimator.js';
import { gather } from './batches.js';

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

export async function fitProjection(engine: Engine, data: Observations, latents: number): Promise<Projection> {
  const { observed } = data;
  const scales = columnScales(data.x, observed);
  const { means, deviations } = scales;
  const frames = data.samples * data.steps;
  const rows = Math.min(frames, SAMPLED_FRAMES);
  const random = new Random(0);
  const chosen = range(rows).map((row) => (rows < frames ? random.index(frames) : row));
  const sample = standardise(gather(data.x, observed, chosen), scales);
  const total = sample.reduce((sum, value) => sum + value * value, 0) / rows || 1;

  // Beyond a few components a latent, more only make each Jacobian dearer.
  const components = Math.min(observed, Math.max(20, 2 * latents + 4));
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
    kept: Math.min(1, variances.reduce((a, b) => a + b) / total),
    rank: variances.filter((variance) => variance > 1e-6 * variances[0]).length,
  };
}

/** By subspace iteration, whose cost grows only linearly with the number of columns. */
async function principalAxes(engine: Engine, sample: HostTensor, count: number) {
  const [rows, columns] = sample.shape;
  const width = Math.min(columns, count + 10);
  const product = await engine.compile(
    ({ x, basis }) => ({ image: tf.div(tf.matMul(x, tf.matMul(x, basis), true), rows) }),
    { x: sample.shape, basis: [columns, width] },
  );
  const random = new Random(0);
  let image = Matrix.rand(columns, width, { random: () => random.normal() });
  let basis = image;
  for (let pass = 0; pass < (width < columns ? 5 : 1); pass++) {
    basis = new QrDecomposition(image).orthogonalMatrix;
    const result = await product.run({ x: sample.data, basis: new Float32Array(basis.to1DArray()) });
    image = Matrix.from1DArray(columns, width, result.image);
  }
  await product.dispose();
  const eigen = new EigenvalueDecomposition(basis.transpose().mmul(image), { assumeSymmetric: true });
  return {
    axes: basis.mmul(eigen.eigenvectorMatrix).flipRows(),
    variances: eigen.realEigenvalues
      .toReversed()
      .slice(0, count)
      .map((value) => Math.max(0, value)),
  };
}
