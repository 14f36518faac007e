// Training on images that are rendered or read batch by batch: memory and the run folder must not grow with the data.
// The largest file takes 1.2 GB of the scratch disk.
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { EXECUTABLE, ROOT, run, SCRATCH, table, untangle } from './measure.mjs';

const PEAK = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";
const BRIEFLY = ['--method', 'additive', '--iterations', '20', '--threads', '1'];
const PIXELS = 32 * 32 * 3;
const MODEL = path.join(ROOT, 'examples/two-balls.ident');

untangle('simulate', MODEL, '--samples', '1000', '--out', path.join(SCRATCH, 'few'));
const thousand = readFileSync(path.join(SCRATCH, 'few/x.npy')).subarray(-4000 * PIXELS);

function stored(images) {
  const file = path.join(SCRATCH, 'x.npy');
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${images}, 32, 32, 3), }`.padEnd(117) + '\n';
  writeFileSync(file, `\x93NUMPY\x01\x00\x76\x00${header}`, 'latin1');
  for (let done = 0; done < images; done += 1000) appendFileSync(file, thousand);
  return ['--data', file, '--slots', '3,3'];
}

const rendered = (images) => [MODEL, '--samples', String(images)];

const rows = Object.entries({ stored, rendered }).flatMap(([kind, source]) =>
  [10_000, 100_000].map((images) => {
    const out = path.join(SCRATCH, `${kind}-${images}`);
    const { stdout, ms } = run(process.execPath, [
      '--import',
      PEAK,
      EXECUTABLE,
      'train',
      ...source(images),
      ...BRIEFLY,
      '--out',
      out,
    ]);
    const bytes = readdirSync(out, { recursive: true }).reduce(
      (sum, name) => sum + statSync(path.join(out, name)).size,
      0,
    );
    return [
      kind,
      images,
      (4 * images * PIXELS) / 2 ** 20,
      Number(stdout.trim().split('\n').at(-1)) / 1024,
      bytes / 2 ** 20,
      ms / 1000,
    ];
  }),
);
table(
  'Twenty steps on 32×32×3 images, and encoding them all',
  ['images are', 'images', 'as floats (MiB)', 'peak memory (MiB)', 'run folder (MiB)', 'time (s)'],
  rows,
);
