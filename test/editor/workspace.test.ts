import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { editorSession, eventually } from './editor-session.js';

const loading = (file: string) => `latent z[2]\ngraph time = load("${file}")\n`;

// Two roots, neither trusted.
const editor = editorSession({
  trusted: false,
  open: 'both.code-workspace',
  files: {
    'both.code-workspace': JSON.stringify({ folders: [{ path: 'lab' }, { path: 'field' }] }),
    'lab/inside.ident': loading('edges.csv'),
    'lab/edges.csv': '1,0\n0,1\n',
    'lab/outside.ident': loading('../edges.csv'),
    'edges.csv': '1,0\n0,1\n',
    'field/pair.ident': '# Two that mix.\nlatent x, y\nx, y -> x, y\n',
  },
});

const rows = () => editor.page.locator('.sidebar .monaco-list-row');
const rowTexts = async () => (await rows().allTextContents()).map((text) => text.trim());

test('the side bar lists the unopened models of every root, and reads nothing outside them', async () => {
  await editor.page.locator('.activitybar').getByRole('tab', { name: 'Untangle' }).click();
  await eventually(rowTexts).toEqual([
    'pair.ident0 of 2 identified · field',
    'inside.ident2 of 2 identified · lab',
    'outside.identhas errors · lab',
  ]);
});

test('a block in the side bar leads to its declaration', async () => {
  await rows().filter({ hasText: 'pair.ident' }).locator('.monaco-tl-twistie').click();
  await rows().filter({ hasText: 'x, y' }).click();
  await editor.page.locator('.active-line-number', { hasText: '2' }).waitFor();
  await eventually(editor.status).toContain('0 of 2 identified');
});

test('a crashed server restarts, says so, and checks again', async () => {
  // Only among the processes of the editor that this test started.
  const servers = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,pgid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, group, ...args]) => Number(group) === editor.pid && args.some((arg) => arg.endsWith('dist/server.js')));
  expect(servers).toHaveLength(1);
  process.kill(Number(servers[0][0]), 'SIGKILL');
  await editor.notification('was restarted');

  await editor.goTo(4, 1);
  await editor.page.keyboard.type('action a\na -> x');
  await eventually(editor.status).toContain('1 of 2 identified');
});

test('New Model opens an untitled example with its analysis', async () => {
  await editor.command('Untangle: New Model');
  await editor.pick('robot-arm');
  await editor.webview('#causal-graph :text("ball[1]")');
  await rows().filter({ hasText: 'Untitled-1' }).filter({ hasText: '2 of 4 identified' }).waitFor();
});
