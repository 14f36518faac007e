import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { sizeOf } from '../math/totals.js';
import { InputError } from '../model/input-error.js';
import { scoreAgreement } from '../scores/agreement.js';
import type { Correlation } from '../scores/linear-scores.js';
import { settleHeaders } from '../scores/settle-headers.js';
import { columnCount, type Latents } from '../scores/samples.js';
import { scoreRepresentation } from '../scores/score-representation.js';
import type { ScoreResult, Scores } from '../scores/scores.js';
import { chooseSlots, type SlotRequest } from '../scores/slot-request.js';
import { summariseAgreement } from '../scores/summary.js';
import type { SourceOptions } from './model-source.js';
import { readArray } from './read-array.js';
import type { TrueModel } from './true-model.js';

/** An array in memory, its file (`file.npz:key` in an archive), or a folder that `simulate` or `train` wrote. */
export type LatentsSource = Latents | string;

export interface ScoreRequest extends SourceOptions, SlotRequest {
  /** May be left out where there are several runs. */
  readonly truth?: LatentsSource;
  /** Several runs give UDR. */
  readonly learned: LatentsSource | readonly LatentsSource[];
  /** A model or graph file, for R_con. */
  readonly model?: string;
  /** Where the original of that model lies, with the files that it loads. */
  readonly copyOf?: string;
  /** Files of the learned graphs, for SHD. A run's folder brings its own. */
  readonly learnedTime?: string;
  readonly learnedAction?: string;
  readonly correlation?: Correlation;
}

/** Reads what the request names and scores it. */
export async function scoreFiles(request: ScoreRequest): Promise<ScoreResult> {
  const sources = [request.learned].flat();
  checkRequest(request, sources.length);
  const model =
    request.model === undefined
      ? undefined
      : await (await import('./true-model.js')).readTrueModel(request.model, request, request.copyOf);
  const arrays: Latents[] = [];
  if (request.truth !== undefined)
    arrays.push(await readLatents(request.truth, 'z.npy', request.trueSlots ?? request.slots));
  for (const source of sources) arrays.push(await readLatents(source, 'z_hat.npy', request.slots));
  const runs = settleHeaders(arrays);
  const truth = request.truth === undefined ? undefined : runs.shift();
  const scores: Scores[] = [];
  for (const [k, source] of sources.entries()) {
    if (truth) scores.push(await scoreRun(truth, runs[k], folderOf(source), model, request));
  }
  if (runs.length === 1) return { ...scores[0], udr: null };

  const agreement = scoreAgreement(runs, request.correlation);
  const notAsked = { mcc: null, r: null, rCon: null, sis: null, shd: null, permutation: null };
  const notes = [...new Set([...scores.flatMap((run) => run.notes), ...(truth ? [] : agreement.notes)])];
  return {
    ...notAsked,
    udr: agreement.median,
    ...summariseAgreement(agreement),
    notes,
    agreement,
    runs: truth ? scores : null,
  };
}

function checkRequest(request: ScoreRequest, runs: number): void {
  const hasGraphs = (request.learnedTime ?? request.learnedAction) !== undefined;
  const faults: [boolean, string][] = [
    [
      request.truth === undefined && runs < 2,
      'Give the true latents with --truth, or several runs with --learned for UDR.',
    ],
    [runs === 0, 'Give the learned latents with --learned.'],
    [
      request.truth === undefined && (request.model ?? request.slots) !== undefined,
      '--model and --slots need --truth.',
    ],
    [request.set !== undefined && request.model === undefined, "--set changes a model's params: add --model."],
    [hasGraphs && request.model === undefined, 'SHD compares with the true graph: add --model.'],
    [hasGraphs && runs > 1, 'A learned graph belongs to one run. To score several, give their folders.'],
    [
      !request.slots && Boolean(request.trueSlots ?? request.interchangeable),
      "SIS needs the learned slots' sizes: add --slots.",
    ],
  ];
  for (const [applies, message] of faults) if (applies) throw new InputError(message, 'usage');
}

async function scoreRun(
  truth: Latents,
  learned: Latents,
  folder: string | undefined,
  model: TrueModel | undefined,
  request: ScoreRequest,
): Promise<Scores> {
  const { correlation } = request;
  if (!model) return scoreRepresentation(truth, learned, { correlation, slots: chooseSlots(request, truth, learned) });

  const { inModelOrder } = await import('./true-model.js');
  const { readLearnedGraph } = await import('./learned-graph.js');
  const graph = (kind: 'time' | 'action', given: string | undefined) => {
    const saved = folder && path.join(folder, `graph_${kind}.npy`);
    const file = given ?? (saved && model.graphs?.[kind].columns && existsSync(saved) ? saved : undefined);
    const parents = kind === 'time' ? learned.columnNames : model.actions;
    const options = given === undefined ? {} : request;
    const width = columnCount(learned);
    const shape = [width, kind === 'time' ? width : model.actions.length] as const;
    return file === undefined
      ? undefined
      : readLearnedGraph(file, { shape, children: learned.columnNames, parents }, options);
  };
  const learnedGraphs = { time: graph('time', request.learnedTime), action: graph('action', request.learnedAction) };
  const ordered = inModelOrder(truth, model);
  const scores = scoreRepresentation(ordered.truth, learned, {
    correlation,
    slots: chooseSlots(request, ordered.truth, learned, model.resolved),
    graphs: model.graphs,
    learnedGraphs,
  });
  const noMask =
    model.graphs || scores.slots ? [] : [`${model.file} has no edges, so it predicts no mask and there is no R_con.`];
  return { ...scores, notes: [...model.notes, ...noMask, ...ordered.notes, ...scores.notes] };
}

async function readLatents(
  source: LatentsSource,
  fileInFolder: string,
  slots: readonly number[] = [],
): Promise<Latents> {
  const folder = folderOf(source);
  const name = folder === undefined ? source : path.join(folder, fileInFolder);
  const latents = typeof name === 'string' ? { ...(await readArray(name)), name } : name;
  // Object-centric encoders give [N, slots, size], which the slots' sizes tell from [N, T, d].
  const { shape } = latents;
  const isSlotted =
    shape.length > 2 &&
    slots.length > 1 &&
    slots.length === shape.at(-2) &&
    slots.every((size) => size === shape.at(-1));
  return isSlotted ? { ...latents, shape: [...shape.slice(0, -2), sizeOf(shape.slice(-2))] } : latents;
}

function folderOf(source: LatentsSource): string | undefined {
  return typeof source === 'string' && existsSync(source) && statSync(source).isDirectory() ? source : undefined;
}
