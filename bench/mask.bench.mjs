// The consistency mask of 2,000 latents, against its defining matrix products in numpy on all cores.
import { buildSync } from 'esbuild';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { median, PYTHON, ROOT, run, SCRATCH, table } from './measure.mjs';

const [LATENTS, ACTIONS] = [2000, 200];

const bundle = path.join(SCRATCH, 'mask.mjs');
const contents = ['analysis/sparsity/mask', 'math/bit-matrix', 'math/random']
  .map((file) => `export * from './src/${file}.ts';`)
  .join('\n');
buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, format: 'esm', outfile: bundle });
const { bitsFromRows, consistencyMask, countOnes, Random } = await import(pathToFileURL(bundle).href);

const random = new Random(1);
const kinds = Array.from({ length: LATENTS }, () => random.index(20));
/** Whether a child has an edge from a column; the columns past the latents are actions. */
const GRAPHS = {
  pairs: (i, j) => (j < LATENTS ? i >> 1 === j >> 1 : i === 2 * (j - LATENTS)),
  'random, 0.2% of edges': () => random.uniform() < 0.002,
  'random, half of the edges': () => random.uniform() < 0.5,
  'lower triangular': (i, j) => j <= i,
  '20 dense blocks, shuffled': (i, j) => kinds[i] === kinds[j],
  complete: () => true,
};

const rows = Object.entries(GRAPHS).map(([name, hasEdge]) => {
  const edges = kinds.map((_, i) => Uint8Array.from({ length: LATENTS + ACTIONS }, (_, j) => Number(hasEdge(i, j))));
  const file = path.join(SCRATCH, 'graph.bin');
  writeFileSync(file, Buffer.concat(edges));
  const [numpy, ones] = run(PYTHON, [path.join(ROOT, 'bench/mask-baseline.py'), file, LATENTS])
    .stdout.split(' ')
    .map(Number);

  const [time, action] = [bitsFromRows(edges, LATENTS), bitsFromRows(edges.map((row) => row.subarray(LATENTS)))];
  if (countOnes(consistencyMask(time, action)) !== ones) throw new Error(`The masks of '${name}' differ.`);
  const ours = median(9, () => {
    const start = performance.now();
    consistencyMask(time, action);
    return performance.now() - start;
  });
  return [name, ours, numpy, numpy / ours];
});
table('The mask of 2,000 latents and 200 actions', ['graph', 'Untangle, ms', 'numpy, ms', 'times faster'], rows);
