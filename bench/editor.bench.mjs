// Activation and panel redraw, in a real editor. Needs CODE_SERVER_PREFIX, like the editor tests.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { launchEditor, until } from '../test/editor/editor-driver.mjs';
import { quantile, ROOT, run, table } from './measure.mjs';

const EDITS = Number(process.env.EDITS ?? 20);
// Each edit changes a name, so that every picture is drawn again.
const MODELS = {
  'robot-arm.ident': readFileSync(path.join(ROOT, 'examples/robot-arm.ident'), 'utf8'),
  'thousand-latents.ident': readFileSync(path.join(ROOT, 'test/cases/large-graph-1000.ident'), 'utf8'),
};

if (process.env.CODE_SERVER_PREFIX) {
  run(process.execPath, ['scripts/package.mjs', '--without-runtime'], { cwd: ROOT });
  const rows = [];
  for (const [name, text] of Object.entries(MODELS)) rows.push([name, ...(await measure(name, text))]);
  const header = ['model', 'activation', 'redraw, median', 'redraw, worst', 'key to panel, median', 'hover, median'];
  table('The editor, in milliseconds', header, rows);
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
