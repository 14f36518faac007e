import { locate } from '../analysis/locate.js';
import { requireAtMost, sourceOfBytes, textOf } from '../formats/byte-source.js';
import { formatModel } from '../language/format/format-model.js';
import { readSource } from '../language/read-model.js';
import { ofKind } from '../language/syntax/tree.js';
import { InputError } from '../model/input-error.js';
import { modelsAt } from '../workspace/check-file.js';
import { MAX_MODEL_BYTES, readModelSource } from '../workspace/model-source.js';
import { rewriteModel } from './rewrite-model.js';
import { printable } from './terminal.js';

/** Formats each file, whatever is wrong with the others, and gives the exit status. */
export async function formatFiles(targets: readonly string[], checkOnly: boolean): Promise<number> {
  let status = 0;
  for (const file of targets.flatMap(modelsAt)) {
    try {
      status = Math.max(status, await formatFile(file, checkOnly));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.error(printable(`error: ${error.message}`));
      status = Math.max(status, error.kind === 'usage' ? 2 : 1);
    }
  }
  return status;
}

async function formatFile(file: string, checkOnly: boolean): Promise<number> {
  if (file !== '-' && !/\.ident$/i.test(file))
    throw new InputError(`${file} is not an .ident file, so it is left alone.`, 'usage');
  const text = file === '-' ? await standardInput() : (await readModelSource(file)).text;
  const source = readSource(text);
  const formatted = formatModel(source);
  if (file === '-' && !checkOnly) process.stdout.write(formatted);
  else if (formatted !== text) {
    if (!checkOnly) await rewriteModel(file, text, formatted);
    console.log(`${checkOnly ? 'Not formatted' : 'Formatted'}: ${printable(file)}`);
  }
  // The parser's findings come first, one for each broken statement.
  const unread = source.findings.slice(0, source.complete ? ofKind(source.statements, 'broken').length : 1);
  for (const { line, column, message } of locate(text, unread))
    console.error(printable(`${file}:${line}:${column}: left as it is: ${message}`));
  return Number(unread.length > 0 || (checkOnly && formatted !== text));
}

async function standardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    requireAtMost('The input', (size += chunk.length), MAX_MODEL_BYTES);
    chunks.push(chunk);
  }
  return textOf(sourceOfBytes('The input', Buffer.concat(chunks)), MAX_MODEL_BYTES, { keepMark: true });
}
