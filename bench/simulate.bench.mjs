// Whole processes, files included, against a vectorised single-precision numpy script. SAMPLES changes the size.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { median, PYTHON, ROOT, run, SCRATCH, table, untangle } from './measure.mjs';

const SAMPLES = process.env.SAMPLES ?? '1000000';
const out = path.join(SCRATCH, 'simulated');
mkdirSync(out);

const rows = ['action-2', 'time-2'].map((name) => {
  const model = path.join(ROOT, `examples/benchmark-${name}.ident`);
  const [{ sparsity }] = JSON.parse(untangle('check', model, '--json').stdout);
  const baseline = [path.join(ROOT, 'bench/simulate-baseline.py'), JSON.stringify(sparsity), SAMPLES, out];
  const ours = median(3, () => untangle('simulate', model, '--samples', SAMPLES, '--out', out, '--overwrite').ms);
  const numpy = median(3, () => run(PYTHON, baseline).ms);
  return [name, ours / 1000, numpy / 1000, ours / numpy];
});
table(
  `Simulating ${Number(SAMPLES).toLocaleString('en')} samples`,
  ['graph', 'Untangle (s)', 'numpy (s)', 'ratio'],
  rows,
);
