import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { THREE_ACTIONS } from '../learning/models.js';
import { sweepWorkspace, TINY, until } from './sweep-workspace.js';

const ENDLESS = `${TINY}iterations: 100000000\n`;
const trainerOf = ({ run }) => Number(/lock-(\d+)/.exec(readdirSync(run).join())[1]);

test('a sweep that is killed finishes without repeating a run, to the table of one that was left alone', async () => {
  const { file, sweep, runs, killAt, run } = sweepWorkspace(`${TINY}iterations: [20, 1500]\nseed: 0..1`);
  await killAt('killed', 1);
  expect(runs('killed').map(({ status }) => status)).toEqual(['finished', 'interrupted', 'waiting', 'waiting']);
  expect((await run('summary', 'killed')).stdout).toMatch(/1\/2.*0\/2.*1 of 4 runs finished.*1 interrupted/s);

  const finished = await sweep('killed', '--jobs', '1', '--format', 'csv');
  expect(finished.status).toBe(0);
  expect(runs('killed').map(({ sittings }) => sittings)).toEqual([['new'], ['new', 'resumed'], ['new'], ['new']]);
  expect(finished.stdout).toMatch(/^iterations,MCC mean,MCC sd,.*\n20,0\.\d+,0\.\d+,/);
  expect((await sweep('whole', '--jobs', '4', '--format', 'csv')).stdout).toBe(finished.stdout);

  const files = runs('whole').map(({ run }) => statSync(path.join(run, 'data/x.npy')).ino);
  expect(new Set(files).size).toBe(1);
  const seeds = runs('whole').flatMap(({ run }, i) => (i % 2 === 0 ? run : []));
  const { udr } = JSON.parse((await run('score', '--learned', ...seeds, '--json')).stdout);
  expect(JSON.parse((await run('summary', file('whole'), '--json')).stdout).rows[0].udr).toBeCloseTo(udr, 9);
});

test('a larger grid reuses the runs that are there, and an edited model does not', async () => {
  const { write, sweep, runs } = sweepWorkspace(`${TINY}iterations: 5`);
  await sweep('out');
  write('push.ident', `# Only a comment is new.\n${THREE_ACTIONS}`);
  write('grid.sweep.yaml', `${TINY}iterations: 5\nsize: small\nseeds: [0, 1]`);
  expect((await sweep('out')).stderr).toContain('Training 1 run, 1 at a time. The other 1 had ended.');

  write('push.ident', `${THREE_ACTIONS}noise z = 0.1\n`);
  const { stdout, stderr } = await sweep('out', '--dry-run');
  expect(stderr).toContain('After the change to push.ident, the table leaves out 2 earlier runs.');
  expect(stdout.match(/waiting/g)).toHaveLength(2);
  expect(runs('out').map(({ status }) => status)).toEqual(['finished', 'finished']);
});

test('failures are told apart from poor fits and from each other, and are tried again', async () => {
  const cases = '[{ iterations: 100000000 }, { rate: 1e6 }, { iterations: 5 }]';
  const { start, write, sweep, runs } = sweepWorkspace(`${TINY}cases: ${cases}`);
  const { ended } = start('sweep', 'grid.sweep.yaml', '--out', 'out', '--jobs', '1', '--json');
  const endless = await until(() => runs('out').find(({ state }) => state?.record.settings.iterations === 1e8));
  expect(await sweep('out')).toMatchObject({ status: 2, stderr: expect.stringContaining('is training in out') });
  process.kill(trainerOf(endless), 'SIGKILL');

  const { status, stdout, stderr } = await ended;
  expect([status, stderr]).toEqual([1, expect.stringContaining('error: 2 runs failed.')]);
  const { counts, rows } = JSON.parse(stdout);
  expect(counts).toMatchObject({ planned: 3, finished: 1, poor: 1, failed: 2 });
  expect(rows.map(({ runs: [run], scores }) => [run.failure?.kind, scores.mcc?.count])).toEqual([
    ['killed', undefined],
    [undefined, 1],
    ['diverged', undefined],
  ]);
  expect(readFileSync(endless.log, 'utf8')).toContain('SIGKILL');

  write('grid.sweep.yaml', `${TINY}rate: 1e6`);
  expect((await sweep('out')).status).toBe(1);
  expect(runs('out')[0].sittings).toEqual(['new']);
  await sweep('out', '--retry');
  expect(runs('out')[0].sittings).toEqual(['new', 'new']);
});

test.runIf(process.platform === 'linux')('a full disk ends the sweep, which goes on once there is room', async () => {
  const { file, sweep, runs } = sweepWorkspace(`${TINY}iterations: 5\nseed: 0..1`);
  const [{ name }] = JSON.parse((await sweep('out', '--dry-run', '--json')).stdout).runs;
  mkdirSync(file(`out/runs/${name}`), { recursive: true });
  writeFileSync(file('out/sweep.json'), JSON.stringify({ format: 'untangle-sweep', rows: [] }));
  symlinkSync('/dev/full', file(`out/runs/${name}/z_hat.npy.partial`));
  expect((await sweep('out', '--jobs', '1')).status).toBe(1);
  expect(runs('out').map(({ status, failure }) => failure?.kind ?? status)).toEqual(['disk full', 'waiting']);
  expect((await sweep('out')).status).toBe(0);
});

test('a model that is edited under a running sweep gives no run, and the stop file ends the sweep', async () => {
  const { file, start, write, runs } = sweepWorkspace(`${ENDLESS}seed: 0..1`);
  const { ended } = start('sweep', 'grid.sweep.yaml', '--out', 'out', '--jobs', '1');
  const first = await until(() => runs('out').find(({ hasCheckpoint }) => hasCheckpoint));
  write('push.ident', `${THREE_ACTIONS}noise z = 0.1\n`);
  writeFileSync(path.join(first.run, 'stop'), '');
  expect((await ended).status).toBe(1);
  expect(runs('out').map(({ status, failure }) => failure?.kind ?? status)).toEqual(['interrupted', 'input changed']);
  expect(readdirSync(file('out/runs'))).toEqual([first.name]);

  // As after a task's node has died: its claim on the run is about to lapse.
  const claim = path.join(first.run, 'lock-1@elsewhere');
  writeFileSync(claim, '');
  utimesSync(claim, new Date(), new Date(Date.now() - 58_000));
  write('push.ident', THREE_ACTIONS);
  write('grid.sweep.yaml', ENDLESS);
  const again = start('sweep', 'grid.sweep.yaml', '--out', 'out');
  await until(() => !readdirSync(first.run).includes('lock-1@elsewhere'));
  write('out/stop', '');
  expect((await again.ended).status).toBe(130);
  expect(runs('out')).toMatchObject([{ status: 'interrupted', sittings: ['new', 'resumed'] }]);
});

test.each([
  [['--out', '.'], 'holds grid.sweep.yaml and push.ident, but no sweep'],
  [[], 'Name a folder'],
  [['--out', 'out', '--time', '5'], '--time is for --slurm'],
  [['--out', 'out', '--slurm'], 'sbatch is not on the path'],
  [['--out', 'out', '--slurm', '--sbatch=--wrap=true'], 'cannot pass --wrap=true'],
])('%j is refused and leaves nothing', async (options, message) => {
  const { file, run } = sweepWorkspace(TINY, { env: { PATH: '' } });
  const refusal = await run('sweep', 'grid.sweep.yaml', ...options);
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(file('.'))).toEqual(['grid.sweep.yaml', 'push.ident']);
});
