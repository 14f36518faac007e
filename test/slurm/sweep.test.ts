import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startSlurm } from '../../scripts/slurm.mjs';
import { sweepWorkspace, TINY, until } from '../cli/sweep-workspace.js';

/** Every character that a shell, or Slurm's patterns for file names, would act on. */
const ODD = `it's "100%j" $(touch ran) ; \`touch ran\``;

let cluster;
beforeAll(async () => void (cluster = await startSlurm(['MaxArraySize=3'])));
afterAll(() => cluster?.stop());

const slurm = (program, ...args) => execFileSync(program, args, { env: cluster.env, encoding: 'utf8' }).trim();

test('a sweep that is killed here, and one whose task is requeued on Slurm, give the same table', async () => {
  const { file, sweep, runs, killAt } = sweepWorkspace(`${TINY}iterations: [20, 3000]\nseed: 0..1`, cluster);
  await killAt('here', 1);
  const here = await sweep('here', '--format', 'csv');
  expect(here.status).toBe(0);
  expect(runs('here').map(({ sittings }) => sittings)).toEqual([['new'], ['new', 'resumed'], ['new'], ['new']]);

  const options = ['--slurm', '--partition', 'main', '--time', '7', '--memory', '1G', '--jobs', '1'];
  const first = await sweep(ODD, ...options, '--sbatch=--hold', `--sbatch=--comment=${ODD}`);
  const [, job, rest] = /Submitted 3 runs as job (\d+)\.\nSubmitted 1 run as job (\d+)\./.exec(first.stderr);
  expect(slurm('squeue', '--noheader', `--jobs=${job}`, '--format=%P|%l|%m|%K|%k')).toBe(`main|7:00|1G|0-2%1|${ODD}`);
  const second = await sweep(ODD, ...options);
  expect(second.stderr).toContain('The queue already has 4 runs');
  expect(second.stderr).not.toContain('Submitted');

  slurm('scontrol', 'release', `${job},${rest}`);
  await until(() => runs(ODD)[1].hasCheckpoint);
  slurm('scontrol', 'requeue', `${job}_1`);
  const there = await sweep(ODD, '--slurm', '--wait', '--format', 'csv');
  expect(there).toMatchObject({ status: 0, stdout: here.stdout });
  expect(runs(ODD).map(({ sittings }) => sittings)).toEqual([['new'], ['new', 'resumed'], ['new'], ['new']]);
  expect(readdirSync(file(`${ODD}/slurm`))).toContain(`${job}_1.log`);
  expect(['ran', `${ODD}/slurm/ran`].filter((name) => existsSync(file(name)))).toEqual([]);
});

test("sbatch's refusal is passed on, and tasks that were cancelled are submitted again", async () => {
  const { sweep } = sweepWorkspace(`${TINY}iterations: 5`, cluster);
  const refused = await sweep('out', '--slurm', '--partition', 'nowhere');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/sbatch failed.*invalid partition/s) });
  slurm('scancel', /job (\d+)/.exec((await sweep('out', '--slurm', '--sbatch=--hold')).stderr)[1]);
  expect(await sweep('out', '--slurm', '--wait')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 of 1 run finished'),
  });
});
