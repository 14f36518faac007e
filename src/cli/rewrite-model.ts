import { readFile, realpath } from 'node:fs/promises';
import { InputError } from '../model/input-error.js';
import { writeWhole } from '../workspace/write-whole.js';

/** Replaces a model's text, unless the file has changed since it was read. A byte-order mark and a link stay. */
export async function rewriteModel(file: string, before: string, after: string): Promise<void> {
  const stored = await readFile(file, 'utf8');
  const mark = ['', '\ufeff'].find((start) => start + before === stored);
  if (mark === undefined) throw new InputError(`${file} changed meanwhile, so nothing was written.`, 'usage');
  writeWhole(await realpath(file), mark + after);
}
