import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, untangle } from '../run-cli.js';

const EXAMPLES = path.resolve(import.meta.dirname, '../../examples');
const PAIR = 'latent x, y\naction a\na -> x, y\n';

test('every example opens with a question and checks without errors', () => {
  const run = untangle(['check', EXAMPLES, '--json', '--strict', '--budget', '100']);
  expect(run.status).toBe(0);
  expect(run.json()).toHaveLength(readdirSync(EXAMPLES).filter((file) => file.endsWith('.ident')).length);
  for (const { file } of run.json()) expect(readFileSync(file, 'utf8')).toMatch(/^#.*\?/);
});

test('the text gives the verdict first, then why, without colour in a pipe', () => {
  const { stdout } = untangle(['check', 'robot-arm.ident'], EXAMPLES);
  expect(stdout).toMatch(/^robot-arm.ident\n~ 2 of 4 latents are identified/);
  expect(stdout).toContain('light is identified: no other latent is moved by lamp.');
  expect(stdout).not.toContain('\u001b');
});

test('an error shows its line with a caret, and text in the file cannot steer the terminal', () => {
  const run = untangle(['check', 'm.ident'], folderWith({ 'm.ident': 'latent beta\n\tbetta -> beta # \u001b[2J\n' }));
  expect(run.status).toBe(1);
  expect(run.stdout).toContain("Did you mean 'beta'?");
  expect(run.stdout).toContain('m.ident:2:2 [unknown-name]\n    2 |  betta -> beta # \ufffd[2J\n      |  ^^^^^');
});

test.each([
  [0, ['fine.ident']],
  [1, ['unmet.ident']],
  [1, ['.']],
  [2, ['missing.ident', 'fine.ident']],
  [2, ['fine.ident', '--budget', 'soon']],
  [2, ['--sarif', 'fine.ident', 'unmet.ident']],
  [2, []],
])('exits with %i for %j', (status, args) => {
  const folder = folderWith({ 'fine.ident': PAIR, 'unmet.ident': `${PAIR}expect identified x` });
  expect(untangle(['check', ...args], folder).status).toBe(status);
});

test('a graph file is checked too, and one that needs a decision gets an error in its report', () => {
  const folder = folderWith({ 'loop.dot': 'digraph { a -> a; a -> b; b -> b }', 'dag.dot': 'digraph { a -> b }' });
  const run = untangle(['check', 'loop.dot', 'dag.dot', '--json'], folder);
  expect(run.status).toBe(1);
  expect(run.json()).toMatchObject([
    { sparsity: { identified: ['a', 'b'] } },
    { sparsity: null, diagnostics: [{ severity: 'error', code: 'needs-lagged' }] },
  ]);
});

test('SARIF has a result for each diagnostic, at its place', () => {
  const folder = folderWith({ 'my models/m.ident': `${PAIR}expect identified x` });
  const [{ tool, results }] = untangle(['check', 'my models', '--sarif'], folder).json().runs;
  expect(tool.driver.rules).toEqual([{ id: 'not-identified' }, { id: 'unmet-claim' }]);
  expect(results.map(({ level }) => level)).toEqual(['note', 'note', 'error']);
  expect(results[2].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'my%20models/m.ident' },
    region: { startLine: 4, startColumn: 1, endLine: 4, endColumn: 20 },
  });
  untangle(['check', 'my models', '--sarif', 'out.sarif'], folder);
  expect(JSON.parse(readFileSync(path.join(folder, 'out.sarif'), 'utf8')).runs[0].results).toEqual(results);
});
