import { readModel } from '../../src/language/read-model.js';
import { diskFiles } from '../../src/workspace/disk-files.js';

export const THREE_ACTIONS = 'latent z[3]\naction a[3] in (-2, 2)\na[i] -> z[i] for i in 1..3\n';
export const ARM = 'latent ball, arm\naction push in (-2, 2)\npush -> arm\narm -> arm, ball\nball -> ball\n';

/** `beside` is the path that the model's own paths are relative to. */
export function modelOf(text, beside = 'model.ident') {
  const { model, findings } = readModel(text, diskFiles(beside));
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new Error(`${errors[0].message} in\n${text}`);
  return model;
}
