// A fit of mechanism sparsity in progress, and what can be read from it.
import { Matrix } from 'ml-matrix';
import type { Engine } from '../../engine/engine.js';
import type { HostTensor, HostTensors } from '../../engine/tensors.js';
import type { Observations, Observer, Progress, SparsitySettings } from '../../estimator.js';
import { StagedFit } from '../../training/staged-fit.js';
import { countEdges, type Selection } from './edges.js';
import { inferCodes, inferLatents } from './inference.js';
import { decode, predict } from './networks.js';
import type { Problem } from './problem.js';
import { project } from '../../training/projection.js';

export interface Transitions {
  readonly causes: Float32Array;
  readonly effects: Float32Array;
}

interface Notes {
  /** Latents are the autoencoder's codes times the transpose of this. */
  basis: number[][];
  /** The graph of each search so far. */
  selections: Selection[];
  measures: Record<string, number>;
}

export class Fitting extends StagedFit<Notes> {
  /** The code last solved for each frame of the problem. */
  readonly codes: Float32Array;

  constructor(
    engine: Engine,
    readonly data: Observations,
    readonly problem: Problem,
    readonly settings: SparsitySettings,
    observe: Observer,
  ) {
    const basis = Matrix.eye(problem.latents).to2DArray();
    super(engine, settings.seed, observe, { basis, selections: [], measures: {} });
    this.codes = this.kept.codes = new Float32Array(problem.windows * (problem.lags + 1) * problem.latents);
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
  async transitions(start: number, count: number): Promise<Transitions> {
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

  protected describe(curves: Progress['curves']) {
    const { x, steps, observed } = this.data;
    const graph = this.position.selections.at(-1)?.graph;
    return {
      curves: graph ? { ...curves, edges: countEdges(graph) } : curves,
      strengths: graph?.strengths,
      latents: (samples: number) => this.latentsOf(x.subarray(0, samples * steps * observed), 'observed'),
    };
  }
}
