import { readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { editorSession, eventually } from './editor-session.js';

const MODEL = readFileSync('examples/overlap.ident', 'utf8')
  .replace(/slots = \d+/, 'slots = 2')
  .replace(/shared = \d+/, 'shared = 0');

const editor = editorSession({ files: { 'chain.ident': MODEL } });
const inRuns = (name) => path.join(editor.workspace, 'runs', name);
const offered = () =>
  editor.page
    .locator('.quick-input-list .monaco-list-row .label-name')
    .filter({ hasText: /^[a-z]/ })
    .allInnerTexts();
let panel;

const profiles = () =>
  panel.locator('#decoded .canvas path[fill]').evaluateAll((paths) => paths.map((path) => path.getAttribute('d')));

test(
  'the code lens offers the methods for slots, and the run needs no other answer',
  { timeout: 300_000 },
  async () => {
    await editor.openFile('chain.ident');
    await editor.page.locator('.codelens-decoration a', { hasText: 'Train' }).first().click();
    await eventually(offered).toEqual(['contrast', 'contrast: penalty', 'additive']);
    await editor.pick('contrast');
    panel = await editor.webview('[aria-label^="Scores against the truth"]');
    await panel.locator('#traversal-curves').waitFor({ timeout: 240_000 });
    expect(await panel.locator('#summary h2').innerText()).toBe('Learned 2 slots, and recovered the true ones.');
  },
);

test('a run that has moved and lost its data opens, and a slider redraws from the keyboard', async () => {
  await editor.command('View: Close All Editors');
  rmSync(inRuns('chain-contrast-0/data/z.npy'));
  renameSync(inRuns('chain-contrast-0/data'), inRuns('frames'));
  renameSync(inRuns('chain-contrast-0'), inRuns('moved'));
  await editor.command('Untangle: Focus on Runs View');
  await editor.page
    .getByRole('tree', { name: 'Runs' })
    .locator('.monaco-list-row', { hasText: /moved.*SIS/ })
    .click();
  panel = await editor.webview('#decoded');

  const start = await profiles();
  await panel.getByRole('slider', { name: 'z_hat[1]' }).press('End');
  await eventually(async () => (await profiles()).map((profile, i) => profile !== start[i])).toEqual([
    true,
    true,
    false,
  ]);
  await panel.getByLabel('Start from example 1').click();
  await eventually(profiles).toEqual(start);
});

test('what the sliders draw can be exported', async () => {
  await panel.locator('#decoded-save').click();
  await editor.pick('SVG');
  await editor.answer('Export SVG', path.join(editor.workspace, 'decoded.svg'));
  await editor.notification('Saved decoded.svg');
  expect(editor.saved('decoded.svg')).toContain((await profiles())[0]);
});

test('one click audits the decoder', async () => {
  await panel.locator('vscode-button', { hasText: 'Audit the decoder' }).click();
  const analysis = await editor.webview('#interaction');
  await eventually(() => analysis.locator('.card h1').innerText()).toMatch(/identifiable by Types? D/);
});

test('data without a model is asked for its slots', async () => {
  await editor.command('View: Close All Editors');
  await editor.command('Untangle: Train');
  await editor.pick('Data in a folder…');
  await editor.answer('Data to Train On', inRuns('frames/'));
  await eventually(offered).toEqual(['contrast', 'contrast: penalty', 'additive']);
  await editor.pick('contrast');
  await editor.page.getByText('How many latents in each slot?').waitFor();
  await editor.answer('Train', '4, 2');
  await (await editor.webview('[data-command="stopRun"]')).locator('#charts h3').first().waitFor();
  expect(JSON.parse(editor.saved('runs/frames-contrast-0/run.json')).settings.slots).toEqual([4, 2]);
});
