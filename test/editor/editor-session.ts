import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchEditor } from './editor-driver.mjs';

/** Polls, since nearly everything in an editor happens a moment later. */
export const eventually = (probe) => expect.poll(probe, { timeout: 30_000, interval: 150 });

/** One editor for all tests of a file. Each test also fails on any console or policy error of the extension. */
export function editorSession(options) {
  const editor = {
    /** The file on disk, which the editor saves after each edit. */
    saved: (file: string, encoding: BufferEncoding = 'utf8') =>
      readFileSync(path.join(editor.workspace, file), encoding),
    status: () => editor.page.locator('[id="untangle.untangle.untangle.verdict"]').innerText(),
  } as Awaited<ReturnType<typeof launchEditor>> & {
    saved(file: string, encoding?: BufferEncoding): string;
    status(): Promise<string>;
  };

  beforeAll(async () => {
    const settings = {
      'files.autoSave': 'afterDelay',
      'files.autoSaveDelay': 100,
      'editor.quickSuggestions': { other: 'off' },
      'workbench.editor.enablePreview': false,
    };
    Object.assign(editor, await launchEditor({ ...options, settings }));
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
    await editor.page.keyboard.press('Escape');
    expect(editor.errors.splice(0)).toEqual([]);
  });
  afterAll(() => editor.close?.());
  return editor;
}
