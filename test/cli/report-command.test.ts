import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, untangle } from '../run-cli.js';

const MODEL = 'latent x, y\nx, y -> x, y\n';

test('writes one page that needs nothing else and does not say where the model lies', () => {
  const folder = folderWith({ 'pair.ident': MODEL });
  const { status, stdout } = untangle(['report', path.join(folder, 'pair.ident')]);
  expect(status).toBe(0);
  const withoutScripts = stdout.replace(/<script.*?<\/script>/gs, '');
  expect(withoutScripts).toContain('<h1>No latent is guaranteed to be identified');
  expect(withoutScripts).toContain('<figure id="mask"');
  expect(withoutScripts).not.toMatch(/\b(src|href)=|url\(|@import/);
  expect(stdout).not.toContain(folder);
});

test('a name cannot end the script that holds the report', () => {
  const name = '</script><!--<script>';
  const folder = folderWith({ 'm.ident': `latent \`${name}\`\n\`${name}\` -> \`${name}\`\n` });
  const data = /id="report">(.*?)<\/script>/s.exec(untangle(['report', 'm.ident'], folder).stdout)[1];
  expect(data).not.toContain('<');
  expect(JSON.parse(data).sparsity.latents).toEqual([name]);
});

test('replaces an earlier report, but no other file', () => {
  const folder = folderWith({ 'm.ident': MODEL, 'claim.ident': `${MODEL}expect identified x\n` });
  expect(untangle(['report', 'm.ident', '--out', 'page.html'], folder).status).toBe(0);
  expect(untangle(['report', 'claim.ident', '--out', 'page.html'], folder).status).toBe(1);
  expect(readFileSync(path.join(folder, 'page.html'), 'utf8')).toContain('<b>Line 3:</b>');

  expect(untangle(['report', 'm.ident', '--out', 'mask.svg'], folder).stderr).toContain('untangle figure');
  const refused = untangle(['report', 'm.ident', '--out', 'm.ident'], folder);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('is not a report')]);
  expect(readFileSync(path.join(folder, 'm.ident'), 'utf8')).toBe(MODEL);
});

test('writes no page for a model with errors', () => {
  const folder = folderWith({ 'm.ident': 'latent x\nx -> betta\n' });
  const { status, stderr } = untangle(['report', 'm.ident', '--out', 'page.html'], folder);
  expect([status, stderr]).toEqual([1, expect.stringContaining('betta')]);
  expect(existsSync(path.join(folder, 'page.html'))).toBe(false);
});
