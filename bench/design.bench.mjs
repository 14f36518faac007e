// `untangle design`, whole process: the search, the edits and the check of the edited model.
import path from 'node:path';
import { bareNodeStart, median, ROOT, table, untangle, written } from './measure.mjs';

const model = (name, text) => written(`${name}.ident`, text);
const pairs = (size) =>
  model(`pairs-${size}`, `latent z[${size}]\nz[2*k-1..2*k] -> z[2*k-1..2*k] for k in 1..${size / 2}\n`);
const dense = (size) => model(`dense-${size}`, `latent z[${size}]\nz -> z\n`);
const nested = (size) =>
  model(`nested-${size}`, `latent z[${size}]\naction a[${size}]\na[k] -> z[k..${size}] for k in 1..${size}\n`);
const large = path.join(ROOT, 'test/cases/large-graph-1000.ident');
const mechanisms = model('next', 'latent z[40]\naction a\nnext z[i] = sin(i * a) for i in 1..40\n');

const CASES = [
  ['1,000 latents in pairs, 100 actions', large],
  ['the same, at most 10 targets', large, '--max-targets', '10'],
  ['10,000 latents in pairs', pairs(10_000)],
  ['a dense block of 35', dense(35)],
  ['a dense block of 1,000', dense(1000)],
  ['a dense block of 300, at most 7 targets', dense(300), '--max-targets', '7'],
  ['a dense block of 100, at most 20 targets', dense(100), '--max-targets', '20'],
  ['a one-way chain of 1,000', nested(1000)],
  ['40 latents with `next`', mechanisms],
];

const bare = bareNodeStart();
table(
  'Designing interventions',
  ['model', 'actions', 'lower bound', 'checks clean', 'ms', 'bare Node starts'],
  CASES.map(([name, ...args]) => {
    const run = () => untangle('design', ...args, '--json');
    const { actions, lowerBound, after } = JSON.parse(run().stdout);
    const ms = median(3, () => run().ms);
    return [name, actions.length, lowerBound, after.clean ? 'yes' : 'no', ms, ms / bare];
  }),
);
