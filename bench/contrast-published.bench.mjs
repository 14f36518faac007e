// A sample of the published recipe's full runs in PyTorch, with their scores. Each takes minutes.
// RUNS=2:0:0.01,5:20:1 (slots, shared outputs, weight) STEPS=500 JOBS=1 choose what runs.
import { inParallel, launch, OVERLAP, PUBLISHED_STEPS, sizesOf, trainInPyTorch, writeData } from './contrast-setup.mjs';
import { EXECUTABLE, list, table } from './measure.mjs';

const steps = Number(process.env.STEPS ?? PUBLISHED_STEPS);
const runs = list('RUNS', ['2:0:0.01', '2:0:1', '3:5:0.01', '3:5:1', '5:20:0.01', '5:20:1']).map((run) =>
  run.split(':'),
);

async function measure([slots, shared, weight]) {
  const data = await writeData(slots, shared, 1);
  const seconds = await trainInPyTorch(data, slots, weight, steps);
  const files = ['--truth', `${data}/z.npy`, '--learned', `${data}/z_hat.npy`];
  const { output } = await launch(process.execPath, EXECUTABLE, 'score', ...files, '--slots', sizesOf(slots), '--json');
  return [slots, OVERLAP[shared], weight, output.sis, seconds];
}

table(
  `The published contrast recipe in PyTorch: ${steps} steps, one thread`,
  ['slots', 'overlap', 'weight', 'SIS', 's'],
  await inParallel(runs.map((run) => () => measure(run))),
);
