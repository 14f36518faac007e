import writeFileAtomic from 'write-file-atomic';
import { DEFAULT_BUDGET_SECONDS } from '../analysis/check.js';
import { planDesign } from '../analysis/design/plan-design.js';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import { applyEdits } from '../language/edits.js';
import { Budget } from '../math/budget.js';
import { InputError } from '../model/input-error.js';
import { diskFiles } from '../workspace/disk-files.js';
import { isGraphFile, readModelSource } from '../workspace/model-source.js';
import { designText } from './design-text.js';

export interface DesignArguments extends GraphOptions {
  readonly target?: string[];
  readonly maxTargets?: number;
  readonly write?: boolean;
  readonly json?: boolean;
  readonly budget?: number;
  readonly seed?: number;
}

export async function runDesign(file: string, options: DesignArguments): Promise<void> {
  const { target: targets, maxTargets, seed, budget: seconds = DEFAULT_BUDGET_SECONDS } = options;
  if (options.write && isGraphFile(file)) {
    throw new InputError(`--write edits a model, and ${file} is a graph. Make one with 'untangle import'.`, 'usage');
  }
  const { text, notes } = await readModelSource(file, options);
  const [files, budget, effort] = [diskFiles(file), Budget.ofSeconds(seconds), seconds / DEFAULT_BUDGET_SECONDS];
  const plan = planDesign(text, { file, files, targets, maxTargets, seed, budget, effort });

  const written = Boolean(options.write) && plan.edits.length > 0;
  if (written) {
    const now = await readModelSource(file);
    if (now.text !== text) throw new InputError(`${file} changed during the search, so nothing was written.`, 'usage');
    await writeFileAtomic(file, applyEdits(text, plan.edits));
  }
  if (options.json) return console.log(JSON.stringify({ ...plan, notes, written }));
  console.log(designText(plan, { file, text, notes, written }));
}
