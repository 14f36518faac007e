import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { InputError, readArray, simulate, sweep, train } from '../../dist/library.js';
import { folderWith } from '../run-cli.js';

const MODEL = 'param n = 1\nlatent z[n]\naction a[n]\na[i] -> z[i] for i in 1..n\n';
const SHORT = { estimator: 'dense', samples: 200, iterations: 300, threads: 1 };

function project(files = {}) {
  const folder = folderWith({ 'm.ident': MODEL, ...files });
  return (name: string) => path.join(folder, name);
}

test('options reach the command, and its refusals come back as errors', async () => {
  const at = project({ 'g.dot': 'digraph { a -> x; b -> y }' });
  await simulate(at('m.ident'), { samples: 7, set: { n: 3 }, overwrite: false, out: at('three') });
  expect((await readArray(at('three/z.npy'))).shape).toEqual([7, 3]);
  await simulate(at('g.dot'), { samples: 7, actions: ['a', 'b'], out: at('graph') });
  expect((await readArray(at('graph/a.npy'))).shape).toEqual([7, 2]);

  const refusal = await train({ file: at('m.ident'), slots: [0, 2], out: at('run') }).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal).toMatchObject({ kind: 'usage', message: expect.stringContaining("'0,2'") });
});

test('a run that is aborted can be resumed', async () => {
  const at = project();
  const stopping = new AbortController();
  const onLog = (text: string) => text.includes('Learning') && stopping.abort();
  const started = train({ file: at('m.ident'), ...SHORT, out: at('run'), signal: stopping.signal, onLog });
  await expect(started).rejects.toMatchObject({ name: 'AbortError' });
  expect(await train({ resume: at('run') })).toEqual(JSON.parse(readFileSync(at('run/result.json'), 'utf8')));
});

test('a sweep gives its table', async () => {
  const at = project({ 'one.sweep.yaml': JSON.stringify({ model: 'm.ident', ...SHORT }) });
  expect((await sweep(at('one.sweep.yaml'), { out: at('runs') })).counts).toMatchObject({ planned: 1, finished: 1 });
});
