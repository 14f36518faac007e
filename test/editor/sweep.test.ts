import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TINY } from '../cli/sweep-workspace.js';
import { THREE_ACTIONS } from '../learning/models.js';
import { until } from './editor-driver.mjs';
import { editorSession, eventually } from './editor-session.js';

const grid = (iterations) => `${TINY}iterations: [${iterations}]\n`;
const editor = editorSession({ files: { 'push.ident': THREE_ACTIONS, 'grid.sweep.yaml': grid('5, 100000000') } });
const inWorkspace = (name) => path.join(editor.workspace, name);

test('a sweep starts from its file, stops, resumes, exports its table and opens a run', async () => {
  await editor.openFile('grid.sweep.yaml');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Run Sweep' }).click();
  const panel = await editor.webview('#status');
  const headline = (text) => panel.locator('#status h2', { hasText: text }).waitFor();
  await headline('1 of 2 runs finished, 1 with a poor fit; 1 running.');
  await panel.locator('[data-command="stop"]').click();
  await headline('1 interrupted');

  writeFileSync(inWorkspace('grid.sweep.yaml'), grid('5, many'));
  await panel.getByText('Resume', { exact: true }).click();
  await panel.locator('.card.bad', { hasText: /grid.sweep.yaml:7: .*'many'/ }).waitFor();
  writeFileSync(inWorkspace('grid.sweep.yaml'), grid('5, 6'));
  await panel.getByText('Resume', { exact: true }).click();
  await headline('All 2 runs finished');
  expect(await panel.locator('tbody th').allTextContents()).toEqual(['5', '6']);
  expect(readdirSync(inWorkspace('runs/grid/runs'))).toHaveLength(3);

  await panel.locator('[data-command="saveTable"]').click();
  await editor.pick('LaTeX');
  await editor.answer('Export LaTeX', inWorkspace('table.tex'));
  await until('the table', () => existsSync(inWorkspace('table.tex')));
  await eventually(() => editor.saved('table.tex')).toContain('\\texttt{iterations} & MCC');
  await panel.locator('.seed').first().click();
  await editor.webview('#mixing');

  await editor.command('Untangle: Focus on Runs View');
  const rows = editor.page.getByRole('tree', { name: 'Runs' }).locator('.monaco-list-row');
  await eventually(() => rows.allInnerTexts()).toEqual([expect.stringContaining('sweep, 3 runs')]);
  await rows.locator('.monaco-tl-twistie').click();
  await eventually(() => rows.count()).toBe(4);
});
