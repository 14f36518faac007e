import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/math/random.js';
import { editorSession, eventually } from './editor-session.js';

const ARM = `latent ball[2], arm, light
action push in (-2, 2)
action lamp in {0, 1}
push -> ball, arm
lamp -> light
ball -> ball
arm -> arm
`;
const PAIR = 'latent x, y\nx, y -> x, y\n';

const random = new Random(1);
const samples = Array.from({ length: 200 }, () => [random.normal(), random.normal()]);
const csv = (rows) => rows.map((row) => row.join(',')).join('\n');

const editor = editorSession({
  files: {
    'arm.ident': ARM,
    'claim.ident': `${PAIR}expect identified all\n`,
    'design.ident': PAIR,
    'targets.ident': PAIR,
    'next.ident': 'latent x, y\nnext x = sin(x * y)\nnext y = sin(y)\n',
    'names.ident': 'latent alpha, beta\nalpha -> alpha\nbetta -> beta\nnudge -> alpha\n',
    'merge.ident': 'latent u, v, w\nobserve o = [u + v; u - v; u + 2 * v; w]\nexpect independent D\n',
    'split.ident': 'latent u, v\nfactor both = u, v\nobserve o = [u; 2 * u; v; 3 * v]\nexpect identifiable D\n',
    'large.ident': 'latent z[1000]\nz[2*k-1..2*k] -> z[2*k-1..2*k] for k in 1..500\n',
    'chain.dot': 'digraph { rain -> soil -> crop }',
    'truth.csv': csv(samples),
    'cubed.csv': csv(samples.map(([x, y]) => [y ** 3, x ** 3])),
    'edges.csv': '0.9,0.2\n0.8,0.7\n',
    'learned.csv': csv(samples.map(([x, y]) => [-3 * y, x + 1])),
  },
});

const type = (text: string) => editor.page.keyboard.type(text);
const press = (key: string) => editor.page.keyboard.press(key);
const panel = () => editor.webview('#analysis');
const headline = async () => (await panel()).locator('#verdict h1').innerText();
const errorSquiggles = () => editor.page.locator('.editor-instance .squiggly-error').count();

/** A cell of a matrix in the panel, as options for a click. */
async function cell(figure: string, row: number, column: number, [rows, columns]: number[]) {
  const cells = (await panel()).locator(`#${figure} .cells`);
  await cells.scrollIntoViewIfNeeded();
  const { width, height } = await cells.boundingBox();
  const position = { x: ((column + 0.5) * width) / columns, y: ((row + 0.5) * height) / rows };
  // The filled cells lie on top of the rectangle.
  return [cells, { position, force: true }] as const;
}

