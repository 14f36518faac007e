import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readCurves, readRun } from '../../src/learning/runs/read-run.js';
import { readArray } from '../../src/workspace/read-array.js';
import { ARM, THREE_ACTIONS } from '../learning/models.js';
import { EXECUTABLE, folderWith, untangle } from '../run-cli.js';

const words = (text) => text.split(' ');
const SMALL = '--estimator constrained --edges 4 --width 16 --batch 32 --threads 1';

function workspace() {
  const folder = folderWith({ 'arm.ident': ARM, 'three.ident': THREE_ACTIONS });
  const file = (name) => path.join(folder, name);
  /** Starts a run as the editor does, and waits until it has saved. */
  async function start(command, run) {
    const child = fork(EXECUTABLE, words(`${command} --checkpoint-every 0.01`), {
      cwd: folder,
      stdio: 'ignore',
      execArgv: [],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const exited = once(child, 'exit');
    const isUnderWay = () =>
      readRun(file(run)).status === 'running' && existsSync(file(`${run}/checkpoint.safetensors`));
    await vi.waitFor(() => expect(isUnderWay()).toBe(true), { timeout: 100_000, interval: 10 });
    return { child, exited };
  }
  return { folder, file, start, run: (command) => untangle(words(command), folder) };
}

test('the published method recovers a small graph, and says what it identifies', async () => {
  const { file, run } = workspace();
  const options = '--estimator constrained --edges 3 --iterations 8000 --samples 20000 --seed 1 --threads 1';
  const training = run(`train three.ident --method sparsity ${options} --out run --json`);
  const result = training.json();
  expect(result).toMatchObject({ fit: { good: true }, graph: { found: true, edges: 3 }, scores: { shd: 0 } });
  expect(result.scores.mcc).toBeGreaterThan(0.98);
  expect(training.stderr).toMatch(/\d+%, about \d+ s left/);
  expect(readRun(file('run')).result).toEqual(result);
  expect((await readArray(file('run/z_hat.npy'))).shape).toEqual([20000, 3]);
  expect([...(await readArray(file('run/graph_action.npy'))).data]).toEqual(result.graph.action.flat());
  const [{ sparsity }] = run('check run/learned.ident --json').json();
  expect(sparsity.guarantee.identified).toEqual(['z_hat[1]', 'z_hat[2]', 'z_hat[3]']);
  expect(result.graph.identified).toEqual(sparsity.guarantee.identified);
});

test('a run that is killed resumes to the same result, which does not depend on the truth', async () => {
  const { file, start, run } = workspace();
  const options = `${SMALL} --iterations 2500`;
  const { child, exited } = await start(`train arm.ident --samples 2000 ${options} --out killed`, 'killed');
  child.kill('SIGKILL');
  await exited;
  expect(readRun(file('killed')).status).toBe('interrupted');
  writeFileSync(file('arm.ident'), 'latent edited');
  expect(run('train --resume killed').status).toBe(0);

  renameSync(file('killed/data/z.npy'), file('z.npy'));
  expect(run(`train --data killed/data --latents 2 ${options} --out whole --json`).json().scores).toBeNull();
  for (const name of ['z_hat.npy', 'graph_time.npy', 'encoder.onnx', 'decoder.onnx']) {
    expect(readFileSync(file(`killed/${name}`)).equals(readFileSync(file(`whole/${name}`))), name).toBe(true);
  }
  const curves = (name) => readCurves(file(name)).map(({ step, values }) => ({ step, values }));
  expect(curves('killed')).toEqual(curves('whole'));
});

test('a run has one trainer, stops when asked or orphaned, and keeps to its data', async () => {
  const { file, start, run } = workspace();
  run('simulate arm.ident --samples 500 --out data');
  const first = await start(`train --data data --latents 2 ${SMALL} --iterations 100000000 --out run`, 'run');
  expect(run('train --resume run')).toMatchObject({ status: 2, stderr: expect.stringContaining('is training in run') });
  writeFileSync(file('run/stop'), '');
  expect((await first.exited)[0]).toBe(130);
  expect(run('train arm.ident --out run')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already holds a run'),
  });

  renameSync(file('data'), file('moved'));
  const second = await start('train --resume run --data moved', 'run');
  second.child.disconnect();
  expect((await second.exited)[0]).toBe(130);

  run('simulate arm.ident --samples 500 --seed 1 --out data');
  expect(run('train --resume run')).toMatchObject({ status: 1, stderr: expect.stringContaining('has changed since') });
});

test('a poor fit is not presented as a graph', () => {
  const { file, run } = workspace();
  const { status, stdout } = run(`train arm.ident --samples 500 ${SMALL} --iterations 20 --out run`);
  expect([status, stdout]).toEqual([0, expect.stringContaining('The fit is poor, so no graph was found.')]);
  expect(readRun(file('run')).result.graph).toMatchObject({ found: false, identified: null });
  expect(existsSync(file('run/learned.ident'))).toBe(false);
});

test('a divergence is recorded with its cause', () => {
  const { status, stderr, json } = workspace().run(
    `train arm.ident --samples 500 ${SMALL} --rate 1e6 --out run --json`,
  );
  expect([status, json()]).toEqual([
    1,
    expect.objectContaining({ status: 'diverged', cause: expect.stringContaining('--rate') }),
  ]);
  expect(stderr).toContain('Training diverged.');
});

test.each([
  ['train arm.ident --method contrast --out run', 1, 'has no `observe`'],
  ['train --out run', 2, 'Name a model file'],
  ['train arm.ident --estimator dense --edges 3 --out run', 2, '--edges is for --estimator fast or constrained'],
  ['train arm.ident --samples 200 --edges 7 --out run', 2, 'allows only 6'],
  ['train arm.ident --samples 200 --latents 21 --out run', 1, 'cannot be recovered from 20'],
  ['train --data nowhere --latents 2 --out run', 2, 'Cannot open nowhere'],
  ['train --resume run --seed 2', 2, 'Leave out --seed'],
  ['train --resume run', 2, 'holds no run'],
])('%s is refused and leaves nothing', (command, status, message) => {
  const { folder, run } = workspace();
  expect(run(command)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(readdirSync(folder)).toEqual(['arm.ident', 'three.ident']);
});
