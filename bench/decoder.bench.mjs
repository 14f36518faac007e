// `untangle check` on convolutional decoders exported from PyTorch, whole process, within the default budget.
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PYTHON, run, SCRATCH, table, untangle } from './measure.mjs';

run(PYTHON, [path.join(import.meta.dirname, 'export-decoders.py'), SCRATCH]);

const rows = readdirSync(SCRATCH).flatMap((file) => {
  const [, kind, activation, latents] = /^(ordinary|additive)-(\w+)-(\d+)\.onnx$/.exec(file) ?? [];
  if (!kind) return [];
  const [model, size] = [path.join(SCRATCH, `${file}.ident`), latents / 2];
  const factors = `factor slot[k] = s[${size}*(k-1)+1..${size}*k] for k in 1..2`;
  writeFileSync(model, `latent s[${latents}]\n${factors}\nobserve x = onnx("${file}", s)\n`);
  const { stdout, ms } = untangle('check', model, '--json');
  const { fullRank, types } = JSON.parse(stdout)[0].mechanisms;
  const verdicts = [fullRank, types.H2.independent, types.H2.identifiable, types.H3.independent];
  return [[kind, activation, latents, ...verdicts.map(({ status }) => status), ms / 1000]];
});
table(
  'Auditing a decoder with 3 × 32 × 32 outputs',
  ['decoder', 'activation', 'latents', 'full rank', 'H2 independent', 'H2 identifiable', 'H3 independent', 'seconds'],
  rows,
);
