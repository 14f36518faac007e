import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { untangle } from '../run-cli.js';
import { until } from './editor-driver.mjs';
import { editorSession } from './editor-session.js';

const MODEL = 'latent z[3]\naction a[3] in (-2, 2)\na[i] -> z[i] for i in 1..3\n';

const editor = editorSession({ files: { 'push.ident': MODEL } });
const inRun = (name = '') => path.join(editor.workspace, 'runs/push-sparsity-constrained-0', name);
let panel;

const row = (name) => editor.page.getByRole('tree', { name: 'Runs' }).locator('.monaco-list-row', { hasText: name });
const lastStep = async () => {
  const label = await panel.locator('[aria-label^="Loss terms"]').getAttribute('aria-label');
  return Number(/up to step (\d+)/.exec(label)[1]);
};
const trainer = () =>
  Number(
    readdirSync(inRun())
      .join()
      .match(/lock-(\d+)/)?.[1],
  );
const ps = (field, pid) => {
  try {
    return execFileSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).trim();
  } catch {
    return '';
  }
};
const hasEnded = (pid) => /^(Z|$)/.test(ps('stat', pid));

test('the code lens starts a run whose curve grows, and the panel stops it', async () => {
  await editor.openFile('push.ident');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Train' }).first().click();
  await editor.pick('sparsity: constrained');
  await editor.page.getByText('How many edges?').waitFor();
  await editor.answer('Train', '3');
  panel = await editor.webview('[aria-label^="Loss terms"]');
  const first = await lastStep();
  await until('the curve to grow', async () => (await lastStep()) > first);
  expect(await panel.locator('#charts h3').allTextContents()).toEqual([
    'Loss terms',
    'Edges',
    'Multiplier',
    'Scores against the truth',
  ]);
  expect(await panel.locator('#sections h3').allTextContents()).toEqual(['Edge strengths so far', 'True graph']);

  const pid = trainer();
  // It is the installed package that trains, on its own binary, and not the checkout.
  const library = /\S+libonnxruntime\S+/.exec(readFileSync(`/proc/${pid}/maps`, 'utf8'))[0];
  expect(path.relative(editor.workspace, library)).toMatch(/^\.\.\/extensions\/untangle\.[^/]+\/dist\/node_modules\//);
  await panel.locator('[data-command="stopRun"]').click();
  await panel.locator('h2', { hasText: 'Stopped at' }).waitFor();
  await until('the process to end', () => hasEnded(pid));
  expect(existsSync(inRun('checkpoint.safetensors'))).toBe(true);
});

test('the curves are redrawn in a new theme', async () => {
  const pixels = () =>
    panel
      .locator('canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  await editor.setTheme('Light Modern');
  const light = await pixels();
  await editor.setTheme('Dark Modern');
  await until('other pixels', async () => (await pixels()) !== light);
});

test('the side bar resumes the run where it stopped', async () => {
  const stoppedAt = await lastStep();
  await editor.command('Untangle: Focus on Runs View');
  await row('stopped at').hover();
  await row('stopped at').getByLabel('Resume Run').click();
  await row('training,').waitFor();
  await until('the curve to grow again', async () => {
    expect(await lastStep()).toBeGreaterThanOrEqual(stoppedAt);
    return (await lastStep()) > stoppedAt;
  });
});

test('a run from a terminal is listed, and can be compared', async () => {
  const options = '--estimator dense --samples 500 --iterations 200 --out runs/baseline'.split(' ');
  expect(untangle(['train', 'push.ident', ...options], editor.workspace).status).toBe(0);
  await row('baseline').click();
  await (await editor.webview('#predicted-mask')).locator('#mixing').waitFor();
  await editor.command('Untangle: Compare Runs');
  await editor.page.locator('.quick-input-title', { hasText: 'Compare Runs' }).waitFor();
  await editor.page.keyboard.press('Enter');
  const comparison = await editor.webview('#summary table');
  expect((await comparison.locator('#summary tbody th').allTextContents()).sort()).toEqual([
    'baseline',
    'push-sparsity-constrained-0',
  ]);
});

test('a run does not outlive an editor that is killed', async () => {
  const pid = trainer();
  process.kill(Number(ps('ppid', pid)), 'SIGKILL');
  await until('the process to end', () => hasEnded(pid));
  expect(existsSync(inRun('result.json'))).toBe(false);
  await until('the editor to notice', () => editor.errors.splice(0).join().includes('terminated unexpectedly'));
});
