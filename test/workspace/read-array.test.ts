import { utimesSync } from 'node:fs';
import path from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeNpy } from '../../src/formats/arrays/npy.js';
import { openArray, readArray } from '../../src/workspace/read-array.js';
import { folderWith } from '../run-cli.js';

/** Just too large to be held in memory. */
const SHAPE = [1025, 2 ** 16];
const zeros = () => ({ shape: SHAPE, data: new Uint8Array(SHAPE[0] * SHAPE[1]) });

/** A compressed archive. Node's zlib is much quicker than the library's. */
function packed(npy, level) {
  const zip = Buffer.from(zipSync({ 'x.npy': deflateRawSync(npy, { level }) }, { level: 0 }));
  const entry = zip.lastIndexOf('PK\x01\x02');
  zip.writeUInt16LE(8, entry + 10);
  zip.writeUInt32LE(crc32(npy), entry + 16);
  zip.writeUInt32LE(npy.length, entry + 24);
  return zip;
}

test('a large array is read in pieces, also when compressed, and only while it is whole and unchanged', async () => {
  const array = zeros();
  array.data.set([7, 8, 9], array.data.length - 3);
  const [npy, last] = [writeNpy(array), array.data.length - 4];
  const zip = packed(npy, 1);
  const damaged = Buffer.from(zip);
  damaged[damaged.lastIndexOf('PK\x01\x02') + 16] ^= 1;
  const folder = folderWith({ 'x.npy': npy, 'x.npz': zip, 'damaged.npz': damaged });
  const [plain, unpacked] = [await openArray(path.join(folder, 'x.npy')), await openArray(path.join(folder, 'x.npz'))];
  for (const { shape, elements } of [plain, unpacked])
    expect([shape, [...elements(last, 4)]]).toEqual([SHAPE, [0, 7, 8, 9]]);
  await expect(openArray(path.join(folder, 'damaged.npz'))).rejects.toThrow(/damaged/);
  utimesSync(path.join(folder, 'x.npy'), 1, 1);
  expect(() => plain.elements(0, 1)).toThrow(/changed while it was being read/);
});

test('a zip bomb is refused unopened', async () => {
  const file = path.join(folderWith({ 'x.npz': packed(writeNpy(zeros()), 6) }), 'x.npz');
  for (const read of [readArray, openArray]) await expect(read(file)).rejects.toThrow(/times its size, as a zip bomb/);
});
