// The paper's Table 1, from data alone and without the edge count, and the fast estimator's time and memory against the
// PyTorch study. SEEDS=0,1 GRAPHS=time-2 PARTS=fast,dense,study SAMPLES=200000 THREADS=2 choose what runs.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { list, mean, PYTHON, ROOT, run, SCRATCH, table, untangle } from './measure.mjs';
import { measuredTraining } from './measured-training.mjs';

const EDGES = { 'action-1': 10, 'action-2': 12, 'time-1': 20, 'time-2': 32 };
const seeds = list('SEEDS', ['0', '1', '2', '3', '4']);
const graphs = list('GRAPHS', Object.keys(EDGES));
const parts = list('PARTS', ['fast', 'dense', 'study']);
const { SAMPLES = '200000', THREADS = '2' } = process.env;

/** The model file is for the scores: no estimator sees it, nor the true latents. */
function train(estimator, model, data, seed) {
  const options = ['--data', data, '--estimator', estimator, '--seed', seed, '--threads', THREADS];
  const { scores, fit, ...cost } = measuredTraining(model, ...options);
  const { shd, mcc, rCon, r } = scores;
  return { shd, mcc, rCon, r, good: fit.good, ...cost };
}

function study(graph, data, seed) {
  const { stdout, ms } = run(PYTHON, [path.join(ROOT, 'bench/sparsity-baseline.py'), data, `${EDGES[graph]}`, seed]);
  return { seconds: ms / 1000, megabytes: JSON.parse(stdout).kilobytes / 1024 };
}

const results = [];
for (const graph of graphs) {
  const model = path.join(ROOT, `examples/benchmark-${graph}.ident`);
  for (const seed of seeds) {
    const data = path.join(SCRATCH, `${graph}-${seed}`);
    untangle('simulate', model, '--samples', SAMPLES, '--seed', seed, '--out', data);
    // The study takes the same steps on any data, so one seed times it.
    for (const part of parts.filter((part) => part !== 'study' || seed === seeds[0])) {
      const result = part === 'study' ? study(graph, data, seed) : train(part, model, data, seed);
      results.push({ graph, seed, part, ...result });
      console.error(JSON.stringify(results.at(-1)));
    }
    rmSync(data, { recursive: true });
  }
}

const valuesOf = (graph, part, key) => results.filter((r) => r.graph === graph && r.part === part).map((r) => r[key]);
function spread(values, digits) {
  if (!values.every(Number.isFinite)) return '';
  const deviation = Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));
  return `${mean(values).toFixed(digits)} ± ${deviation.toFixed(digits)}`;
}

table(
  `Mechanism sparsity: ${SAMPLES} samples, seeds ${seeds.join(', ')}`,
  ['graph', 'estimator', 'SHD', 'MCC', 'R_con', 'R', 'fits called good'],
  graphs.flatMap((graph) =>
    parts
      .filter((part) => part !== 'study')
      .map((part) => [
        graph,
        part,
        spread(valuesOf(graph, part, 'shd'), 1),
        ...['mcc', 'rCon', 'r'].map((score) => spread(valuesOf(graph, part, score), 3)),
        `${valuesOf(graph, part, 'good').filter(Boolean).length} of ${seeds.length}`,
      ]),
  ),
);

if (parts.includes('fast')) {
  const compared = parts.includes('study');
  table(
    `The fast estimator's whole command on ${THREADS} threads`,
    ['graph', 'mean s', 'longest s', 'peak MB', ...(compared ? ['study s', 'study MB', 'time ratio'] : [])],
    graphs.map((graph) => {
      const seconds = valuesOf(graph, 'fast', 'seconds');
      const [theirs] = valuesOf(graph, 'study', 'seconds');
      const baseline = compared ? [theirs, ...valuesOf(graph, 'study', 'megabytes'), mean(seconds) / theirs] : [];
      return [
        graph,
        mean(seconds),
        Math.max(...seconds),
        Math.max(...valuesOf(graph, 'fast', 'megabytes')),
        ...baseline,
      ];
    }),
  );
}
