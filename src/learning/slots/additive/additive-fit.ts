// What the fits of images and of vectors share: the frames, how they are drawn, and the networks' interface.
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { sizeOf } from '../../../math/totals.js';
import type { Engine } from '../../engine/engine.js';
import { tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import type { Observer, Progress } from '../../estimator.js';
import { gather, shuffled } from '../../training/rows.js';
import { StagedFit } from '../../training/staged-fit.js';
import type { Frames, SlotSettings } from '../slot-estimator.js';
import type { Evidence, Findings } from './quality.js';

export interface AdditiveSettings extends SlotSettings {
  /** Training steps, over all stages. */
  readonly iterations?: number;
}

/** Frames travel in batches of about this many numbers, however large each one is. */
const NUMBERS_A_BATCH = 2 ** 17;
const HELD_OUT = { frames: 1024, numbers: 2 ** 22 };
const BATCHES_A_REPORT = 16;

/** So many frames, unless they would take up more than so many numbers. */
interface Limit {
  readonly frames: number;
  readonly numbers: number;
}
export const affordable = ({ frames, numbers }: Limit, width: number) =>
  Math.min(frames, Math.max(32, Math.floor(numbers / width)));

export function randomRows(rows: Float32Array, width: number, count: number, random: Random): Float32Array {
  return gather(
    rows,
    width,
    range(count).map(() => random.index(rows.length / width)),
  );
}

/** `interaction` is known only of vectors. */
export abstract class AdditiveFit extends StagedFit<{ interaction?: number }> {
  readonly observed: number;
  readonly batch: number;
  /** Samples that judge the fit, and the others, both in a random order. */
  readonly heldOut: number[];
  readonly trained: number[];

  constructor(
    engine: Engine,
    readonly frames: Frames,
    readonly settings: AdditiveSettings,
    observe: Observer,
  ) {
    super(engine, settings.seed, observe, {});
    this.observed = sizeOf(frames.shape);
    this.batch = Math.min(256, Math.ceil(NUMBERS_A_BATCH / this.observed));
    const order = shuffled(frames.samples, frames.samples, new Random(settings.seed));
    this.heldOut = order.splice(0, Math.min(affordable(HELD_OUT, this.observed), Math.ceil(frames.samples / 5)));
    this.trained = order;
  }

  /** Runs the stages that are left. */
  abstract train(): Promise<void>;
  /** The weights that `encode` reads, as good as they are by now. */
  abstract encoderWeights(): Promise<HostTensors>;
  /** From flat frames in the data's units to latents. */
  abstract encode(weights: Tensors, x: tf.Tensor): tf.Tensor;
  /** What one slot adds to `background`, from that slot's latents alone: [batch, observed] in the data's units. */
  abstract draw(weights: Tensors, slot: number, latents: tf.Tensor): tf.Tensor;
  /** [observed] */
  abstract background(weights: Tensors): tf.Tensor;
  abstract examine(evidence: Evidence): Promise<Findings>;

  parts(weights: Tensors, z: tf.Tensor): tf.Tensor[] {
    return tf.split(z, [...this.settings.slots], 1).map((latents, slot) => this.draw(weights, slot, latents));
  }

  decode(weights: Tensors, z: tf.Tensor): tf.Tensor {
    return this.parts(weights, z).reduce((sum, part) => tf.add(sum, part), this.background(weights));
  }

  /** Reads a batch at a time, and joins the rows that `compute` makes of each. With `reports`, it is the current stage. */
  async mapFrames(
    samples: readonly number[],
    compute: (x: Float32Array) => Promise<Float32Array>,
    reports = false,
  ): Promise<Float32Array> {
    let results = new Float32Array(0);
    for (let start = 0; start < samples.length; start += this.batch) {
      if (reports && start > 0 && start % (BATCHES_A_REPORT * this.batch) === 0)
        await this.report(start / samples.length);
      const chosen = samples.slice(start, start + this.batch);
      const rows = await compute(this.frames.read(chosen));
      const width = rows.length / chosen.length;
      if (start === 0) results = new Float32Array(samples.length * width);
      results.set(rows, start * width);
    }
    return results;
  }

  latentsOf(x: Float32Array, weights: HostTensors): Promise<Float32Array> {
    return this.apply('encode', x, this.observed, weights, (rows, fixed) => this.encode(fixed, rows), this.batch);
  }

  framesOf(z: Float32Array): Promise<Float32Array> {
    const { latents } = this.settings;
    return this.apply('decode', z, latents, this.weights, (rows, fixed) => this.decode(fixed, rows), this.batch);
  }

  /** No checkpoint holds what is read here. Until training starts, reports speak of the `first` weights. */
  protected readForTraining(
    samples: readonly number[],
    compute: (x: Float32Array) => Promise<Float32Array>,
    first: HostTensors,
  ) {
    if (Object.keys(this.weights).length === 0) this.weights = first;
    this.stage = { title: 'Reading the data', from: 0, to: 0 };
    return this.mapFrames(samples, compute, true);
  }

  /** The names of the slots' own networks. */
  protected get slotNames(): string[] {
    return this.settings.slots.map((_, slot) => `slot${slot}`);
  }

  protected someFrames(limit: Limit, width: number): number[] {
    return this.trained.slice(0, affordable(limit, width));
  }

  protected describe(curves: Progress['curves']) {
    const latents = async (samples: number) => {
      const weights = await this.encoderWeights();
      return this.mapFrames(range(samples), (x) => this.latentsOf(x, weights));
    };
    return { curves, latents };
  }
}
