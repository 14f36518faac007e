import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { until, vsixIn } from './editor-driver.mjs';
import { editorSession } from './editor-session.js';

const ROOT = path.resolve(import.meta.dirname, '../..');
const OUT = path.join(ROOT, 'out');

beforeAll(() => {
  execFileSync(process.execPath, ['scripts/package.mjs', '--target', 'universal', '--out', OUT], { cwd: ROOT });
});
const editor = editorSession({
  files: { 'push.ident': 'latent z[2]\naction a[2] in (-2, 2)\na[i] -> z[i] for i in 1..2\n' },
  vsix: vsixIn(OUT, 'universal'),
});

test('the universal package trains in the editor, whose panel says that it uses WebAssembly', async () => {
  await editor.openFile('push.ident');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Train' }).first().click();
  await editor.pick('sparsity: constrained');
  await editor.page.getByText('How many edges?').waitFor();
  await editor.answer('Train', '2');
  const panel = await editor.webview('[aria-label^="Loss terms"]');
  await panel.locator('.note', { hasText: 'this run uses WebAssembly' }).waitFor();

  const curves = path.join(editor.workspace, 'runs/push-sparsity-constrained-0/curves.jsonl');
  const points = () =>
    readFileSync(curves, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await until('some hundred steps', () => points().at(-1)?.step > 300);
  expect(points().at(-1).values.reconstruction).toBeLessThan(points()[0].values.reconstruction);
  await editor.screenshot('universal');
});
