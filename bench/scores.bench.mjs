// `untangle score` against numpy and scikit-learn, each as a whole process. SHRINK=20 tries it at a twentieth of the size.
import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { EXECUTABLE, PYTHON, quantile, ROOT, run, SCRATCH, table, untangle } from './measure.mjs';

const SHRINK = Number(process.env.SHRINK ?? 1);
const [truth, learned, model, reporter] = ['z.npy', 'z_hat.npy', 'blocks.ident', 'memory.mjs'].map((name) =>
  path.join(SCRATCH, name),
);

const MAKE_ARRAYS = `
import sys, numpy as np
rows, width, dtype = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
rng = np.random.default_rng(0)
z = rng.normal(size=(rows, width))
z_hat = z + 0.3 * np.tanh(z @ rng.normal(size=(width, width)) * 0.3)
np.save(sys.argv[4], z.astype(dtype))
np.save(sys.argv[5], z_hat.astype(dtype))`;

writeFileSync(model, 'latent z[10]\nz[2*k-1..2*k] -> z[2*k-1..2*k] for k in 1..5\n');
writeFileSync(reporter, "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
const mask = JSON.stringify(JSON.parse(untangle('check', model, '--json').stdout)[0].sparsity.mask);
const node = (...args) => run(process.execPath, ['--import', pathToFileURL(reporter).href, ...args]);

/** Both programs print their scores, and then their peak memory in KiB. */
function measure(times, start) {
  const runs = Array.from({ length: times }, start);
  const [scores, kibibytes] = runs[0].stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return {
    scores,
    mebibytes: Math.round(kibibytes / 1024),
    seconds:
      quantile(
        runs.map(({ ms }) => ms),
        0.5,
      ) / 1000,
  };
}

const linear = {
  rows: 1_000_000,
  width: 10,
  keys: ['mcc', 'r', 'rCon'],
  ours: ['--model', model],
  theirs: ['--mask', mask],
};
const slots = ['--slots', '3,3,3,3,3'];
const rows = [
  { ...linear, name: 'MCC, R, R_con', type: 'float32' },
  { ...linear, name: 'MCC, R, R_con', type: 'float64' },
  { name: 'SIS, five slots', rows: 8000, width: 15, type: 'float32', keys: ['sis'], ours: slots, theirs: slots },
].map((job) => {
  const count = Math.round(job.rows / SHRINK);
  run(PYTHON, ['-c', MAKE_ARRAYS, count, job.width, job.type, truth, learned]);
  const ours = measure(5, () =>
    node(EXECUTABLE, 'score', '--truth', truth, '--learned', learned, ...job.ours, '--json'),
  );
  const theirs = measure(3, () =>
    run(PYTHON, [path.join(ROOT, 'bench/scores-baseline.py'), truth, learned, ...job.theirs]),
  );
  const difference = Math.max(...job.keys.map((key) => Math.abs(ours.scores[key] - theirs.scores[key])));
  return [
    job.name,
    `${count.toLocaleString('en')} × ${job.width} ${job.type}`,
    ours.seconds,
    theirs.seconds,
    theirs.seconds / ours.seconds,
    difference.toExponential(0),
    (2 * statSync(truth).size) / 2 ** 20,
    ours.mebibytes,
    theirs.mebibytes,
  ];
});

const bare = Math.round(Number(node('-e', '0').stdout) / 1024);
table(
  `Scores, whole process (Node alone takes ${bare} MiB)`,
  [
    'scores',
    'arrays',
    'Untangle, s',
    'Python, s',
    'times faster',
    'difference',
    'arrays, MiB',
    'Untangle, MiB',
    'Python, MiB',
  ],
  rows,
);
