// Hashes of what a run reads, so that an edited file is never mixed with the runs made before the edit.
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { splitStatements } from '../../language/syntax/split-statements.js';
import { tokenize } from '../../language/syntax/tokens.js';
import { readRun } from '../runs/read-run.js';
import { RUN_FILES } from '../runs/run-files.js';
import type { Inputs } from './sweep-files.js';

export function valueHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export async function fileHash(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(file, { highWaterMark: 2 ** 20 })) hash.update(piece as Buffer);
  return hash.digest('hex');
}

/** Comments and layout do not count, so that tidying a model costs no runs. */
export function modelHash(text: string): string {
  return valueHash(splitStatements(tokenize(text)).map(({ tokens }) => tokens.map(({ image }) => image)));
}

/** The path of an input that a run has recorded otherwise than it was planned. */
export function misrecordedInput({ model, data }: Inputs, run: string): string | undefined {
  if (model && modelHash(readFileSync(path.join(run, RUN_FILES.model), 'utf8')) !== model.hash) return model.path;
  if (data && !isDeepStrictEqual(readRun(run).record.data.fingerprints, data.fingerprints)) return data.path;
  return undefined;
}

/** A run keeps no record of the files that its model loads, so these are compared as they are now. */
export async function changedLoadedFile({ loaded }: Inputs): Promise<string | undefined> {
  for (const [file, hash] of Object.entries(loaded)) if ((await fileHash(file).catch(() => '')) !== hash) return file;
  return undefined;
}
