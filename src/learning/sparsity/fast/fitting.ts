// A fit in progress: its whole state, what can be read from it, and how it is reported and saved.
import { Matrix } from 'ml-matrix';
import { Random } from '../../../math/random.js';
import type { Engine } from '../../engine/engine.js';
import {
  mapValues,
  type tf,
  type Arrays,
  type HostTensor,
  type HostTensors,
  type Shape,
  type Tensors,
} from '../../engine/tensors.js';
import type { Checkpoint, Observations, Observer, SparsitySettings } from '../../estimator.js';
import { compileRows, type RowFunction } from './batches.js';
import { countEdges, type Selection } from './edges.js';
import { inferCodes, inferLatents } from './inference.js';
import { decode, predict } from './networks.js';
import type { Problem } from './problem.js';
import { project } from './projection.js';

/** All of the state that is not an array. */
export interface Position {
  /** How many stages are finished, and how many steps of the current one. */
  stage: number;
  stageStep: number;
  step: number;
  fraction: number;
  /** Latents are the autoencoder's codes times the transpose of this. */
  basis: number[][];
  /** The graph of each search so far. */
  selections: Selection[];
  measures: Record<string, number>;
}

export class Fitting {
  position: Position;
  weights: HostTensors = {};
  /** Of the current stage. */
  optimiser: Arrays = {};
  /** The code last solved for each frame of the problem. */
  codes: Float32Array;
  /** The current stage's name for the user, and the fractions of the whole fit at which it starts and ends. */
  stage = { title: '', from: 0, to: 0 };
  private readonly compiled = new Map<string, Promise<RowFunction>>();

  constructor(
    readonly engine: Engine,
    readonly data: Observations,
    readonly problem: Problem,
    readonly settings: SparsitySettings,
    private readonly observe: Observer,
  ) {
    const basis = Matrix.eye(problem.latents).to2DArray();
    this.position = { stage: 0, stageStep: 0, step: 0, fraction: 0, basis, selections: [], measures: {} };
    this.codes = new Float32Array(problem.windows * (problem.lags + 1) * problem.latents);
  }

  /** The same numbers whenever the fit is at this point, resumed or not. */
  random(purpose: 'stage' | 'step'): Random {
    return new Random(this.settings.seed, purpose === 'step' ? 1 + this.position.step : -1 - this.position.stage);
  }

  weightsOf(...networks: string[]): HostTensors {
    return Object.fromEntries(Object.entries(this.weights).filter(([name]) => networks.includes(name.split('.')[0])));
  }

  get basis(): HostTensor {
    return { shape: [this.problem.latents, this.problem.latents], data: new Float32Array(this.position.basis.flat()) };
  }

  replaceMechanism(mechanism: HostTensors): void {
    this.weights = { ...this.weightsOf('encoder', 'decoder'), ...mechanism };
  }

  /** The latents of frames, or with `observed`, of the user's rows. */
  latentsOf(rows: Float32Array, kind: 'frames' | 'observed'): Promise<Float32Array> {
    const { problem } = this;
    const fixed = { ...this.weightsOf('encoder', 'decoder'), basis: this.basis };
    return this.apply(
      kind,
      rows,
      kind === 'frames' ? problem.components : this.data.observed,
      fixed,
      (input, weights) =>
        inferLatents(problem, weights, kind === 'frames' ? input : project(problem.projection, input)),
    );
  }

  /** Frames after the way to their codes and back. */
  rebuilt(frames: Float32Array): Promise<Float32Array> {
    return this.apply(
      'rebuilt',
      frames,
      this.problem.components,
      this.weightsOf('encoder', 'decoder'),
      (input, weights) => decode(weights, inferCodes(this.problem, weights, input)),
    );
  }

  predicted(causes: Float32Array): Promise<Float32Array> {
    const fixed = this.weightsOf('mechanism', 'parents');
    return this.apply('predicted', causes, this.problem.causes, fixed, (input, weights) => predict(weights, input));
  }

  /** The windows from `start` on, as a mechanism's inputs and targets. */
  async transitions(start: number, count: number): Promise<{ causes: Float32Array; effects: Float32Array }> {
    const { latents, lags, drives, components, frames, driving, causes: width } = this.problem;
    const [past, window] = [lags * latents, (lags + 1) * components];
    const all = await this.latentsOf(frames.subarray(start * window, (start + count) * window), 'frames');
    const [causes, effects] = [new Float32Array(count * width), new Float32Array(count * latents)];
    for (let i = 0; i < count; i++) {
      const from = i * (past + latents);
      causes.set(all.subarray(from, from + past), i * width);
      causes.set(driving.subarray((start + i) * drives, (start + i + 1) * drives), i * width + past);
      effects.set(all.subarray(from + past, from + past + latents), i * latents);
    }
    return { causes, effects };
  }

  /** `done` is the finished part of the current stage. */
  report(done: number, curves: Record<string, number> = {}): Promise<void> {
    const { position, data, stage } = this;
    const graph = position.selections.at(-1)?.graph;
    position.fraction = Math.max(position.fraction, stage.from + done * (stage.to - stage.from));
    return this.observe({
      stage: stage.title,
      fraction: position.fraction,
      step: position.step,
      curves: graph ? { ...curves, edges: countEdges(graph) } : curves,
      strengths: graph?.strengths,
      latents: (samples) => this.latentsOf(data.x.subarray(0, samples * data.steps * data.observed), 'observed'),
      checkpoint: () => ({
        arrays: { ...this.optimiser, ...mapValues(this.weights, ({ data }) => data), codes: this.codes },
        state: { position, shapes: mapValues(this.weights, ({ shape }) => shape) },
      }),
    });
  }

  restore({ arrays, state }: Checkpoint): void {
    const { position, shapes } = structuredClone(state) as { position: Position; shapes: Record<string, Shape> };
    const copies = mapValues(arrays, (array) => new Float32Array(array));
    this.position = position;
    this.weights = mapValues(shapes, (shape, name) => ({ shape, data: copies[name] }));
    this.optimiser = Object.fromEntries(Object.entries(copies).filter(([name]) => name.startsWith('soap.')));
    this.codes = copies.codes;
  }

  private async apply(
    name: string,
    rows: Float32Array,
    width: number,
    fixed: HostTensors,
    compute: (rows: tf.Tensor, fixed: Tensors) => tf.Tensor,
  ) {
    const key = JSON.stringify([name, Object.values(fixed).map(({ shape }) => shape)]);
    if (!this.compiled.has(key)) this.compiled.set(key, compileRows(this.engine, width, fixed, compute));
    return (await this.compiled.get(key)!)(rows, fixed);
  }
}
