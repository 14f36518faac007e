// The linear autoencoders that training starts from.
import { inverse, Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { InputError } from '../../../model/input-error.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import type { Engine } from '../../engine/engine.js';
import { tf, type HostTensor } from '../../engine/tensors.js';
import { eigenOf } from '../../training/eigen.js';
import { principalAxes } from '../../training/principal-axes.js';
import { coordinates, toTensor, whiteDirections } from './linear-maps.js';

/** From standardised rows to their leading principal components, which it leaves about white. */
export async function whiteningOf(engine: Engine, rows: HostTensor, latents: number): Promise<Matrix> {
  const count = Math.min(rows.shape[1], 16 + 4 * latents);
  const { axes, variances } = await principalAxes(engine, rows, count);
  const rank = variances.filter((variance) => variance > 1e-6 * variances[0]).length;
  if (rank < latents) {
    throw new InputError(
      `The observations vary in only ${rank} directions, which cannot hold ${latents} latents. Ask for smaller --slots.`,
    );
  }
  // Short of blowing up the components that hold only noise.
  const floor = 0.01 * variances[latents - 1] + variances[count - 1];
  return axes.subMatrixColumn(range(count)).divRowVector(variances.map((variance) => Math.sqrt(variance + floor)));
}

/** The least-squares map from one centred table to another. */
export function regression(from: Matrix, to: Matrix): Matrix {
  const across = from.transpose();
  const ridge = Matrix.eye(from.columns).mul(1e-3 * from.rows);
  return inverse(across.mmul(from).add(ridge)).mmul(across.mmul(to));
}

const UNFOLDING_PASSES = 2;

/**
 * Where a latent has a weak effect, the generator's curvature takes its place among the principal components, and the
 * fit ends with that slot folded. But curvature puts the products of a slot's latents into the data. So for each slot,
 * this takes the mixes of the components whose products with its codes are best explained by the components.
 */
export async function unfoldedEncoding(engine: Engine, components: Matrix, codes: Matrix, slots: readonly number[]) {
  const { rows, columns } = components;
  const compiled = await engine.compile(
    ({ all, weights }) => ({ moments: tf.div(tf.matMul(tf.mul(all, weights), all, true), rows) }),
    { all: [rows, columns], weights: [rows, 1] },
  );
  const all = toTensor(components).data;
  const momentsBy = async (weights: number[]) =>
    Matrix.from1DArray(columns, columns, (await compiled.run({ all, weights: Float32Array.from(weights) })).moments);

  const encoding = new Matrix(columns, codes.columns);
  for (const slot of consecutiveSlots(slots)) {
    let own = codes.subMatrixColumn(slot);
    for (let pass = 0; pass < UNFOLDING_PASSES; pass++) {
      own = coordinates(own, whiteDirections(own, [slot.length]));
      const total = eigenOf((await momentsBy(Matrix.pow(own, 2).sum('row'))).add(Matrix.eye(columns).mul(0.05)));
      const scaling = total.axes.divRowVector(total.values.map(Math.sqrt));
      const explained = new Matrix(columns, columns);
      for (const code of own.transpose().to2DArray()) {
        const slopes = (await momentsBy(code)).mmul(scaling);
        explained.add(slopes.transpose().mmul(slopes));
      }
      const mixes = scaling.mmul(eigenOf(explained).axes.subMatrixColumn(range(slot.length)));
      encoding.setSubMatrix(mixes, 0, slot[0]);
      own = components.mmul(mixes);
    }
  }
  await compiled.dispose();
  return encoding;
}
