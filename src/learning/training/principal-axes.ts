// The directions in which centred rows vary most, largest first.
import { Matrix, QrDecomposition } from 'ml-matrix';
import { Random } from '../../math/random.js';
import type { Engine } from '../engine/engine.js';
import { tf, type HostTensor } from '../engine/tensors.js';
import { eigenOf } from './eigen.js';

/** By subspace iteration, whose cost grows only linearly with the number of columns. */
export async function principalAxes(engine: Engine, sample: HostTensor, count: number) {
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
  const { axes, values } = eigenOf(basis.transpose().mmul(image));
  return { axes: basis.mmul(axes), variances: values.slice(0, count).map((value) => Math.max(0, value)) };
}
