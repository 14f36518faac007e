// Additive decoders through the command line: the paper's two balls, and the slot chain without overlap.
// SEEDS=7 THREADS=1 choose what runs, and QUICK=1 cuts every run down to a smoke test.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { list, ROOT, table, written } from './measure.mjs';
import { measuredTraining } from './measured-training.mjs';

const { THREADS = '2', QUICK } = process.env;
const seeds = list('SEEDS', ['101', '102', '103']);
const balls = path.join(ROOT, 'examples/two-balls.ident');
const solid = written(
  'solid-balls.ident',
  readFileSync(balls, 'utf8')
    .replace(/relu\((.*)\)\^4/, 'sigmoid(size / 2 * ($1 - 0.2))')
    .replace(/expect .*/, ''),
);

function measure(name, seed, model, ...params) {
  const { scores, fit, seconds, megabytes } = measuredTraining(
    ...[model, '--method', 'additive', '--seed', seed, '--threads', THREADS],
    ...params.flatMap((param) => ['--set', param]),
    ...(QUICK ? ['--samples', '1000', '--iterations', '300'] : []),
  );
  const rmse = [balls, solid].includes(model) ? 255 * fit.measures.rmse : '';
  const score = `${scores.slots.variant} ${scores.sis.toFixed(4)}`;
  return [name, seed, score, rmse, fit.good ? 'good' : 'poor', seconds, Math.round(megabytes)];
}

table(
  `Additive decoders with --threads ${THREADS}. The paper has SIS* 0.996 and RMSE 1.30 at 64 × 64`,
  ['data', 'seed', 'score', 'RMSE of 255', 'fit', 'seconds', 'peak MB'],
  [
    ...seeds.map((seed) => measure('two balls, 32 × 32', seed, balls)),
    measure('two balls, 64 × 64', seeds[0], balls, 'size=64'),
    measure('two solid balls, 64 × 64', seeds[0], solid, 'size=64'),
    measure('chain of five slots, vectors', seeds[0], path.join(ROOT, 'examples/overlap.ident'), 'slots=5', 'shared=0'),
  ],
);
