// A training step on WebAssembly against the native binary, at the small size and at a wider one. THREADS=1,2 chooses.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { copyRuntime, ownTarget, UNIVERSAL } from '../scripts/runtimes.mjs';
import { ROOT, run, SCRATCH, table } from './measure.mjs';

const { THREADS = '1,2' } = process.env;
const SIZES = [
  { width: 64, batch: 128, steps: 500 },
  { width: 256, batch: 256, steps: 50 },
];

/** The command line as a package holds it: with one runtime beside it. */
function packaged(target) {
  const folder = path.join(SCRATCH, `engines-${target}`);
  for (const part of ['package.json', 'dist']) {
    const filter = (file) => path.basename(file) !== 'node_modules';
    cpSync(path.join(ROOT, part), path.join(folder, part), { recursive: true, filter });
  }
  copyRuntime(target, path.join(folder, 'dist'));
  return folder;
}

/** From the curves' second point on, since the first includes compiling. */
function stepMs(folder, { width, batch, steps }, threads) {
  const out = path.join(folder, `run-${width}-${threads}`);
  run(process.execPath, [
    ...[path.join(folder, 'dist/untangle.js'), 'train', path.join(ROOT, 'examples/benchmark-time-1.ident')],
    ...['--estimator', 'constrained', '--edges', '20', '--samples', '2048', '--checkpoint-every', '3600'],
    ...['--width', width, '--batch', batch, '--iterations', steps, '--threads', threads, '--out', out],
  ]);
  const points = readFileSync(path.join(out, 'curves.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const [first, last] = [points[1], points.at(-1)];
  return (1000 * (last.seconds - first.seconds)) / (last.step - first.step);
}

const folders = [await ownTarget(), UNIVERSAL].map(packaged);
table(
  'A training step of the constrained estimator',
  ['width', 'batch', 'threads', 'native ms', 'WebAssembly ms', 'time ratio'],
  SIZES.flatMap((size) =>
    THREADS.split(',').map((threads) => {
      const [native, webAssembly] = folders.map((folder) => stepMs(folder, size, threads));
      return [size.width, size.batch, threads, native, webAssembly, webAssembly / native];
    }),
  ),
);
