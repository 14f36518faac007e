// Images of objects on a background: learn what objects look like, solve for their slots, and refine the decoder.
import { range } from '../../../../math/partition.js';
import { Random } from '../../../../math/random.js';
import { constant, hostTensor, mapValues, tf, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { descend, soap, trapezoid } from '../../../training/descend.js';
import { perceptron, silu } from '../../../training/perceptron.js';
import { runRounds, type Stage } from '../../../training/rounds.js';
import { gather } from '../../../training/rows.js';
import { AdditiveFit } from '../additive-fit.js';
import { attend } from './attention.js';
import { backgroundLayers, exampleMaker, exampleWidth, unpackExamples } from './examples.js';
import { drawObject, encodeObjects, newObjectNetworks } from './networks.js';
import { positionOf, surveyScene, type Scene } from './scene.js';
import { CODE_NOISE, seatObjects, solveSeating } from './seating.js';

const ITERATIONS = 4000;
const OBJECTS_A_STEP = 64;
/** With the noise, this price on a code's size empties the dimensions that no object needs. */
const CODE_PRICE = 0.003;
/** How many frames are looked at for each purpose, and how many numbers they may take up. */
const SURVEY = { frames: 256, numbers: 2 ** 23 };
const EXAMPLES = { frames: 8192, numbers: 2 ** 24 };
const SEATING_FRAMES = 1024;

export class ImageFit extends AdditiveFit {
  private readonly scene: Scene = surveyScene(
    this.frames.read(this.someFrames(SURVEY, this.observed)),
    this.frames.shape,
    this.settings.slots.length,
  );
  /** A position, and an appearance with room for the kind of object as well. */
  private readonly code = 3 + Math.max(...this.settings.slots);
  private examples!: Float32Array;

  async train(): Promise<void> {
    const { scene, observed } = this;
    const makeExamples = exampleMaker(scene, new Random(this.settings.seed));
    this.examples = await this.mapFrames(this.someFrames(EXAMPLES, exampleWidth(scene)), async (x) =>
      makeExamples(x, await this.apply('attend', x, observed, {}, (rows) => attend(scene, rows), this.batch)),
    );
    const stages: Stage<ImageFit>[] = [
      {
        title: 'Learning the objects',
        cost: 3,
        begin: () => void (this.weights = newObjectNetworks(scene, this.code, this.random('stage'))),
        run: () => this.learnObjects(),
      },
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

  private someFrames(limit: { frames: number; numbers: number }, width: number): number[] {
    return this.trained.slice(0, Math.min(limit.frames, Math.max(16, Math.floor(limit.numbers / width))));
  }

  private learnObjects(): Promise<void> {
    return this.descend(['encoder', 'sprite'], 0.75, 6e-3, (weights, views, noise) => {
      const [positions, appearances] = tf.split(encodeObjects(this.scene, weights, views), [2, -1], 2);
      const codes = tf.unstack(tf.concat([positions, tf.add(appearances, noise)], 2), 1);
      return { codes, price: tf.mul(tf.mean(tf.sum(tf.square(appearances), 2)), CODE_PRICE) };
    });
  }

  private refineSlots(): Promise<void> {
    const { slots } = this.settings;
    return this.descend(['sprite', ...slots.map((_, slot) => `slot${slot}`)], 0.25, 2e-3, (weights, views) => {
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
        examples: gather(
          examples,
          width,
          range(batch).map(() => random.index(examples.length / width)),
        ),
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

  private async seating(): Promise<HostTensors> {
    const { scene } = this;
    const width = exampleWidth(scene);
    const examples = this.examples.subarray(0, SEATING_FRAMES * width);
    const data = await this.apply(
      'codes',
      examples,
      width,
      this.weightsOf('encoder'),
      (rows, weights) => encodeObjects(scene, weights, unpackExamples(scene, rows).views),
      64,
    );
    const shape = [examples.length / width, scene.objects, this.code];
    return solveSeating({ shape, data }, this.settings.slots, this.random('stage'));
  }
}

const codeOf = (weights: Tensors, slot: number, latents: tf.Tensor) =>
  perceptron(weights, `slot${slot}`, latents, silu);
