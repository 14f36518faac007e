// An autoencoder of slots in progress, and what can be read from it.
import { Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import type { Engine } from '../../engine/engine.js';
import { mapValues, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import type { Observer, Progress, Quality } from '../../estimator.js';
import { perceptron } from '../../training/perceptron.js';
import { StagedFit } from '../../training/staged-fit.js';
import type { SlotSettings } from '../slot-estimator.js';
import { jacobians, type Bend } from './contrast.js';
import { Gradients } from './gradients.js';
import type { Sample } from './sample.js';

/** The decoder's gradients are taken at this many codes. */
export const POINTS = 128;
const POINTS_A_RUN = 8;

export abstract class ContrastFit<S extends SlotSettings = SlotSettings> extends StagedFit<{ quality?: Quality }> {
  abstract readonly bend: Bend;

  constructor(
    engine: Engine,
    readonly sample: Sample,
    readonly settings: S,
    observe: Observer,
  ) {
    super(engine, settings.seed, observe, {});
  }

  /** The latents of whole frames in the user's units. */
  abstract encodeFrames(frames: Float32Array): Promise<Float32Array>;
  /** The same, for the export. */
  abstract exportedEncoder(x: tf.Tensor): tf.Tensor;
  /** A decoder of the sample's standardised columns. */
  abstract standardDecoder(): HostTensors;
  /** A decoder of whole frames in the user's units. */
  abstract wholeDecoder(): Promise<HostTensors>;

  decode(weights: Tensors, codes: tf.Tensor): tf.Tensor {
    return perceptron(weights, 'decoder', codes, this.bend.value);
  }

  async latentsOf(samples: readonly number[]): Promise<Float32Array> {
    const { latents } = this.settings;
    const result = new Float32Array(samples.length * latents);
    for (const { start, frames } of this.sample.read(samples)) {
      result.set(await this.encodeFrames(frames), start * latents);
    }
    return result;
  }

  async codesOf(samples: readonly number[]): Promise<Matrix> {
    return Matrix.from1DArray(samples.length, this.settings.latents, await this.latentsOf(samples));
  }

  decoded(decoder: HostTensors, codes: Float32Array): Promise<Float32Array> {
    return this.apply('decoded', codes, this.settings.latents, decoder, (rows, weights) => this.decode(weights, rows));
  }

  /** Of each output at the first of these codes, a few codes at a time. */
  async *gradients(decoder: HostTensors, codes: Matrix): AsyncGenerator<Gradients> {
    const { latents } = this.settings;
    const compiled = await this.engine.compile(
      ({ z, ...weights }) => ({ rows: tf.transpose(tf.reshape(jacobians(weights, z, this.bend), [latents, -1])) }),
      { ...mapValues(decoder, ({ shape }) => shape), z: [POINTS_A_RUN, latents] },
    );
    for (let start = 0; start < POINTS; start += POINTS_A_RUN) {
      const points = range(POINTS_A_RUN).flatMap((i) => codes.getRow((start + i) % codes.rows));
      const { rows } = await compiled.run({ ...mapValues(decoder, ({ data }) => data), z: Float32Array.from(points) });
      yield new Gradients(Float64Array.from(rows), latents);
    }
    await compiled.dispose();
  }

  /** Of the sample's standardised columns, at the first of these codes. */
  async standardGradients(codes: Matrix): Promise<Gradients> {
    const { latents } = this.settings;
    const values = new Float64Array(POINTS * this.sample.columns.length * latents);
    let filled = 0;
    for await (const part of this.gradients(this.standardDecoder(), codes)) {
      values.set(part.values, filled);
      filled += part.values.length;
    }
    return new Gradients(values, latents);
  }

  protected describe(curves: Progress['curves']) {
    return { curves, latents: (samples: number) => this.latentsOf(range(samples)) };
  }
}
