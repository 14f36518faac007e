import { readBinaryArray } from '../formats/arrays/binary-array.js';
import type { NumericArray } from '../formats/arrays/numeric-array.js';
import { MEBIBYTE, textOf } from '../formats/byte-source.js';
import { openFile, splitKey } from './open-file.js';

const MAX_ARRAY_BYTES = 4095 * MEBIBYTE;
const MAX_TEXT_BYTES = 500 * MEBIBYTE;

/** Reads a .npy, .npz, safetensors or CSV file. `file.npz:key` names one array of an archive. */
export async function readArray(spec: string): Promise<NumericArray> {
  const { path, key } = splitKey(spec);
  const file = openFile(path);
  try {
    const array = readBinaryArray(file, key, MAX_ARRAY_BYTES);
    if (array) return array;
    const { readSamples } = await import('../formats/tables/samples.js');
    return readSamples(textOf(file, MAX_TEXT_BYTES), path);
  } finally {
    file.close();
  }
}
