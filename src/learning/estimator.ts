// The contract between a run and its estimator. An estimator knows no files, no clock and no truth.

/**
 * Fits a model. The result depends on the data and the settings alone: not on when the observer takes latents or
 * checkpoints, and not on whether the fit was resumed from one.
 */
export type Estimator<S extends Settings = SparsitySettings, Data = Observations> = (
  data: Data,
  settings: S,
  observe: Observer,
  resumeFrom?: Checkpoint,
) => Promise<Fit>;

/** Finite numbers in the user's own units, last index fastest. Estimators scale them as they need, and never write. */
export interface Observations {
  readonly samples: number;
  /** The length of each sequence: 1 where nothing depends on the past, and there are no time edges to learn. */
  readonly steps: number;
  readonly observed: number;
  /** May be 0, but not together with one step. */
  readonly actions: number;
  /** [samples, steps, observed] */
  readonly x: Float32Array;
  /** [samples, max(1, steps - 1), actions]. In a sequence, the action at t acts on the latents at t + 1. */
  readonly a: Float32Array;
}

export const ENGINES = ['onnx', 'tensorflow'] as const;
export type EngineName = (typeof ENGINES)[number];
export const DEVICES = ['cpu', 'gpu'] as const;

/** What every method needs. */
export interface Settings {
  readonly latents: number;
  readonly seed: number;
  readonly engine: EngineName;
  readonly threads: number;
  /** The CPU, if left out. */
  readonly device?: (typeof DEVICES)[number];
}

export interface SparsitySettings extends Settings {
  /** How many past steps a mechanism reads: from 1 to max(1, steps - 1). Edges are the union over lags. */
  readonly lags: number;
  /** Edge budgets: of both graphs together, or else of each. What is left out is chosen from the data. */
  readonly edges?: number;
  readonly edgesTime?: number;
  readonly edgesAction?: number;
}

/**
 * Call it between steps, a few times a second or so, and wait for it. It decides what is worth the time, and it throws
 * to stop the run, so release native resources in `finally`.
 */
export type Observer = (progress: Progress) => Promise<void>;

export interface Progress {
  /** A few words for the user, such as `Fitting the autoencoder`. */
  readonly stage: string;
  /** Of the whole fit's expected time, from 0 to 1. It never falls, and jumps where a stage ends early. */
  readonly fraction: number;
  /** Training steps so far, over all stages: the curves' horizontal axis. It never falls. */
  readonly step: number;
  /**
   * The curves' next point, by short lower-case names. `edges` and `budget` share a chart, `multiplier` has its own,
   * and all others are terms of the loss. A stage may leave any out. A value that is not finite ends the run as a
   * divergence of that term.
   */
  readonly curves: Readonly<Record<string, number>>;
  /** From 0 to 1 for each edge, where 0.5 and above counts as present. Left out until there is an estimate. */
  readonly strengths?: Graphs;
  /** The current latents of the first `samples` samples, [samples, steps, latents], in the order of `strengths`. */
  latents(samples: number): Promise<Float32Array>;
  /** All that is needed to go on from here. Left out where the fit cannot be resumed from this point. */
  checkpoint?(): Checkpoint | Promise<Checkpoint>;
}

/** Row = child: [latents][latents] and [latents][actions]. With one step, `time` is all zeros. */
export interface Graphs {
  readonly time: number[][];
  readonly action: number[][];
}

export type StoredArray = Float32Array | Float64Array | Int32Array | Uint8Array;

/** It is written out before the observer returns, so the arrays may be live ones. */
export interface Checkpoint {
  readonly arrays: Readonly<Record<string, StoredArray>>;
  /** Anything that survives JSON: no infinities, no NaN. */
  readonly state: unknown;
}

export interface Fit {
  /** Of every sample: [samples, steps, latents]. */
  readonly latents: Float32Array;
  /** From the methods that learn a graph. */
  readonly graph?: LearnedGraph;
  readonly quality: Quality;
  readonly networks: Networks;
}

/** `time` and `action` hold 0 and 1. */
export interface LearnedGraph extends Graphs {
  readonly strengths: Graphs;
  /** Left out where nothing was chosen, as for a dense model. */
  readonly edgeCount?: EdgeCount;
}

export interface EdgeCount {
  readonly source: 'given' | 'data';
  /** Whether kept and dropped edges lie well apart. */
  readonly clear: boolean;
  /** One sentence with the figures, such as how much stronger the weakest kept edge is than the strongest dropped. */
  readonly reason: string;
}

/** Judged without the truth. */
export interface Quality {
  /** A sentence for each reason not to rely on the fit, with what to try. None means that the fit is good. */
  readonly problems: readonly string[];
  /** The figures behind that judgement, by camel-case names, such as `explainedVariance`. */
  readonly measures: Readonly<Record<string, number>>;
}

/**
 * ONNX files for single frames, in the data's units and the basis of `latents`, with a free batch axis.
 * An image is flattened.
 */
export interface Networks {
  /** Input `x` [batch, observed], output `z` [batch, latents]. */
  readonly encoder: Uint8Array;
  /** Input `z`, output `x`. */
  readonly decoder: Uint8Array;
  /** Of an additive decoder. Input `z`, output `parts` [batch, slots, observed], whose sum over the slots is `x`. */
  readonly parts?: Uint8Array;
  /** One sentence: what refinement `latents` had that the encoder leaves out, or that there was none. */
  readonly note: string;
}

/** Training broke down. The message gives the cause, and what to try. */
export class Divergence extends Error {}
