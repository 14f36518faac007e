// The command line's jobs as functions. Each gives what the command prints with --json, and loads its code on first use.
import type { DesignPlan } from '../analysis/design/plan-design.js';
import type { PublicReport } from '../analysis/public-report.js';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import type { ParamValues } from '../language/set-params.js';
import type { RunsScores, ScoreResult, Scores } from '../scores/scores.js';
import type { DesignFileOptions } from '../workspace/design-file.js';
import { readGraphFile, type ModelSource } from '../workspace/model-source.js';
import type { LatentsSource, ScoreRequest } from '../workspace/score-files.js';

export { writeNpy } from '../formats/arrays/npy.js';
export type { NumericArray, NumericData } from '../formats/arrays/numeric-array.js';
export { NeedsDecision, type Decision } from '../formats/needs-decision.js';
export type { SweepSummary } from '../learning/sweeps/summary.js';
export { InputError } from '../model/input-error.js';
export type { Latents } from '../scores/samples.js';
export { readArray } from '../workspace/read-array.js';
export { simulate, summary, sweep, train } from './learning.js';
export type { SimulateOptions, SweepOptions, TrainRequest } from './learning.js';
export type { DesignPlan, GraphOptions, LatentsSource, ModelSource, RunsScores, ScoreRequest, ScoreResult, Scores };
export type { DesignFileOptions as DesignOptions, PublicReport as Report };

export interface CheckOptions {
  /** In seconds, 10 by default. What is undecided by then is `unknown`. */
  readonly budget?: number;
  readonly seed?: number;
  /** Other values for the model's params. */
  readonly set?: ParamValues;
  /** A derivative of the generator below this fraction of its column's largest counts as zero. */
  readonly tolerance?: number;
  /** Whether a claim that is `unknown` is an error. */
  readonly strict?: boolean;
  /** The orders n of Type H_n to decide beside 2 and 3. */
  readonly orders?: readonly number[];
}

/** Checks a model or graph file. Faults in its content are diagnostics; a file that cannot be opened throws. */
export async function check(file: string, options?: CheckOptions & GraphOptions): Promise<PublicReport> {
  const { checkFile } = await import('../workspace/check-file.js');
  const { publicReport } = await import('../analysis/public-report.js');
  return publicReport((await checkFile(file, options)).report);
}

/** Checks a model that is not on disk. The files that it loads are relative to `file`. */
export async function checkText(
  text: string,
  options: CheckOptions & { readonly file?: string } = {},
): Promise<PublicReport> {
  const analysis = await import('../analysis/check.js');
  const { publicReport } = await import('../analysis/public-report.js');
  const { Budget } = await import('../math/budget.js');
  const { setParams } = await import('../language/set-params.js');
  const { diskFiles } = await import('../workspace/disk-files.js');
  const { file = 'model.ident', budget: seconds = analysis.DEFAULT_BUDGET_SECONDS } = options;
  const budget = Budget.ofSeconds(seconds);
  const changed = setParams(text, options.set ?? {});
  return publicReport(analysis.checkText(changed, { ...options, file, budget, files: diskFiles(file) }).report);
}

/** The fewest new actions that identify the targets. `text` is the model with them added; the file is left as it is. */
export async function design(file: string, options?: DesignFileOptions): Promise<DesignPlan & ModelSource> {
  const { designFile } = await import('../workspace/design-file.js');
  const { applyEdits } = await import('../language/edits.js');
  const { plan, text, notes } = await designFile(file, options);
  return { ...plan, notes, text: applyEdits(text, plan.edits) };
}

/** The model that is equivalent to a graph file. Throws `NeedsDecision` where an option has to settle the reading. */
export function importGraph(file: string, options?: GraphOptions): Promise<ModelSource> {
  return readGraphFile(file, options);
}

/** Scores one representation against the truth, or several runs against each other. Arrays may be in memory or on disk. */
export function score(
  request: ScoreRequest & { readonly truth: LatentsSource; readonly learned: LatentsSource },
): Promise<Scores>;
export function score(request: ScoreRequest): Promise<ScoreResult>;
export async function score(request: ScoreRequest): Promise<Scores | ScoreResult> {
  const { scoreFiles } = await import('../workspace/score-files.js');
  return scoreFiles(request);
}
