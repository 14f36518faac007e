import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCheckpoint, writeCheckpoint } from '../../../src/learning/runs/checkpoint-file.js';
import { createRun } from '../../../src/learning/runs/create-run.js';
import { readCurves, readRun } from '../../../src/learning/runs/read-run.js';
import { isLocked, RunLock } from '../../../src/learning/runs/run-lock.js';
import { TimeLeft } from '../../../src/learning/runs/time-left.js';
import { readArray } from '../../../src/workspace/read-array.js';
import { writeWhole } from '../../../src/workspace/write-whole.js';
import { folderWith } from '../../run-cli.js';
import { ARM } from '../models.js';

describe('the lock', () => {
  const here = encodeURIComponent(hostname());

  test.each([`lock-${process.ppid}@${here}`, 'lock-1@elsewhere'])('%s keeps others out until it expires', (claim) => {
    const folder = folderWith({ [claim]: '' });
    expect(() => new RunLock(folder)).toThrow(/is training in/);
    expect(readdirSync(folder)).toEqual([claim]);
    utimesSync(path.join(folder, claim), 0, 0);
    new RunLock(folder).release();
    expect(readdirSync(folder)).toEqual([]);
  });

  test('of a process that has ended counts for nothing', () => {
    const { pid } = spawnSync(process.execPath, ['-e', '']);
    expect(isLocked(folderWith({ [`lock-${pid}@${here}`]: '' }))).toBe(false);
  });

  test('tells its holder when it was lost', () => {
    const lock = new RunLock(folderWith());
    lock.confirm();
    lock.release();
    expect(() => lock.confirm()).toThrow(/taken over/);
  });
});

describe('a checkpoint', () => {
  const arrays = {
    mask: Uint8Array.of(1, 0, 1),
    w: Float32Array.of(9, 0.1, -2).subarray(1),
    b: Float64Array.of(Math.PI),
    none: new Int32Array(),
  };
  const point = { arrays, state: { step: 3, name: 'größe' }, seconds: 1.5, curveBytes: 10 };

  test('reads back exactly, also as an ordinary safetensors file', async () => {
    const file = path.join(folderWith(), 'checkpoint.safetensors');
    writeCheckpoint(file, point);
    expect(readCheckpoint(file)).toEqual(point);
    expect((await readArray(`${file}:b`)).data).toEqual(arrays.b);
  });

  test.each([(bytes) => bytes.subarray(0, 20), (bytes) => bytes.with(-1, 0)])(
    'that is damaged is refused',
    (damage) => {
      const file = path.join(folderWith(), 'checkpoint.safetensors');
      writeCheckpoint(file, point);
      writeFileSync(file, damage(readFileSync(file)));
      expect(() => readCheckpoint(file)).toThrow(/is damaged/);
    },
  );

  test('survives a write that fails halfway', () => {
    const folder = folderWith({ file: 'old' });
    expect(() => writeWhole(path.join(folder, 'file'), 'new', null)).toThrow();
    expect([readdirSync(folder), readFileSync(path.join(folder, 'file'), 'utf8')]).toEqual([['file'], 'old']);
  });
});

describe('a new run', () => {
  async function create(files) {
    const folder = folderWith({ 'arm.ident': ARM, ...files });
    const request = { file: path.join(folder, 'arm.ident'), estimator: 'dense', samples: 100 };
    const run = await createRun(path.join(folder, 'run'), request, () => {});
    run.lock.release();
    return run.folder;
  }

  test("leaves the user's files alone", async () => {
    expect(existsSync(path.join(await create({ 'run/log.txt': '' }), 'log.txt'))).toBe(true);
    await expect(create({ 'run/z_hat.npy': '' })).rejects.toThrow(/would overwrite z_hat\.npy/);
  });

  test('replaces a start that was killed', async () => {
    expect(readRun(await create({ 'run/starting': '', 'run/data/z.npy': 'half' })).status).toBe('interrupted');
  });
});

test.each([
  ['{"format": "untangle-run", "version": 2, "untangle": "9.0.0"}', /written by Untangle 9\.0\.0/],
  ['{"accuracy": 1}', /holds no run/],
  ['{"format": "untangle-run", "vers', /is damaged/],
])('a run.json of %s is refused', (text, message) => {
  expect(() => readRun(folderWith({ 'run.json': text }))).toThrow(message);
});

test('a curve point that was cut off is passed over', () => {
  expect(readCurves(folderWith({ 'curves.jsonl': '{"step":1}\n{"st' }))).toEqual([{ step: 1 }]);
});

test('the time left follows the usual speed, not a jump', () => {
  const timeLeft = new TimeLeft();
  const estimates = [0, 0.01, 0.02, 0.5, 0.51].map((fraction, second) => timeLeft.update(second, fraction));
  expect(estimates[1]).toBeNull();
  expect(estimates[4]).toBeCloseTo(49);
});