describe('the panel', () => {
  test('opens from the title button and says the verdict', async () => {
    await editor.openFile('arm.ident');
    await eventually(editor.status).toContain('2 of 4 identified');
    await editor.page.locator('.editor-actions').getByRole('button', { name: 'Show Analysis' }).click();
    await eventually(headline).toMatch(/^2 of 4 latents are identified/);
  });

  test('keeps the last good picture while a diagnostic stands, and follows the edit that clears it', async () => {
    await editor.goTo(8, 1);
    await type('lamp -> bal');
    await eventually(errorSquiggles).toBe(1);
    const frame = await panel();
    await eventually(() => frame.locator('#stale').innerText()).toMatch(/Stale.*Line 8.*'bal'/s);
    expect(await frame.locator('#causal-graph .edge').count()).toBe(9);

    await type('l[1]');
    await eventually(errorSquiggles).toBe(0);
    await eventually(headline).toContain('ball[2] and light may stay mixed');
    expect(await frame.locator('#stale').count()).toBe(0);
    await press('Shift+Home');
    await press('Delete');
    await eventually(headline).toContain('ball[1] and ball[2] may stay mixed');
  });

  test('explains a cell, lights it up elsewhere, and goes to its source', async () => {
    const frame = await panel();
    const [mask, inMask] = await cell('mask', 2, 0, [4, 4]);
    await mask.hover(inMask);
    await eventually(() => frame.locator('.tooltip').innerText()).toContain('arm cannot depend on learned ball[1]');
    expect(await frame.locator('#causal-graph .node.lit').count()).toBe(4);
    expect(await frame.locator('#time-edges .overlay').count()).toBe(1);

    const [edges, onEdge] = await cell('action-edges', 3, 1, [4, 2]);
    await edges.click(onEdge);
    await editor.page.locator('.active-line-number', { hasText: '5' }).waitFor();
  });

  test('toggles an edge by pointer, and back by keyboard', async () => {
    const [edges, onCell] = await cell('action-edges', 0, 1, [4, 2]);
    await edges.dblclick(onCell);
    await eventually(() => editor.saved('arm.ident')).toMatch(/lamp -> .*ball\[1\]/);
    await eventually(headline).toContain('ball[2] and light may stay mixed');

    await (await panel()).locator('#action-edges .canvas').focus();
    await press('ArrowRight');
    await press('Space');
    await eventually(() => editor.saved('arm.ident')).not.toMatch(/lamp -> .*ball/);
    await eventually(headline).toContain('ball[1] and ball[2] may stay mixed');
  });

  test.each([
    ['SVG', 'svg', /^<svg .*ball\[1\].*<\/svg>$/],
    ['PNG', 'png', /^\x89PNG/],
    ['CSV', 'csv', /^,ball\[1\],ball\[2\],arm,light\nball\[1\],1,1,0,0\n/],
    ['NumPy', 'npy', /^\x93NUMPY.*'shape': \(4, 4\)/s],
  ])('exports the mask as %s', async (format, extension, content) => {
    const file = `exported.${extension}`;
    await (await panel()).locator('#mask-save').click();
    await editor.pick(format);
    await editor.answer(`Export ${format}`, path.join(editor.workspace, file));
    await editor.notification(`Saved ${file}`);
    expect(editor.saved(file, 'latin1')).toMatch(content);
    await editor.command('Notifications: Clear All Notifications');
  });

  test('exports a page that works on its own', async () => {
    await editor.command('Untangle: Export Report');
    await editor.answer('Export Report', path.join(editor.workspace, 'arm.html'));
    await editor.notification('Saved arm.html');
    const page = await editor.page.context().browser().newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error)).on('console', (message) => errors.push(message.text()));
    await page.setContent(editor.saved('arm.html'));
    await page.locator('#verdict .chip', { hasText: 'arm' }).hover();
    expect(await page.locator('.tooltip').innerText()).toMatch(/^arm is identified/);
    expect(errors).toEqual([]);
    await page.close();
    await editor.command('Notifications: Clear All Notifications');
  });

  test('collapses a large model, and keeps its focus, order and zoom across a reload', async () => {
    await editor.command('View: Focus First Editor Group');
    await editor.openFile('large.ident');
    let frame = await editor.webview('#causal-graph :text("more blocks")');
    await frame.locator('#find input').fill('z[777]');
    await frame.locator('#by-block').click();
    await frame.locator('#causal-graph-zoomIn').click();
    const zoom = () => frame.locator('#causal-graph .viewport').getAttribute('transform');
    await eventually(zoom).toContain('scale(1.4)');

    await editor.command('Developer: Reload Window');
    await editor.page.waitForEvent('load');
    frame = await editor.webview('#unfocus');
    expect(await frame.locator('#causal-graph .node').allTextContents()).toEqual([
      'z[777]',
      'z[778]',
      'z[777]',
      'z[778]',
    ]);
    expect(await frame.locator('#by-block').getAttribute('aria-checked')).toBe('true');
    expect(await zoom()).toContain('scale(1.4)');
    await editor.command('View: Focus First Editor Group');
  });
});

