import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readCurves, readRun } from '../../src/learning/runs/read-run.js';
import { BALLS } from '../learning/models.js';
import { EXECUTABLE, folderWith, untangle } from '../run-cli.js';

const TRAIN = 'train balls.ident --set width=10 --estimator penalty --iterations 200 --samples 400 --threads 1'.split(
  ' ',
);

test('a slot run is scored by SIS*, as its files are, and its decoder can be checked', () => {
  const folder = folderWith({ 'balls.ident': BALLS });
  const run = (command) => untangle(command.split(' '), folder);
  const { stdout, stderr } = untangle([...TRAIN, '--out', 'run'], folder);
  expect(stderr).toContain('2 slots (2, 2) with --method contrast --estimator penalty, from 400 simulated images');
  expect(stdout).toContain('SIS*');
  expect(stdout).not.toContain('MCC');
  const { scores, graph } = readRun(path.join(folder, 'run')).result;
  expect([graph, scores.slots.variant]).toEqual([null, 'SIS*']);
  expect(Object.keys(readCurves(path.join(folder, 'run'))[0].scores)).toEqual(['sis']);
  expect(readdirSync(path.join(folder, 'run/data'))).toEqual(['z.npy']);

  for (const files of ['--learned run', '--truth run/data --learned run/z_hat.npy --slots 2,2 --model balls.ident']) {
    expect(run(`score ${files} --json`).json().slots).toEqual(scores.slots);
  }
  const [{ diagnostics, mechanisms }] = run('check run/learned.ident --budget 1 --json').json();
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(mechanisms.factors.map(({ latents }) => latents.length)).toEqual([2, 2]);
});

test.skipIf(process.platform === 'win32')(
  'without room, a run leaves no half file, and later ends as if it had had room',
  () => {
    const folder = folderWith({ 'balls.ident': BALLS });
    const within = (blocks) =>
      spawnSync(
        'sh',
        ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, EXECUTABLE, ...TRAIN, '--out', 'run'],
        { cwd: folder, encoding: 'utf8' },
      );
    expect(within(4)).toMatchObject({ status: 2, stderr: expect.stringContaining('Make room, and start again.') });
    expect(within(40)).toMatchObject({ status: 2, stderr: expect.stringContaining('untangle train --resume run') });
    expect(readRun(path.join(folder, 'run')).status).toBe('interrupted');
    expect(readdirSync(path.join(folder, 'run')).filter((name) => /partial|checkpoint|lock/.test(name))).toEqual([]);

    expect(untangle(['train', '--resume', 'run'], folder).status).toBe(0);
    untangle([...TRAIN, '--out', 'roomy'], folder);
    const latents = (run) => readFileSync(path.join(folder, run, 'z_hat.npy'));
    expect(latents('run').equals(latents('roomy'))).toBe(true);
  },
);
