// What a run folder holds. Plain data without I/O, so that panels can share it.
import type { ParamValues } from '../../language/set-params.js';
import type { Scores } from '../../scores/scores.js';
import type { TrueSlots } from '../../scores/slot-request.js';
import type { EdgeCount, Graphs, Quality } from '../estimator.js';
import type { EstimatorName, Method, TrainingSettings } from '../methods.js';

export const RUN_FORMAT = 'untangle-run';
/** Raise it when a file changes its meaning, and keep reading the older ones. */
export const RUN_VERSION = 1;

/** The exit status of a run that was stopped, as after Ctrl+C. */
export const STOPPED_STATUS = 130;

export const RUN_FILES = {
  record: 'run.json',
  /** Not an .ident file, which would be checked as one more model, far from the files that it loads. */
  model: 'model.txt',
  data: 'data',
  curves: 'curves.jsonl',
  progress: 'progress.json',
  checkpoint: 'checkpoint.safetensors',
  stop: 'stop',
  latents: 'z_hat.npy',
  time: 'graph_time.npy',
  action: 'graph_action.npy',
  encoder: 'encoder.onnx',
  decoder: 'decoder.onnx',
  parts: 'parts.onnx',
  views: 'views.json',
  learnedModel: 'learned.ident',
  result: 'result.json',
} as const;

/** run.json: all that decides the result. Written once; a folder holds a run when it has this file. */
export interface RunRecord {
  readonly format: typeof RUN_FORMAT;
  readonly version: number;
  /** The release that started the run. */
  readonly untangle: string;
  readonly created: string;
  readonly method: Method;
  readonly estimator: EstimatorName;
  readonly settings: TrainingSettings;
  readonly data: DataRecord;
  readonly actions: readonly ActionGroup[];
  /** From the model file, if there was one: for scores and pictures only. */
  readonly model?: ModelRecord;
  /** Of a slot run whose data has the truth: for scores and pictures only. */
  readonly trueSlots?: TrueSlots;
}

export interface ModelRecord extends Graphs {
  readonly file: string;
  /** Where it lay, as for the data. */
  readonly paths?: readonly string[];
  /** The params that were given other values, which model.txt has. */
  readonly set?: ParamValues;
  readonly latents: readonly string[];
}

export interface DataRecord {
  /** Relative to the run folder, and as it was in full, so that either folder may move. */
  readonly paths: readonly string[];
  readonly simulated: boolean;
  /** Of the simulation. */
  readonly seed?: number;
  readonly samples: number;
  readonly steps: number;
  readonly observed: number;
  readonly actions: number;
  /** [height, width, channels], if the observations are images. */
  readonly image?: readonly number[];
  /** In the data. Estimators and their networks always have the channels last. */
  readonly channelsFirst?: boolean;
  /** The images are rendered from model.txt as they are needed, and only their latents are stored. */
  readonly rendered?: boolean;
  readonly fingerprints: Readonly<Record<string, string>>;
}

/** Consecutive actions that one statement declares. */
export interface ActionGroup {
  readonly names: readonly string[];
  /** In the model language, such as `in {0, 1}` or `onehot`. */
  readonly domain: string;
}

/** One line of curves.jsonl. */
export interface CurvePoint {
  readonly step: number;
  readonly seconds: number;
  readonly stage: string;
  readonly values: Readonly<Record<string, number>>;
  /** Of a few samples, now and then: `mcc`, `rCon` and `r`, or `sis` for slots. */
  readonly scores?: Readonly<Record<string, number>>;
}

/** progress.json: the latest word from a run that has not ended. */
export interface RunProgress {
  readonly stage: string;
  readonly fraction: number;
  readonly seconds: number;
  readonly secondsLeft: number | null;
  readonly strengths?: Graphs;
  /** The learned latent that is matched to each true one, from 1. */
  readonly permutation?: Scores['permutation'];
  /** The latest scores of the slots, from a few samples. */
  readonly slots?: Scores['slots'];
}

/** result.json: written last, so a run has ended when it has this file. */
export type RunResult = Pick<RunRecord, 'version' | 'method' | 'estimator' | 'settings'> & {
  /** Of training, over all sittings. */
  readonly seconds: number;
} & (Finished | Diverged);

export interface Finished {
  readonly status: 'finished';
  readonly fit: Quality & { readonly good: boolean };
  readonly graph: GraphResult | null;
  readonly scores: Scores | null;
  /** What encoder.onnx and decoder.onnx leave out. */
  readonly networks: string;
}

export interface Diverged {
  readonly status: 'diverged';
  readonly cause: string;
}

export interface GraphResult extends Graphs {
  /** False after a poor fit, when the graph is only a guess, and for a dense model, which has every edge. */
  readonly found: boolean;
  readonly edges: number;
  readonly strengths: Graphs;
  readonly edgeCount: EdgeCount | null;
  /** The learned latents that a graph that was found guarantees to be identified. */
  readonly identified: readonly string[] | null;
}

export type RunStatus = 'running' | 'interrupted' | RunResult['status'];

/** A run at one moment. */
export interface RunState {
  readonly status: RunStatus;
  readonly record: RunRecord;
  readonly progress?: RunProgress;
  readonly result?: RunResult;
}
