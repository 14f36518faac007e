// Vectors: fit a plain autoencoder, solve for the basis in which its decoder is additive, and only then make it so.
import { Matrix, solve } from 'ml-matrix';
import { range } from '../../../../math/partition.js';
import { InputError } from '../../../../model/input-error.js';
import { constant, hostTensor, mapValues, tf, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { descend, soap, trapezoid } from '../../../training/descend.js';
import { perceptron, silu } from '../../../training/perceptron.js';
import { fitProjection, project, type Projection } from '../../../training/projection.js';
import { runRounds, type Stage } from '../../../training/rounds.js';
import { leastContrastBasis } from '../../contrast/basis-search.js';
import { ownersOf } from '../../contrast/contrast.js';
import { rebased, toTensor, whiteDirections } from '../../contrast/linear-maps.js';
import { AdditiveFit, randomRows } from '../additive-fit.js';
import type { Evidence, Findings } from '../quality.js';
import { curvatureAxes } from './curvature.js';
import { VectorNetworks } from './networks.js';
import { examineVectors, MOST_INTERACTION } from './vector-quality.js';

const ITERATIONS = 6000;
const BATCH = 128;
const MOST_COMPONENTS = 96;
const PROJECTION = { frames: 8192, numbers: 2 ** 23 };
const [MOST_ROWS, BASIS_ROWS, CURVATURE_POINTS] = [65_536, 4096, 128];
/** However short the training, the search for interactions must be able to find them. */
const INTERACTION_STEPS = 400;

export class VectorFit extends AdditiveFit {
  private projection!: Projection;
  private networks!: VectorNetworks;
  /** The principal components of the frames to train on. */
  private rows!: Float32Array;

  async train(): Promise<void> {
    const { observed, settings } = this;
    const x = this.frames.read(this.someFrames(PROJECTION, observed));
    this.projection = await fitProjection(this.engine, { x, observed }, settings.latents, MOST_COMPONENTS);
    const { rank, spread } = this.projection;
    if (rank < settings.latents) {
      throw new InputError(
        `The observations vary in only ${rank} directions, which cannot hold ${settings.latents} latents. Ask for smaller --slots.`,
      );
    }
    this.networks = new VectorNetworks(spread, settings.slots);
    this.rows = await this.readForTraining(
      this.trained.slice(0, MOST_ROWS),
      (frames) => this.project(frames),
      this.networks.newAutoencoder(this.random('stage')),
    );
    const isSettled = () => this.position.interaction! <= MOST_INTERACTION;
    await runRounds(this, { stages: this.round(1), further: { rounds: [this.round(3)], isSettled }, afterwards: 0.3 });
  }

  /** A second round starts afresh, and puts more `effort` into the autoencoder from which the basis is solved. */
  private round(effort: number): Stage<VectorFit>[] {
    const { networks, slotNames } = this;
    const steps = (share: number) => Math.ceil(share * (this.settings.iterations ?? ITERATIONS));
    const add = (weights: HostTensors, ...kept: string[]) => {
      this.weights = { ...this.weightsOf(...kept), ...weights };
    };
    return [
      {
        title: 'Fitting the autoencoder',
        cost: 3 * effort,
        begin: () => add(networks.newAutoencoder(this.random('stage'))),
        run: () => this.descend(['encoder', 'decoder'], { steps: steps(0.3 * effort), rate: 0.01, noise: 0.1 }),
      },
      { title: 'Solving for the additive basis', cost: 0.3, run: () => this.solveBasis() },
      {
        title: 'Fitting the slots',
        cost: 0.5,
        begin: () => add(networks.newSlots(this.random('stage')), 'encoder'),
        run: () => this.descend(slotNames, { steps: steps(0.05), rate: 0.01, noise: 0.05 }),
      },
      {
        title: 'Refining the slots',
        cost: 7,
        run: () => this.descend(['encoder', ...slotNames], { steps: steps(0.65), rate: 0.005, noise: 0.05 }),
      },
      {
        title: 'Looking for interactions',
        cost: 0.5,
        begin: () => add(networks.newInteraction(this.random('stage')), 'encoder', ...slotNames),
        run: () => this.measureInteraction(),
      },
    ];
  }

  encoderWeights(): Promise<HostTensors> {
    return Promise.resolve(this.weightsOf('encoder'));
  }

  encode(weights: Tensors, x: tf.Tensor): tf.Tensor {
    return this.networks.encode(weights, project(this.projection, x));
  }

  draw(weights: Tensors, slot: number, latents: tf.Tensor): tf.Tensor {
    return tf.matMul(perceptron(weights, this.slotNames[slot], latents, silu), constant(this.projection.backward));
  }

  background(): tf.Tensor {
    return constant(this.projection.centre);
  }

  examine(evidence: Evidence): Promise<Findings> {
    return examineVectors(this.engine, evidence, this.position.interaction!);
  }

  private project(frames: Float32Array): Promise<Float32Array> {
    return this.apply('project', frames, this.observed, {}, (x) => project(this.projection, x), this.batch);
  }

  private asMatrix(rows: Float32Array): Matrix {
    return Matrix.from1DArray(rows.length / this.networks.components, this.networks.components, rows);
  }

  private async through(half: 'encode' | 'decode', names: string[], input: Matrix): Promise<Matrix> {
    const compute = (rows: tf.Tensor, weights: Tensors) => this.networks[half](weights, rows);
    const weights = this.weightsOf(...names);
    const output = await this.apply(`${half} rows`, toTensor(input).data, input.columns, weights, compute, BATCH);
    return Matrix.from1DArray(input.rows, output.length / input.rows, output);
  }

  private async solveBasis(): Promise<void> {
    const { latents, slots } = this.settings;
    const rows = this.asMatrix(this.rows.subarray(0, BASIS_ROWS * this.networks.components));
    const codes = await this.through('encode', ['encoder'], rows);
    this.weights = rebased(this.weights, codes.mean('column'), whiteDirections(codes, [latents]));
    const points = await this.through('encode', ['encoder'], rows.subMatrixRow(range(CURVATURE_POINTS)));
    const random = this.random('stage');
    const axes = await curvatureAxes((z) => this.through('decode', ['decoder'], z), points, random);
    this.weights = rebased(this.weights, Array<number>(latents).fill(0), leastContrastBasis(axes, slots, random));
  }

  /** What a dense network adds to the slots on held-out frames, as a share of all that they gain over a linear decoder. */
  private async measureInteraction(): Promise<void> {
    await this.descend(['decoder'], { steps: INTERACTION_STEPS, rate: 0.01, noise: 0 });
    const rows = this.asMatrix(await this.project(this.frames.read(this.heldOut)));
    const z = await this.through('encode', ['encoder'], rows);
    const error = (guess: Matrix) => Matrix.sub(rows, guess).norm() ** 2;
    const additive = error(await this.through('decode', this.slotNames, z));
    const dense = error(await this.through('decode', [...this.slotNames, 'decoder'], z));
    const regressors = z.addColumn(Array<number>(z.rows).fill(1));
    const linear = error(regressors.mmul(solve(regressors, rows, true)));
    this.position.interaction = Math.max(0, additive - dense) / Math.max(linear - dense, 0.01 * rows.norm() ** 2);
    this.weights = this.weightsOf('encoder', ...this.slotNames);
  }

  /** Noise on the latents, which a penalty keeps white, favours those that are closest to linear in the truth. */
  private descend(trained: string[], { steps, rate, noise }: Record<'steps' | 'rate' | 'noise', number>) {
    const { networks } = this;
    const { latents, slots } = this.settings;
    const owners = ownersOf(trained.includes('decoder') ? [latents] : slots);
    const together = owners.map((a) => owners.map((b) => +(a === b)));
    return descend(this, {
      networks: trained,
      optimiser: soap((name) => (/\.(weight|last)/.test(name) ? 0.01 : 0)),
      steps,
      stepsAReport: 50,
      rate: trapezoid(rate),
      shapes: { rows: [BATCH, networks.components], noise: [BATCH, latents] },
      feed: (random) => ({
        rows: randomRows(this.rows, networks.components, BATCH, random),
        noise: hostTensor([BATCH, latents], () => noise * random.normal()).data,
      }),
      objective: (varied, inputs) => {
        const weights = { ...mapValues(this.weights, constant), ...varied };
        const z = networks.encode(weights, inputs.rows);
        const missing = tf.sub(networks.decode(weights, tf.add(z, inputs.noise)), inputs.rows);
        const reconstruction = tf.div(tf.sum(tf.square(missing)), 2 * latents * BATCH);
        const astray = tf.sub(tf.div(tf.matMul(z, z, true), BATCH), Matrix.eye(latents).to2DArray());
        const penalty = tf.mul(tf.sum(tf.square(tf.mul(astray, together))), 0.01 / latents);
        return { reconstruction, loss: tf.add(reconstruction, penalty) };
      },
      curves: ['reconstruction'],
    });
  }
}
