import { applyEdits } from '../language/edits.js';
import { InputError } from '../model/input-error.js';
import { designFile, type DesignFileOptions } from '../workspace/design-file.js';
import { isGraphFile } from '../workspace/model-paths.js';
import { designText } from './design-text.js';
import { rewriteModel } from './rewrite-model.js';

export interface DesignArguments extends Omit<DesignFileOptions, 'targets'> {
  readonly target?: string[];
  readonly write?: boolean;
  readonly json?: boolean;
}

export async function runDesign(file: string, options: DesignArguments): Promise<void> {
  if (options.write && isGraphFile(file)) {
    throw new InputError(`--write edits a model, and ${file} is a graph. Make one with 'untangle import'.`, 'usage');
  }
  const { plan, text, notes } = await designFile(file, { ...options, targets: options.target });
  const written = Boolean(options.write) && plan.edits.length > 0;
  if (written) await rewriteModel(file, text, applyEdits(text, plan.edits));
  console.log(
    options.json ? JSON.stringify({ ...plan, notes, written }) : designText(plan, { file, text, notes, written }),
  );
}
