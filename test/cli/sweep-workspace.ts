import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { memberPaths, readMember, readPlan, runsInOrder } from '../../src/learning/sweeps/sweep-folder.js';
import { THREE_ACTIONS } from '../learning/models.js';
import { EXECUTABLE, folderWith } from '../run-cli.js';

/** The settings of a training that is over in a moment. */
export const TINY = 'model: push.ident\nestimator: dense\nsamples: 200\nwidth: 4\nbatch: 8\ncheckpoint-every: 0.01\n';

export const until = (probe) => vi.waitUntil(probe, { timeout: 100_000, interval: 10 });

/** A folder with a model and grid.sweep.yaml, in which to run the command line. */
export function sweepWorkspace(grid, { files = {}, env = process.env } = {}) {
  const folder = folderWith({ 'push.ident': THREE_ACTIONS, 'grid.sweep.yaml': grid, ...files });
  const file = (name) => path.join(folder, name);

  function start(...args) {
    const child = spawn(process.execPath, [EXECUTABLE, ...args], { cwd: folder, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
    return { child, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
  }

  /** In the order in which they are trained. */
  const runs = (out) =>
    (existsSync(file(`${out}/sweep.json`)) ? runsInOrder(readPlan(file(out))) : []).map(({ name }) => {
      const paths = memberPaths(file(out), name);
      const starts = existsSync(paths.log)
        ? (readFileSync(paths.log, 'utf8').match(/(?<=Z on \S+: untangle train )\S+/g) ?? [])
        : [];
      return {
        ...paths,
        ...readMember(file(out), name),
        name,
        hasCheckpoint: existsSync(path.join(paths.run, 'checkpoint.safetensors')),
        sittings: starts.map((first) => (first.startsWith('--resume') ? 'resumed' : 'new')),
      };
    });

  return {
    ...{ file, start, runs },
    write: (name, text) => writeFileSync(file(name), text),
    run: (...args) => start(...args).ended,
    sweep: (out, ...args) => start('sweep', 'grid.sweep.yaml', '--out', out, ...args).ended,
    /** Kills a sweep once its run at this position has saved, and waits until that run has noticed. */
    async killAt(out, position) {
      const { child, ended } = start('sweep', 'grid.sweep.yaml', '--out', out, '--jobs', '1');
      await until(() => runs(out)[position]?.hasCheckpoint);
      child.kill('SIGKILL');
      await ended;
      await until(() => runs(out)[position].status !== 'running');
      expect(runs(out)[position].status).toBe('interrupted');
    },
  };
}
