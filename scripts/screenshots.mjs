// Takes the screenshots in docs/images/ in a real editor. Run `npm run package` first, with CODE_SERVER_PREFIX set.
import { readdirSync, readFileSync } from 'node:fs';
import { launchEditor } from '../test/editor/editor-driver.mjs';

const THEMES = { light: 'Light Modern', dark: 'Dark Modern' };
/** `at` is what the panel is scrolled to. */
const SHOTS = [
  { name: 'analysis', example: 'robot-arm.ident', themes: ['light', 'dark'] },
  { name: 'generator', example: 'slot-chain.ident', themes: ['dark'] },
  { name: 'interaction', example: 'two-balls.ident', themes: ['light'], at: '#interaction' },
];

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
  for (const { name, example, themes, at } of SHOTS) {
    await editor.command('View: Close All Editors');
    await editor.openFile(example);
    await editor.command('Untangle: Show Analysis');
    const panel = await editor.webview('figure');
    await panel.locator('#pending').waitFor({ state: 'hidden' });
    await editor.page.locator('.codelens-decoration a').first().waitFor();
    if (at) await panel.locator(at).evaluate((element) => element.scrollIntoView());
    for (const theme of themes) {
      await editor.setTheme(THEMES[theme]);
      await panel.locator(`body.vscode-${theme}`).waitFor();
      await editor.page.mouse.move(0, 0);
      // The text is coloured a moment after the theme has changed.
      await editor.page.waitForTimeout(1500);
      await editor.page.screenshot({ path: `docs/images/${name}-${theme}.png` });
    }
  }
} finally {
  await editor.close();
}
