// A training step of the published architecture (13 million weights, batch 1,024) against PyTorch's at equal threads.
// THREADS=1,2 and STEPS=12 choose what runs.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { PYTHON, quantile, ROOT, run, SCRATCH, table, untangle } from './measure.mjs';

const { THREADS = '1,2', STEPS = '12' } = process.env;
/** The first steps allocate memory, on both sides. */
const WARM_UP = 2;

const data = path.join(SCRATCH, 'step-data');
untangle(
  'simulate',
  path.join(ROOT, 'examples/benchmark-time-1.ident'),
  '--samples',
  '2048',
  '--seed',
  '0',
  '--out',
  data,
);
rmSync(path.join(data, 'z.npy'));

/** The curves have a point for each step at this size, so their times include all that a run does between steps. */
function ourSteps(threads) {
  const out = path.join(SCRATCH, `step-run-${threads}`);
  untangle(
    ...['train', '--data', data, '--latents', '10', '--estimator', 'constrained', '--edges', '20', '--out', out],
    ...['--size', 'published', '--iterations', STEPS, '--threads', threads, '--checkpoint-every', '3600'],
  );
  const points = readFileSync(path.join(out, 'curves.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  return points.flatMap(({ step, seconds }, i) =>
    step > WARM_UP && step === points[i - 1]?.step + 1 ? [seconds - points[i - 1].seconds] : [],
  );
}

const theirSteps = (threads) =>
  JSON.parse(run(PYTHON, [path.join(ROOT, 'bench/step-baseline.py'), threads, STEPS]).stdout).slice(WARM_UP);

table(
  'A step of the published architecture, median',
  ['threads', 'Untangle s', 'PyTorch s', 'time ratio'],
  THREADS.split(',').map((threads) => {
    const [ours, theirs] = [ourSteps(threads), theirSteps(threads)].map((seconds) => quantile(seconds, 0.5));
    return [threads, ours, theirs, ours / theirs];
  }),
);
