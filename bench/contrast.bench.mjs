// The overlap experiment through the command line on one thread, against the time of the published steps in PyTorch,
// scaled up from a short run. SLOTS=2,3 SHARED=0,20 SEEDS=7 STEPS=500 JOBS=1 choose what runs.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { inParallel, launch, OVERLAP, PUBLISHED_STEPS, sizesOf, trainInPyTorch, writeData } from './contrast-setup.mjs';
import { EXECUTABLE, list, mean, table } from './measure.mjs';

const seeds = list('SEEDS', ['101', '102', '103', '104', '105']);
const steps = Number(process.env.STEPS ?? 3000);
const settings = list('SLOTS', ['2', '3', '5']).flatMap((slots) =>
  list('SHARED', Object.keys(OVERLAP)).map((shared) => ({ slots, shared })),
);

/** The true latents in the folder are for the score: no estimator sees them. */
async function measure({ slots, shared }, seed) {
  // Each run has a generator of its own.
  const data = await writeData(slots, shared, 10_000 * seed + 100 * slots + Number(shared));
  const { output, seconds } = await launch(
    process.execPath,
    ...[EXECUTABLE, 'train', '--data', data, '--method', 'contrast', '--slots', sizesOf(slots)],
    ...['--out', path.join(data, 'run'), '--seed', seed, '--threads', 1, '--json'],
  );
  const published =
    seed === seeds[0] ? ((await trainInPyTorch(data, slots, 0.01, steps)) * PUBLISHED_STEPS) / steps : undefined;
  rmSync(data, { recursive: true });
  return { slots, shared, seed, sis: output.scores.sis, good: output.fit.good, seconds, published };
}

const results = await inParallel(settings.flatMap((setting) => seeds.map((seed) => () => measure(setting, seed))));

table(
  `Compositional contrast: 80,000 samples, seeds ${seeds.join(', ')}, one thread`,
  [
    'slots',
    'overlap',
    'worst SIS',
    'mean SIS',
    'fits called good',
    'mean s',
    'longest s',
    'PyTorch s',
    'worst time ratio',
  ],
  settings.map(({ slots, shared }) => {
    const runs = results.filter((run) => run.slots === slots && run.shared === shared);
    const [scores, seconds] = [runs.map((run) => run.sis), runs.map((run) => run.seconds)];
    const [{ published }] = runs;
    return [
      slots,
      OVERLAP[shared],
      Math.min(...scores),
      mean(scores),
      `${runs.filter((run) => run.good).length} of ${runs.length}`,
      mean(seconds),
      Math.max(...seconds),
      published,
      Math.max(...seconds) / published,
    ];
  }),
);
