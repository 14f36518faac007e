import { DEFAULT_BUDGET_SECONDS } from '../analysis/check.js';
import { planDesign, type DesignPlan } from '../analysis/design/plan-design.js';
import { Budget } from '../math/budget.js';
import { diskFiles } from './disk-files.js';
import { readModelSource, type ModelSource, type SourceOptions } from './model-source.js';

export interface DesignFileOptions extends SourceOptions {
  /** Latents, arrays, ranges or factors; all latents if left out. */
  readonly targets?: readonly string[];
  /** The most latents that one new action may act on. */
  readonly maxTargets?: number;
  /** In seconds. */
  readonly budget?: number;
  readonly seed?: number;
}

/** The plan for a model or graph file, with the text that its edits apply to. */
export async function designFile(
  file: string,
  options: DesignFileOptions = {},
): Promise<ModelSource & { plan: DesignPlan }> {
  const { targets, maxTargets, seed, budget: seconds = DEFAULT_BUDGET_SECONDS } = options;
  const source = await readModelSource(file, options);
  const [files, budget, effort] = [diskFiles(file), Budget.ofSeconds(seconds), seconds / DEFAULT_BUDGET_SECONDS];
  return { ...source, plan: planDesign(source.text, { file, files, targets, maxTargets, seed, budget, effort }) };
}
