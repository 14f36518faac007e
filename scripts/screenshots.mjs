// Takes the screenshots in docs/images/ in a real editor. Run `npm run package` first, with CODE_SERVER_PREFIX set.
// Names as arguments choose some of them; `slots` stands for both pictures of a run.
import { readdirSync, readFileSync } from 'node:fs';
import { launchEditor } from '../test/editor/editor-driver.mjs';

const THEMES = { light: 'Light Modern', dark: 'Dark Modern' };
/** `at` is what the panel is scrolled to. */
const SHOTS = [
  { name: 'analysis', example: 'robot-arm.ident', themes: ['light', 'dark'] },
  { name: 'generator', example: 'slot-chain.ident', themes: ['dark'] },
  { name: 'interaction', example: 'two-balls.ident', themes: ['light'], at: '#interaction' },
];

const asked = process.argv.slice(2);
const isAsked = (name) => asked.length === 0 || asked.includes(name);

const examples = readdirSync('examples', { withFileTypes: true }).filter((entry) => entry.isFile());
const editor = await launchEditor({
  files: Object.fromEntries(examples.map(({ name }) => [name, readFileSync(`examples/${name}`)])),
  settings: {
    'window.title': '${activeEditorShort}',
    'editor.wordWrap': 'on',
    'editor.cursorBlinking': 'solid',
    'editor.occurrencesHighlight': 'off',
    'breadcrumbs.enabled': false,
  },
  pageOptions: { viewport: { width: 1360, height: 900 }, deviceScaleFactor: 1.5 },
});
try {
  await editor.command('View: Close Primary Side Bar');
  for (const { name, example, themes, at } of SHOTS.filter(({ name }) => isAsked(name))) {
    await editor.command('View: Close All Editors');
    await editor.openFile(example);
    await editor.command('Untangle: Show Analysis');
    const panel = await editor.webview('figure');
    await panel.locator('#pending').waitFor({ state: 'hidden' });
    await editor.page.locator('.codelens-decoration a').first().waitFor();
    if (at) await panel.locator(at).evaluate((element) => element.scrollIntoView());
    for (const theme of themes) await shoot(panel, name, theme);
  }

  if (isAsked('slots')) await shootRun();
} finally {
  await editor.close();
}

async function shootRun() {
  await editor.page.setViewportSize({ width: 1100, height: 1200 });
  await editor.command('View: Close All Editors');
  await editor.openFile('two-balls.ident');
  await editor.page.locator('.codelens-decoration a', { hasText: 'Train' }).first().click();
  await editor.pick('additive');
  const run = await editor.webview('#charts h3');
  await run.locator('#swap').waitFor({ timeout: 900_000 });
  await editor.command('View: Close Editors in Other Groups');
  await shoot(run, 'slots', 'light');
  await editor.page.setViewportSize({ width: 1100, height: 1000 });
  await run.locator('h2', { hasText: 'The encoder' }).evaluate((element) => element.scrollIntoView());
  await shoot(run, 'swap', 'dark');
}

async function shoot(panel, name, theme) {
  await editor.setTheme(THEMES[theme]);
  await panel.locator(`body.vscode-${theme}`).waitFor();
  await editor.page.mouse.move(0, 0);
  // The text is coloured a moment after the theme has changed.
  await editor.page.waitForTimeout(1500);
  await editor.page.screenshot({ path: `docs/images/${name}-${theme}.png` });
}
