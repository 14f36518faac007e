// What a sweep adds to the trainings that it runs, and what its table costs at a usual size and at ten times that.
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { median, ROOT, SCRATCH, table, untangle } from './measure.mjs';

const MODEL = path.join(ROOT, 'examples/benchmark-time-1.ident');
const inScratch = (...names) => path.join(SCRATCH, 'sweep', ...names);
mkdirSync(inScratch());

function sweep(settings, out, ...options) {
  writeFileSync(inScratch('grid.sweep.yaml'), JSON.stringify({ model: MODEL, estimator: 'dense', ...settings }));
  return untangle('sweep', inScratch('grid.sweep.yaml'), '--out', inScratch(out), ...options);
}

const short = { samples: 20_000, iterations: 200, seed: '0..5' };
const commands = JSON.parse(sweep(short, 'none', '--dry-run', '--json').stdout).runs;
const byHand = commands.reduce(
  (ms, { name, args }) => ms + untangle('train', ...args, '--out', inScratch('by-hand', name)).ms,
  0,
);
const times = [
  ['the same commands by hand, one by one', byHand],
  ['sweep --jobs 1', sweep(short, 'one', '--jobs', '1').ms],
  ['sweep, on all cores', sweep(short, 'all').ms],
  ['sweep again, with nothing left to do', sweep(short, 'all').ms],
];
table(
  'Six short trainings',
  ['how', 'time (s)', 'ratio'],
  times.map(([how, ms]) => [how, ms / 1000, ms / byHand]),
);

// One run with the default 200,000 samples stands in for each run of a grid.
sweep({ iterations: 1 }, 'model');
const template = inScratch('model', 'runs', readdirSync(inScratch('model', 'runs'))[0]);
const plan = JSON.parse(readFileSync(inScratch('model', 'sweep.json'), 'utf8'));
const rows = [8, 80].map((settings) => {
  const out = `summary-${settings}`;
  const grid = { iterations: `1..${settings}`, seed: '0..4' };
  const planning = sweep(grid, out, '--dry-run', '--json');
  const { columns, runs } = JSON.parse(planning.stdout);
  for (const { name } of runs) {
    mkdirSync(inScratch(out, 'runs', name), { recursive: true });
    for (const file of ['run.json', 'result.json', 'z_hat.npy']) {
      linkSync(path.join(template, file), inScratch(out, 'runs', name, file));
    }
  }
  const planned = Array.from({ length: settings }, (_, i) => ({
    labels: runs[5 * i].labels,
    runs: runs.slice(5 * i, 5 * i + 5),
  }));
  writeFileSync(inScratch(out, 'sweep.json'), JSON.stringify({ ...plan, columns, rows: planned }));
  const summary = () => untangle('summary', inScratch(out)).ms / 1000;
  return [runs.length, planning.ms / 1000, summary(), median(3, summary)];
});
table(
  'Planning and summarising, with five seeds a row',
  ['runs', 'checking the grid (s)', 'first table, with UDR (s)', 'later tables (s)'],
  rows,
);
rmSync(inScratch(), { recursive: true });
