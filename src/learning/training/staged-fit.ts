// A fit in progress: its whole state, and how it is reported and saved.
import { Random } from '../../math/random.js';
import type { Engine } from '../engine/engine.js';
import { mapValues, type tf, type Arrays, type HostTensors, type Shape, type Tensors } from '../engine/tensors.js';
import type { Checkpoint, Observer, Progress } from '../estimator.js';
import { compileRows, type RowFunction } from './rows.js';

interface Position {
  /** How many stages are finished, and how many steps of the current one. */
  stage: number;
  stageStep: number;
  step: number;
  fraction: number;
}

/** `Notes` is what else the estimator remembers. It must survive JSON. */
export abstract class StagedFit<Notes extends object = object> {
  /** All of the state that is not an array. */
  readonly position: Position & Notes;
  weights: HostTensors = {};
  /** Of the current stage. */
  optimiser: Arrays = {};
  /** The current stage's name for the user, and the fractions of the whole fit at which it starts and ends. */
  stage = { title: '', from: 0, to: 0 };
  /** Further arrays that a checkpoint holds. They are restored in place. */
  protected readonly kept: Arrays = {};
  private readonly compiled = new Map<string, Promise<RowFunction>>();

  constructor(
    readonly engine: Engine,
    private readonly seed: number,
    private readonly observe: Observer,
    notes: Notes,
  ) {
    this.position = { stage: 0, stageStep: 0, step: 0, fraction: 0, ...notes };
  }

  /** The estimator's own part of a report. */
  protected abstract describe(curves: Progress['curves']): Pick<Progress, 'curves' | 'strengths' | 'latents'>;

  /** The same numbers whenever the fit is at this point, resumed or not. */
  random(purpose: 'stage' | 'step'): Random {
    return new Random(this.seed, purpose === 'step' ? 1 + this.position.step : -1 - this.position.stage);
  }

  weightsOf(...networks: string[]): HostTensors {
    return Object.fromEntries(Object.entries(this.weights).filter(([name]) => networks.includes(name.split('.')[0])));
  }

  /** `done` is the finished part of the current stage. */
  report(done: number, curves: Progress['curves'] = {}): Promise<void> {
    const { position, stage } = this;
    position.fraction = Math.max(position.fraction, stage.from + done * (stage.to - stage.from));
    return this.observe({
      stage: stage.title,
      fraction: position.fraction,
      step: position.step,
      ...this.describe(curves),
      checkpoint: () => ({
        arrays: { ...this.optimiser, ...mapValues(this.weights, ({ data }) => data), ...this.kept },
        state: { position, shapes: mapValues(this.weights, ({ shape }) => shape) },
      }),
    });
  }

  restore({ arrays, state }: Checkpoint): void {
    const { position, shapes } = structuredClone(state) as { position: Position; shapes: Record<string, Shape> };
    Object.assign(this.position, position);
    this.weights = mapValues(shapes, (shape, name) => ({ shape, data: new Float32Array(arrays[name]) }));
    for (const [name, array] of Object.entries(arrays)) {
      if (name in this.kept) this.kept[name].set(array);
      else if (!(name in shapes)) this.optimiser[name] = new Float32Array(array);
    }
  }

  /** A function of rows and of the arrays in `fixed`, compiled once for each name and set of shapes. */
  async apply(
    name: string,
    rows: Float32Array,
    width: number,
    fixed: HostTensors,
    compute: (rows: tf.Tensor, fixed: Tensors) => tf.Tensor,
    batch?: number,
  ): Promise<Float32Array> {
    const key = JSON.stringify([name, Object.values(fixed).map(({ shape }) => shape)]);
    if (!this.compiled.has(key)) this.compiled.set(key, compileRows(this.engine, width, fixed, compute, batch));
    return (await this.compiled.get(key)!)(rows, fixed);
  }
}
