// Images of objects on a background: learn what objects look like, solve for their slots, and refine the decoder.
import { Random } from '../../../../math/random.js';
import { constant, hostTensor, mapValues, tf, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { descend, soap, trapezoid } from '../../../training/descend.js';
import { perceptron, silu } from '../../../training/perceptron.js';
import { runRounds, type Stage } from '../../../training/rounds.js';
import { AdditiveFit, randomRows } from '../additive-fit.js';
import type { Evidence, Findings } from '../quality.js';
import { attend } from './attention.js';
import { backgroundLayers, exampleMaker, exampleWidth, unpackExamples } from './examples.js';
import { examineImages } from './image-quality.js';
import { drawObject, encodeObjects, newObjectNetworks } from './networks.js';
import { positionOf, type Scene } from './scene.js';
import { CODE_NOISE, seatObjects, solveSeating } from './seating.js';

const ITERATIONS = 4000;
const OBJECTS_A_STEP = 64;
/**
 * The price of the information that an appearance carries through the noise. It empties the dimensions that no object
 * needs, and keeps a factor in one of them. Under a price on the code's size, a colour would coil through all.
 */
const INFORMATION_PRICE = 0.001;
const EXAMPLES = { frames: 8192, numbers: 2 ** 24 };
const SEATING_FRAMES = 1024;

export class ImageFit extends AdditiveFit {
  /** A position, and an appearance with room for the kind of object as well. */
  private readonly code = 3 + Math.max(...this.settings.slots);
  private examples!: Float32Array;

  constructor(
    private readonly scene: Scene,
    ...rest: ConstructorParameters<typeof AdditiveFit>
  ) {
    super(...rest);
  }

  async train(): Promise<void> {
    const { scene, observed } = this;
    const makeExamples = exampleMaker(scene, new Random(this.settings.seed));
    this.examples = await this.readForTraining(
      this.someFrames(EXAMPLES, exampleWidth(scene)),
      async (x) =>
        makeExamples(x, await this.apply('attend', x, observed, {}, (rows) => attend(scene, rows), this.batch)),
      newObjectNetworks(scene, this.code, this.random('stage')),
    );
    const stages: Stage<ImageFit>[] = [
      { title: 'Learning the objects', cost: 3, run: () => this.learnObjects() },
      {
        title: 'Refining the slots',
        cost: 1,
        begin: async () => void Object.assign(this.weights, await this.seating()),
        run: () => this.refineSlots(),
      },
    ];
    await runRounds(this, { stages, afterwards: 0.5 });
  }

  async encoderWeights(): Promise<HostTensors> {
    const seating = 'seating.scores' in this.weights ? this.weights : await this.seating();
    const entries = Object.entries(seating).filter(([name]) => name.startsWith('seating.'));
    return { ...this.weightsOf('encoder'), ...Object.fromEntries(entries) };
  }

  encode(weights: Tensors, x: tf.Tensor): tf.Tensor {
    return seatObjects(weights, encodeObjects(this.scene, weights, attend(this.scene, x)));
  }

  draw(weights: Tensors, slot: number, latents: tf.Tensor): tf.Tensor {
    const { scene } = this;
    const { height, width, channels } = scene;
    const [count, layers] = [height * width, backgroundLayers(scene)];
    const drawn = drawObject(weights, codeOf(weights, slot, latents), {
      y: constant(hostTensor([1, count], (i) => positionOf(scene, Math.floor(i / width), height))),
      x: constant(hostTensor([1, count], (i) => positionOf(scene, i % width, width))),
      background: constant(hostTensor([channels, 1, count], (i) => layers[Math.floor(i / count)][i % count])),
    });
    return tf.mul(tf.reshape(tf.transpose(tf.reshape(drawn, [channels, -1])), [-1, this.observed]), scene.strength);
  }

  background(): tf.Tensor {
    return constant(this.scene.background);
  }

  async examine(evidence: Evidence): Promise<Findings> {
    const nested = tf.util.toNestedArray(
      [evidence.latents.rows, this.scene.objects, this.code],
      await this.codesOf(evidence.frames),
    );
    return examineImages(this.scene, evidence, nested as unknown as number[][][]);
  }

  private learnObjects(): Promise<void> {
    return this.descend(['encoder', 'sprite'], 0.75, 6e-3, (weights, views, noise) => {
      const [positions, appearances] = tf.split(encodeObjects(this.scene, weights, views), [2, -1], 2);
      const codes = tf.unstack(tf.concat([positions, tf.add(appearances, noise)], 2), 1);
      const information = tf.div(
        tf.sum(tf.log(tf.add(tf.div(tf.mean(tf.square(appearances), [0, 1]), CODE_NOISE ** 2), 1))),
        2,
      );
      return { codes, price: tf.mul(information, INFORMATION_PRICE) };
    });
  }

  private refineSlots(): Promise<void> {
    const { slots } = this.settings;
    return this.descend(['sprite', ...this.slotNames], 0.25, 2e-3, (weights, views) => {
      const encoder = mapValues(this.weightsOf('encoder', 'seating'), constant);
      const z = seatObjects(encoder, encodeObjects(this.scene, encoder, views));
      return { codes: tf.split(z, [...slots], 1).map((latents, slot) => codeOf(weights, slot, latents)), price: 0 };
    });
  }

  private descend(
    networks: string[],
    share: number,
    rate: number,
    code: (weights: Tensors, views: tf.Tensor, noise: tf.Tensor) => { codes: tf.Tensor[]; price: tf.Tensor | number },
  ): Promise<void> {
    const { scene, examples } = this;
    const [batch, width] = [Math.ceil(OBJECTS_A_STEP / scene.objects), exampleWidth(scene)];
    const noiseShape = [batch, scene.objects, this.code - 2];
    return descend(this, {
      networks,
      optimiser: soap(() => 0),
      steps: Math.ceil(share * (this.settings.iterations ?? ITERATIONS)),
      stepsAReport: 25,
      rate: trapezoid(rate),
      shapes: { examples: [batch, width], noise: noiseShape },
      feed: (random) => ({
        examples: randomRows(examples, width, batch, random),
        noise: hostTensor(noiseShape, () => CODE_NOISE * random.normal()).data,
      }),
      objective(weights, inputs) {
        const { views, pixels, wanted } = unpackExamples(scene, inputs.examples);
        const { codes, price } = code(weights, views, inputs.noise);
        const missing = codes.reduce((rest, each) => tf.sub(rest, drawObject(weights, each, pixels)), wanted);
        const reconstruction = tf.mean(tf.square(missing));
        return { reconstruction, loss: tf.add(reconstruction, price) };
      },
      curves: ['reconstruction'],
    });
  }

  private codesOf(frames: Float32Array): Promise<Float32Array> {
    const compute = (x: tf.Tensor, weights: Tensors) => encodeObjects(this.scene, weights, attend(this.scene, x));
    return this.apply('codes', frames, this.observed, this.weightsOf('encoder'), compute, this.batch);
  }

  private async seating(): Promise<HostTensors> {
    const samples = this.trained.slice(0, SEATING_FRAMES);
    const data = await this.mapFrames(samples, (frames) => this.codesOf(frames));
    const shape = [samples.length, this.scene.objects, this.code];
    return solveSeating({ shape, data }, this.settings.slots, this.random('stage'));
  }
}

const codeOf = (weights: Tensors, slot: number, latents: tf.Tensor) =>
  perceptron(weights, `slot${slot}`, latents, silu);
