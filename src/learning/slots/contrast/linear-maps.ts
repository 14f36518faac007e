// Linear changes of the latents and of the outputs, folded into the networks' weights.
import { inverse, Matrix } from 'ml-matrix';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { hostTensor, type HostTensor, type HostTensors } from '../../engine/tensors.js';
import { covarianceRoot } from '../../training/covariance-root.js';

/** A vector becomes one row. */
export const toMatrix = ({ shape, data }: HostTensor) =>
  Matrix.from1DArray(shape.length > 1 ? shape[0] : 1, shape.at(-1)!, data);

export const toTensor = (matrix: Matrix, shape = [matrix.rows, matrix.columns]): HostTensor => ({
  shape,
  data: Float32Array.from(matrix.to1DArray()),
});

/** Directions, as columns, along which each group of the codes is white. */
export function whiteDirections(codes: Matrix, groups: readonly number[]): Matrix {
  const centred = codes.clone().center('column');
  const directions = new Matrix(codes.columns, codes.columns);
  for (const group of consecutiveSlots(groups)) {
    directions.setSubMatrix(covarianceRoot(centred.subMatrixColumn(group)), group[0], group[0]);
  }
  return directions;
}

/** The codes' coordinates along the columns of `basis`. */
export const coordinates = (codes: Matrix, basis: Matrix) => codes.mmul(inverse(basis).transpose());

/** The same autoencoder, whose latents are now the coordinates from `origin` along the columns of `basis`. */
export function rebased(weights: HostTensors, origin: number[], basis: Matrix): HostTensors {
  const changed = { ...weights };
  const change = (name: string, map: (weight: Matrix) => Matrix) => {
    changed[name] = toTensor(map(toMatrix(changed[name])), [...weights[name].shape]);
  };
  change('encoder.offset', (offset) => offset.subRowVector(origin));
  for (const name of ['encoder.offset', 'encoder.skip', 'encoder.last']) change(name, (w) => coordinates(w, basis));
  for (const [weight, bias] of [
    ['decoder.skip', 'decoder.offset'],
    ['decoder.weight0', 'decoder.bias0'],
  ]) {
    change(bias, (b) => b.add(Matrix.rowVector(origin).mmul(toMatrix(weights[weight]))));
    change(weight, (w) => basis.transpose().mmul(w));
  }
  return changed;
}

/** An output of a new decoder: `shift` plus `scale` times one of the old decoder's, or `shift` alone. */
export interface Output {
  readonly from?: number;
  readonly scale: number;
  readonly shift: number;
}

export function withOutputs(decoder: HostTensors, outputs: readonly Output[]): HostTensors {
  const changed = { ...decoder };
  for (const name of ['decoder.last', 'decoder.skip', 'decoder.offset'].filter((name) => name in decoder)) {
    const { shape, data } = decoder[name];
    changed[name] = hostTensor(shape.with(-1, outputs.length), (i) => {
      const { from, scale, shift } = outputs[i % outputs.length];
      const value = from === undefined ? 0 : data[Math.floor(i / outputs.length) * shape.at(-1)! + from];
      return scale * value + (name === 'decoder.offset' ? shift : 0);
    });
  }
  return changed;
}
