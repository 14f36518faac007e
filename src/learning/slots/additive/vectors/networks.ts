// The networks of vectors. They work on principal components, and `slotK` is the decoder of slot K.
import { Matrix } from 'ml-matrix';
import type { Random } from '../../../../math/random.js';
import { sum } from '../../../../math/totals.js';
import { hostTensor, tf, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { newPerceptron, perceptron, silu } from '../../../training/perceptron.js';
import { toTensor } from '../../contrast/linear-maps.js';

export class VectorNetworks {
  readonly components: number;
  private readonly latents: number;
  private readonly hidden: number[];

  /** `spread` holds the components' standard deviations. */
  constructor(
    private readonly spread: readonly number[],
    private readonly slots: readonly number[],
  ) {
    this.components = spread.length;
    this.latents = sum(slots);
    this.hidden = Array<number>(2).fill(32 + 4 * this.latents);
  }

  /** The encoder sees the components whitened, short of blowing up those that hold only noise. */
  encode(weights: Tensors, rows: tf.Tensor): tf.Tensor {
    const whitening = this.spread.map((each) => 1 / Math.hypot(each, 0.1 * this.spread[this.latents - 1]));
    return perceptron(weights, 'encoder', tf.mul(rows, whitening), silu);
  }

  /** The sum of the networks that the weights hold: the slots' own, a dense `decoder`, or both. */
  decode(weights: Tensors, z: tf.Tensor): tf.Tensor {
    const own = tf.split(z, [...this.slots], 1).map((latents, slot) => [`slot${slot}`, latents] as const);
    const present = [...own, ['decoder', z] as const].filter(([name]) => `${name}.last` in weights);
    return tf.addN(present.map(([name, input]) => perceptron(weights, name, input, silu)));
  }

  /** Both halves start as principal components. */
  newAutoencoder(random: Random): HostTensors {
    const leading = Matrix.eye(this.latents, this.components);
    return {
      ...newPerceptron('encoder', toTensor(leading.transpose()), this.hidden, random),
      ...newPerceptron('decoder', toTensor(leading.mulRowVector([...this.spread])), this.hidden, random),
    };
  }

  newSlots(random: Random): HostTensors {
    const own = (size: number, slot: number) =>
      newPerceptron(`slot${slot}`, hostTensor([size, this.components]), Array<number>(2).fill(20 + 4 * size), random);
    return Object.assign({}, ...this.slots.map(own)) as HostTensors;
  }

  /** A dense decoder that adds almost nothing at first. */
  newInteraction(random: Random): HostTensors {
    return newPerceptron('decoder', hostTensor([this.latents, this.components]), this.hidden, random);
  }
}
