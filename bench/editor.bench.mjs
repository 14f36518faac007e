// Activation, and the panels of an analysis, a slot run and scores, in a real editor. Needs CODE_SERVER_PREFIX, like the editor tests.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { launchEditor, until } from '../test/editor/editor-driver.mjs';
import { arrayFiles } from './feature-inputs.mjs';
import { quantile, ROOT, run, SCRATCH, table, timed, untangle } from './measure.mjs';

const EDITS = Number(process.env.EDITS ?? 20);
// Each edit changes a name, so that every picture is drawn again.
const MODELS = {
  'robot-arm.ident': readFileSync(path.join(ROOT, 'examples/robot-arm.ident'), 'utf8'),
  'thousand-latents.ident': readFileSync(path.join(ROOT, 'test/cases/large-graph-1000.ident'), 'utf8'),
};
// The networks' sizes decide the times, so they need hardly any training.
const RUNS = {
  'two balls, 32 × 32': 'two-balls.ident --method additive --set size=32',
  'two balls, 101 × 101': 'two-balls.ident --method additive --set size=101',
  'three slots, 70 outputs': 'overlap.ident --estimator penalty --set own=20 --set shared=5',
  'three slots, 700 outputs': 'overlap.ident --estimator penalty --set own=200 --set shared=50',
};
const OPENINGS = 5;

if (process.env.CODE_SERVER_PREFIX) {
  run(process.execPath, ['scripts/package.mjs'], { cwd: ROOT });
  const rows = [];
  for (const [name, text] of Object.entries(MODELS)) rows.push([name, ...(await measure(name, text))]);
  const header = ['model', 'activation', 'redraw, median', 'redraw, worst', 'key to panel, median', 'hover, median'];
  table('The editor, in milliseconds', header, rows);
  const runHeader = ['run', 'opening, median', 'first slider move', 'slider to picture, median', 'worst'];
  table('The panel of a slot run, in milliseconds', runHeader, await measureRuns());
  table('From the last answer to the score panel, on 20,000 samples', ['columns', 'ms'], await measureScores());
} else {
  console.log('\nThe editor benchmark is skipped: set CODE_SERVER_PREFIX to run it.');
}

async function measure(name, text) {
  const editor = await launchEditor({
    files: { [name]: `latent x\n${text}` },
    settings: { 'editor.quickSuggestions': { other: 'off' } },
  });
  try {
    const { page } = editor;
    await editor.openFile(name);
    await editor.command('Untangle: Show Analysis');
    const panel = await editor.webview('#mask');
    await editor.goTo(1, 'latent x'.length + 1);

    const lastRedraw = () => panel.locator('body').evaluate(() => performance.getEntriesByName('redraw')[0].duration);
    const [redraws, waits] = [[], []];
    for (let edit = 1; edit <= EDITS; edit++) {
      const typed = `x${'y'.repeat(edit)}`;
      // Both frames read the same clock.
      await panel.locator('#analysis').evaluate((root, name) => {
        globalThis.drawn = new Promise((resolve) => {
          const look = () => root.querySelector(`[data-names*='"${name}"']`) && resolve(Date.now());
          new MutationObserver(look).observe(root, { childList: true });
        });
      }, typed);
      const start = Date.now();
      await page.keyboard.press('y');
      waits.push((await panel.locator('body').evaluate(() => globalThis.drawn)) - start);
      redraws.push(await lastRedraw());
    }
    const hovers = await panel.locator('#mask .cells').evaluate(hoverAlongDiagonal);

    await editor.command('Developer: Show Running Extensions');
    const entry = page.locator('.runtime-extensions-editor .extension', { hasText: 'Untangle' });
    const activation = await until('the activation time', async () => /(\d+)ms/.exec(await entry.innerText())?.[1]);
    return [
      Number(activation),
      quantile(redraws, 0.5),
      quantile(redraws, 1),
      quantile(waits, 0.5),
      quantile(hovers, 0.5),
    ];
  } finally {
    await editor.close();
  }
}

async function measureScores() {
  const widths = [10, 100];
  const names = (columns) => [`truth-${columns}.npy`, `learned-${columns}.npy`];
  const files = widths.flatMap((columns) =>
    names(columns).map((name, seed) => [name, arrayFiles(20_000, columns, seed).npy()]),
  );
  const editor = await launchEditor({ files: Object.fromEntries(files) });
  try {
    const rows = [];
    for (const columns of widths) {
      await editor.command('Untangle: Score Representation');
      for (const name of names(columns)) await editor.pick(name);
      await editor.answer('further scores', '');
      rows.push([columns, await timed(() => editor.webview(`.toolbar:has-text("${names(columns)[0]}")`))]);
    }
    return rows;
  } finally {
    await editor.close();
  }
}

async function measureRuns() {
  const folders = Object.values(RUNS).map((command, i) => {
    const [model, ...options] = command.split(' ');
    const cheaply = ['--samples', '500', '--iterations', '20', '--out', path.join(SCRATCH, 'runs', `run-${i}`)];
    untangle('train', path.join(ROOT, 'examples', model), ...options, ...cheaply);
    return `run-${i}`;
  });
  const editor = await launchEditor({ files: { 'model.ident': 'latent x\n' } });
  try {
    cpSync(path.join(SCRATCH, 'runs'), editor.workspace, { recursive: true });
    await editor.command('Untangle: Focus on Runs View');
    const rows = [];
    for (const [i, name] of Object.keys(RUNS).entries()) {
      const row = editor.page.getByRole('tree', { name: 'Runs' }).locator('.monaco-list-row', { hasText: folders[i] });
      const openings = [];
      let panel;
      while (openings.length < OPENINGS) {
        await editor.command('View: Close All Editors');
        await row.hover();
        const start = Date.now();
        await row.click();
        panel = await editor.webview('#traversal-curves');
        openings.push(
          (await panel
            .locator('body')
            .evaluate(() => performance.timeOrigin + performance.getEntriesByName('shown')[0].startTime)) - start,
        );
      }
      const [first, ...moves] = await panel.locator('#decoded').evaluate(moveSlider, EDITS + 1);
      rows.push([name, quantile(openings, 0.5), first, quantile(moves, 0.5), quantile(moves, 1)]);
    }
    return rows;
  } finally {
    await editor.close();
  }
}

/** Runs in the panel. Each time ends at the frame that shows the new picture, and the first includes starting the decoder. */
async function moveSlider(figure, moves) {
  const [slider, times] = [figure.querySelector('input'), []];
  for (let move = 0; move < moves; move++) {
    const start = performance.now();
    await new Promise((resolve) => {
      new MutationObserver(() => requestAnimationFrame(resolve)).observe(figure.querySelector('.canvas'), {
        childList: true,
      });
      slider.value = move;
      slider.dispatchEvent(new Event('input', { bubbles: true }));
    });
    times.push(performance.now() - start);
  }
  return times;
}

/** Runs in the panel. */
function hoverAlongDiagonal(cells) {
  const { left, top, width, height } = cells.getBoundingClientRect();
  return Array.from({ length: 20 }, (_, step) => {
    const at = { clientX: left + ((step + 0.5) / 20) * width, clientY: top + ((step + 0.5) / 20) * height };
    const start = performance.now();
    cells.dispatchEvent(new PointerEvent('pointermove', { ...at, bubbles: true }));
    return performance.now() - start;
  });
}
