import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../run-cli.js';

const ROOT = path.resolve(import.meta.dirname, '../..');

const CONSUMER = `
import { check, checkText, design, importGraph, InputError, NeedsDecision, readArray, score, train, writeNpy } from 'untangle';
import type { NumericArray, Report } from 'untangle';
declare const console: { log(text: string): void };
declare global { interface AbortSignal {} }

const report: Report = await check('graph.dot');
const plan = await design('graph.dot', { maxTargets: 1 });
const mended = await checkText(plan.text);
const resized = await checkText('param n = 1\\nlatent z[n]\\nz -> z', { set: { n: 2 } });
const asked = await importGraph('actions.csv').catch((error) => error instanceof NeedsDecision && error.decision);
const { text } = await importGraph('actions.csv', { rows: 'parent' });
const truth: NumericArray = await readArray('z.csv');
const scores = await score({ truth, learned: { shape: [3, 2], data: Float32Array.of(5, -1, 3, -2, 9, -4) }, model: 'graph.dot' });
const mcc: number = scores.mcc;
const missing = await check('absent.ident').catch((error) => error instanceof InputError && error.kind);

export function wrong() {
  // @ts-expect-error Options are typed,
  void importGraph('actions.csv', { rows: 'columns' });
  // @ts-expect-error also those of training,
  void train({ file: 'graph.dot', method: 'magic', out: 'run' });
  // @ts-expect-error and so are results.
  return report.sparsity?.mask[0][0].length;
}

console.log(JSON.stringify({
  blocks: report.sparsity?.blocks,
  newActions: plan.actions.length,
  identified: mended.sparsity?.guarantee.identified,
  resized: resized.sparsity?.latents,
  asked,
  declared: text.split('\\n').filter((line) => /^(latent|action)/.test(line)),
  mcc,
  permutation: scores.permutation,
  missing,
  written: writeNpy(truth).length,
}));
`;

test('a project that has only the package compiles against it and runs', () => {
  const folder = folderWith({
    'consumer.mts': CONSUMER,
    'graph.dot': 'digraph { {a b} -> {a b} }',
    'actions.csv': '1,0,1\n0,1,1\n',
    'z.csv': 'a,b\n1,5\n2,3\n4,9\n',
  });
  const installed = path.join(folder, 'node_modules/untangle');
  const filter = (file) => !/\.map$|[\\/](webview|types)$/.test(file);
  for (const part of ['package.json', 'dist'])
    cpSync(path.join(ROOT, part), path.join(installed, part), { recursive: true, filter });
  execFileSync(process.execPath, [path.join(ROOT, 'scripts/declarations.mjs'), path.join(installed, 'dist/types')]);

  const compiler = path.join(ROOT, 'node_modules/typescript/bin/tsc');
  const settings = '--strict --module nodenext --target es2022 --lib es2022 --skipDefaultLibCheck'.split(' ');
  const compiled = spawnSync(process.execPath, [compiler, ...settings, 'consumer.mts'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect([compiled.stdout, compiled.status]).toEqual(['', 0]);

  expect(JSON.parse(execFileSync(process.execPath, ['consumer.mjs'], { cwd: folder, encoding: 'utf8' }))).toEqual({
    blocks: [['a', 'b']],
    newActions: 2,
    identified: ['a', 'b'],
    resized: ['z[1]', 'z[2]'],
    asked: 'rows',
    declared: ['latent z[3]', 'action a[2]'],
    mcc: expect.closeTo(1, 12),
    permutation: [2, 1],
    missing: 'usage',
    written: 128 + 6 * 8,
  });
});
