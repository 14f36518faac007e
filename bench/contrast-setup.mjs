// What the two benchmarks of compositional contrast share: their data, PyTorch, and a queue.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { ENVIRONMENT, PYTHON, ROOT, SCRATCH } from './measure.mjs';

export const PUBLISHED_STEPS = 115_000;
/** By the number of outputs that neighbouring slots share. */
export const OVERLAP = { 0: '0%', 1: '5%', 5: '20%', 20: '50%' };

export const sizesOf = (slots) => Array(Number(slots)).fill(3).join();

/** Runs a program that prints JSON, on one thread. */
export async function launch(program, ...args) {
  const start = performance.now();
  const env = { ...ENVIRONMENT, OMP_NUM_THREADS: '1' };
  const { stdout } = await promisify(execFile)(program, args.map(String), { env });
  return { output: stdout && JSON.parse(stdout), seconds: (performance.now() - start) / 1000 };
}

const baseline = (...args) => launch(PYTHON, path.join(ROOT, 'bench/contrast-baseline.py'), ...args);

let folders = 0;
/** Gives a new folder with x.npy and z.npy. */
export async function writeData(slots, shared, seed) {
  const folder = path.join(SCRATCH, `contrast-${folders++}`);
  await baseline('data', folder, slots, shared, seed);
  return folder;
}

/** Adds z_hat.npy to the folder, and gives the seconds of the steps alone. */
export const trainInPyTorch = async (folder, slots, weight, steps) =>
  (await baseline('train', folder, slots, weight, steps)).output.seconds;

/** The results of all jobs, of which JOBS run at a time. */
export async function inParallel(jobs) {
  const [waiting, results] = [jobs.entries(), []];
  const work = async () => {
    for (const [i, job] of waiting) console.error(JSON.stringify((results[i] = await job())));
  };
  await Promise.all(Array.from({ length: Number(process.env.JOBS ?? 2) }, work));
  return results;
}
