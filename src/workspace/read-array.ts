import { totalmem } from 'node:os';
import { locateArray } from '../formats/arrays/binary-array.js';
import { readElements, readSomeElements, type LocatedArray } from '../formats/arrays/elements.js';
import type { NumericArray, NumericData } from '../formats/arrays/numeric-array.js';
import { MEBIBYTE, requireAtMost, textOf } from '../formats/byte-source.js';
import { InputError } from '../model/input-error.js';
import { openFile, splitKey, temporaryFile, type OpenFile } from './open-file.js';

/** An array whose numbers may still lie on the disk. */
export interface OpenArray {
  readonly name: string;
  readonly shape: readonly number[];
  readonly notes?: NumericArray['notes'];
  /** Counting with the last index fastest. The caller does not change them. */
  elements(from: number, count: number): NumericData;
}

/** At most half of the memory that this process may have. */
const MAX_ARRAY_BYTES = Math.min(4095 * MEBIBYTE, totalmem() / 2, (process.constrainedMemory() || Infinity) / 2);
const MAX_TEXT_BYTES = 500 * MEBIBYTE;
/** Up to here, reading all at once costs little memory and saves time. */
const MAX_HELD_BYTES = 64 * MEBIBYTE;
const MAX_UNPACKED_BYTES = 64 * 1024 * MEBIBYTE;

/** Reads a .npy, .npz, safetensors or CSV file. `file.npz:key` names one array of an archive. */
export async function readArray(spec: string): Promise<NumericArray> {
  const { path, key } = splitKey(spec);
  const file = openFile(path);
  return readAndClose(file, spec, () => locateArray(file, key, MAX_ARRAY_BYTES));
}

async function readAndClose(file: OpenFile, spec: string, locate: () => LocatedArray | undefined) {
  try {
    const located = locate();
    if (located) return readElements(located.source, located.stored, MAX_ARRAY_BYTES);
    const { readSamples } = await import('../formats/tables/samples.js');
    return readSamples(textOf(file, MAX_TEXT_BYTES), file.name);
  } catch (error) {
    if (!(error instanceof RangeError && /allocat/i.test(error.message))) throw error;
    throw new InputError(`There is not enough memory to read ${spec}.`);
  } finally {
    file.close();
  }
}

/** As `readArray`, but a large array is read a piece at a time, from a file that stays open while the process lives. */
export async function openArray(spec: string): Promise<OpenArray> {
  const { path, key } = splitKey(spec);
  const file = openFile(path);
  const located = locateArray(file, key, MAX_ARRAY_BYTES);
  if (!located || located.source.size <= MAX_HELD_BYTES || located.stored.firstIndexFastest) {
    return arrayInMemory({ ...(await readAndClose(file, spec, () => located)), name: spec });
  }
  const { stored } = located;
  let { source } = located;
  // Compressed data can only be read from its start.
  if (source.unpack) {
    requireAtMost(source.name, source.size, MAX_UNPACKED_BYTES);
    source = await temporaryFile(source.name, source.unpack());
  }
  return { name: spec, shape: stored.shape, elements: (from, count) => readSomeElements(source, stored, from, count) };
}

export function arrayInMemory({ name, shape, notes, data }: NumericArray & { readonly name: string }): OpenArray {
  return { name, shape, notes, elements: (from, count) => data.subarray(from, from + count) };
}
