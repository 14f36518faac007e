// The published method on problems small enough for a laptop, given the edge count. SEED and ITERATIONS change the run.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { SCRATCH, table, untangle } from './measure.mjs';

const { SEED = '0', ITERATIONS = '25000' } = process.env;
const PROBLEMS = [
  { name: 'three actions', edges: 3, text: 'latent z[3]\naction a[3] in (-2, 2)\na[i] -> z[i] for i in 1..3\n' },
  { name: 'three latents over time', edges: 4, text: 'latent z[3]\ngraph time = [1, 0, 0; 1, 1, 0; 0, 0, 1]\n' },
];

const rows = PROBLEMS.flatMap(({ name, edges, text }, i) => {
  const model = path.join(SCRATCH, `small-${i}.ident`);
  writeFileSync(model, text);
  const options = { constrained: ['--edges', String(edges), '--iterations', ITERATIONS], dense: [] };
  return Object.entries(options).map(([estimator, own]) => {
    const out = path.join(SCRATCH, `small-${i}-${estimator}`);
    const common = ['--samples', '50000', '--seed', SEED, '--threads', '1', '--out', out, '--json'];
    const { scores, fit, seconds } = JSON.parse(
      untangle('train', model, '--estimator', estimator, ...own, ...common).stdout,
    );
    return [name, estimator, scores.shd ?? '', scores.mcc, scores.r, fit.good ? 'good' : 'poor', seconds];
  });
});
table(
  `The published method, seed ${SEED}, one thread`,
  ['problem', 'estimator', 'SHD', 'MCC', 'R', 'fit', 'seconds'],
  rows,
);
