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

/** Two identical balls, 8 × 8 × 2, whose latents are not side by side. */
export const BALLS = `latent x[2], y[2] in (0, 1)
factor ball[k] = x[k], y[k] for k in 1..2
param width = 20
let cover(k, r, c) = exp(-width * ((c / 8 - x[k])^2 + (r / 8 - y[k])^2))
observe pixel[r, c, channel] = sum(cover(k, r, c) / channel for k in 1..2) for r in 1..8, c in 1..8, channel in 1..2
`;
export const UNEQUAL = `latent s[3]
factor pair = s[1], s[3]
observe x[i] = tanh(s[1] + i * s[3] / 2) for i in 1..3
observe y[i] = tanh(s[2] / i) for i in 1..2
`;