describe('the text', () => {
  test('an edge that `next` implies is not toggled, and a message says why', async () => {
    await editor.openFile('next.ident');
    const before = editor.saved('next.ident');
    await editor.webview('#time-variability .good');
    const [edges, onCell] = await cell('time-edges', 0, 1, [2, 2]);
    await edges.dblclick(onCell);
    await editor.notification('next');
    expect(editor.saved('next.ident')).toBe(before);
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('View: Focus First Editor Group');
  });

  test('a hover says whether a latent is identified', async () => {
    await editor.openFile('arm.ident');
    await eventually(editor.status).toContain('2 of 4 identified');
    await editor.goTo(7, 2);
    await editor.command('Show or Focus Hover');
    await editor.page.locator('.monaco-hover', { hasText: 'is identified' }).waitFor();
  });

  test('a rename reaches every use, and the panel', async () => {
    await editor.goTo(7, 2);
    await press('F2');
    await editor.page.locator('.rename-box input').fill('elbow');
    await press('Enter');
    await eventually(() => editor.saved('arm.ident').match(/elbow/g)?.length).toBe(4);
    await editor.webview('#causal-graph :text("elbow")');
  });

  test('quick fixes correct a name and declare a missing one', async () => {
    await editor.openFile('names.ident');
    await editor.goTo(3, 2);
    await editor.quickFix(/'beta'/);
    await eventually(() => editor.saved('names.ident')).toContain('\nbeta -> beta');
    await editor.goTo(4, 2);
    await editor.quickFix(/Declare 'nudge' as an action/);
    await eventually(() => editor.saved('names.ident')).toMatch(/^action nudge/m);
    await eventually(editor.status).toContain('2 of 2 identified');
  });

  test('a quick fix adds the actions that meet a claim, as one step to undo', async () => {
    await editor.openFile('claim.ident');
    const before = editor.saved('claim.ident');
    await editor.goTo(3, 2);
    await editor.quickFix(/Add .*actions/);
    await eventually(editor.status).toContain('2 of 2 identified');
    await eventually(() => editor.saved('claim.ident')).toMatch(/^action /m);
    await eventually(errorSquiggles).toBe(0);
    await press('Control+z');
    await eventually(() => editor.saved('claim.ident')).toBe(before);
  });

  test.each([
    ['merge', 3, /^\s*Merge/, /^factor .* = u, v$/m],
    ['split', 4, /^\s*Split/, /^(?!.*= u, v).*$/s],
  ])('a quick fix can %s factors', async (name, line, title, text) => {
    await editor.openFile(`${name}.ident`);
    await eventually(errorSquiggles).toBe(1);
    await editor.goTo(line, 2);
    await editor.quickFix(title);
    await eventually(() => editor.saved(`${name}.ident`)).toMatch(text);
    await eventually(errorSquiggles).toBe(0);
    await editor.webview('#type-D-identifiable-cell.good');
  });
});

describe('the commands', () => {
  test('Design Interventions leaves every latent identified', async () => {
    await editor.openFile('design.ident');
    await eventually(headline).toMatch(/^No latent/);
    await (await panel()).locator('#design').click();
    await editor.pick('Identify every latent');
    await eventually(headline).toMatch(/^Both latents are identified/);
    await eventually(() => editor.saved('design.ident')).toMatch(/^action /m);
  });

  test('Design Interventions can aim at chosen latents', async () => {
    await editor.command('View: Focus First Editor Group');
    await editor.openFile('targets.ident');
    await eventually(headline).toMatch(/^No latent/);
    await (await panel()).locator('#design').click();
    await editor.pick('Choose latents and a limit…');
    await editor.page.getByPlaceholder('Which latents').waitFor();
    await editor.pick('y');
    await press('Enter');
    await editor.page.getByText('How many latents').waitFor();
    await press('Enter');
    await eventually(headline).toMatch(/^1 of 2 latents is identified.*x may stay mixed/);
  });

  test('Import Graph asks what an acyclic graph means, and writes nothing', async () => {
    await editor.page.getByRole('treeitem', { name: 'chain.dot' }).click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Import Graph' }).hover();
    await press('Enter');
    await editor.pick('Edges cross a time step, and add self-loops');
    const frame = await editor.webview('#causal-graph :text("soil")');
    expect(await frame.locator('#causal-graph .edge').count()).toBe(5);
    expect(existsSync(path.join(editor.workspace, 'chain.ident'))).toBe(false);
  });

  test('Score Representation shows the scores and their matrices', async () => {
    await editor.command('Untangle: Score Representation');
    for (const label of ['truth.csv', 'learned.csv', 'claim.ident']) await editor.pick(label);
    await editor.answer('further scores', '');
    const frame = await editor.webview('.scores');
    expect(await frame.locator('.scores').innerText()).toMatch(/MCC\s+1\.000.*R_con\s+1\.000/s);
    expect(await frame.locator('figure').count()).toBe(3);
  });

  test('Score Representation gives Spearman, SIS* and SHD on request', async () => {
    await editor.command('Untangle: Score Representation');
    for (const label of ['truth.csv', 'cubed.csv', 'claim.ident']) await editor.pick(label);
    for (const label of ['Spearman', 'SIS*', 'SHD of the time graph']) await editor.pick(label);
    await editor.answer('further scores', '');
    await editor.answer('slots', '1, 1');
    await editor.pick('edges.csv');
    await editor.answer('the learned graph', '0.5');
    const scores = await (await editor.webview('.scores :text-is("SHD")')).locator('.scores').innerText();
    for (const shown of [/MCC\s+1\.000.*Spearman/s, /SHD\s+1\b/, /SIS\*/]) expect(scores).toMatch(shown);
  });
});
