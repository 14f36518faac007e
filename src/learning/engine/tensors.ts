// TensorFlow.js with its gradients, and the few things that models need beyond its operations.
import { sizeOf } from '../../math/totals.js';
import * as tf from '@tensorflow/tfjs-core';
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';

export { tf };

export type Shape = readonly number[];
export type Tensors = Record<string, tf.Tensor>;
export type Arrays = Record<string, Float32Array>;

/** Numbers outside any engine, last index fastest. */
export interface HostTensor {
  readonly shape: Shape;
  readonly data: Float32Array;
}
export type HostTensors = Record<string, HostTensor>;

/** Zeros, unless `entry` gives the number at each flat index. */
export function hostTensor(shape: Shape, entry?: (index: number) => number): HostTensor {
  const data = new Float32Array(sizeOf(shape));
  if (entry) for (let i = 0; i < data.length; i++) data[i] = entry(i);
  return { shape, data };
}

export function mapValues<A, B>(record: Readonly<Record<string, A>>, map: (value: A, name: string) => B) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value, name)]));
}

/** For use inside a compiled or exported function, which then holds the numbers. */
export const constant = ({ shape, data }: HostTensor): tf.Tensor => tf.tensor(data, [...shape]);

/** The gradients of the term `loss` with respect to every weight, beside all the terms. */
export function differentiate<Terms extends Tensors & { loss: tf.Tensor }>(
  weights: Tensors,
  objective: (weights: Tensors) => Terms,
): { terms: Terms; gradients: Tensors } {
  const names = Object.keys(weights);
  let kept!: Terms;
  const forward = () => {
    const terms = objective(weights);
    kept = mapValues(terms, (term) => tf.keep(stopGradient(term))) as Terms;
    return terms.loss;
  };
  const { grads } = tf.engine().gradients(forward, Object.values(weights), undefined, true);
  const terms = mapValues(kept, stopGradient) as Terms;
  tf.dispose(kept);
  return { terms, gradients: mapValues(weights, (weight, name) => grads[names.indexOf(name)] ?? tf.zerosLike(weight)) };
}

/** The same numbers as a tensor that the gradient tape has never seen, so nothing before it is differentiated. */
export function stopGradient(tensor: tf.Tensor): tf.Tensor {
  tf.backend().incRef(tensor.dataId);
  return tf.engine().makeTensorFromTensorInfo(tensor);
}
