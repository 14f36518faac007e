import fc from 'fast-check';
import { zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readBinaryArray } from '../../../src/formats/arrays/binary-array.js';
import { npyHeader, writeNpy } from '../../../src/formats/arrays/npy.js';
import { InputError } from '../../../src/model/input-error.js';
import { readArray } from '../../../src/workspace/read-array.js';
import { errorOf, fixture, source } from '../read.js';

const counting = [...Array(24).keys()];
const VALUES = {
  b: counting.map((i) => Number(i % 3 === 0)),
  u: counting,
  i: counting.map((i) => i - 12),
  f: counting.map((i) => (i - 12) / 4),
};
const Z = [0.5, -1.25, 3, 2, 0.125, -4.5, 1e-3, 7, 0, -2.75, 1, 6.5];
const read = (name, bytes, key?, limit = 2 ** 20) => readBinaryArray(source(name, bytes), key, limit);

describe('files that numpy and safetensors wrote', () => {
  test.each('b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 f16'.split(' '))('%s in every byte and memory order', async (code) => {
    for (const layout of ['little_C', 'little_F', 'big_C', 'big_F']) {
      const { shape, data } = await readArray(fixture(`types/all.npz:${code}_${layout}`));
      expect({ layout, shape, data: [...data] }).toEqual({ layout, shape: [2, 3, 4], data: VALUES[code[0]] });
    }
  });

  test('the extremes of float16 and int64', async () => {
    const values = async (name) => [...(await readArray(fixture(name))).data];
    expect(await values('types/half-extremes.npy')).toEqual([65504, 2 ** -24, 2 ** -14, Infinity, -Infinity, NaN]);
    expect(await values('types/wide-integers.npy')).toEqual([2 ** 53, -(2 ** 40) - 1, 2 ** 32, -1]);
  });

  test.each(['float64', 'float32', 'float16', 'bfloat16', 'int64', 'bool'])('safetensors of %s', async (key) => {
    const { shape, data } = await readArray(fixture(`types/all.safetensors:${key}`));
    expect([shape, [...data]]).toEqual([[2, 3, 4], VALUES[key === 'bfloat16' ? 'f' : key[0]]]);
  });

  test.each(['two.npz:z', 'zip64.npz:z', 'version-2.npy'])('%s', async (name) => {
    expect([...(await readArray(fixture(`arrays/${name}`))).data]).toEqual(Z);
  });

  test('float32 stays float32', async () => {
    expect((await readArray(fixture('arrays/two.npz:z_hat'))).data).toBeInstanceOf(Float32Array);
  });

  test.each([
    ['arrays/objects.npy', /pickled.*np\.save/],
    ['arrays/tensor.pt', /torch\.save.*np\.save\("z.npy", z\.detach\(\)/],
    ['arrays/array.pkl', /pickle.*np\.save/],
    ['arrays/complex.npy', /complex.*z\.real/],
    ['arrays/records.npy', /named fields.*column_stack/],
    ['types/all.safetensors:float8', /F8_E4M3.*\.float\(\)/],
    ['arrays/two.npz', /holds 2 arrays: z, z_hat\. Name one/],
    ['arrays/two.npz:x', /no array 'x'.*z, z_hat/],
    ['arrays/version-2.npy:z', /no named arrays/],
    ['arrays', /it is a folder/],
    ['absent.npy', /Cannot open .*absent\.npy: no such file/],
  ])('%s is refused with the way forward', async (name, message) => {
    await expect(readArray(fixture(name))).rejects.toThrow(message);
  });
});

test('what is written reads back', () => {
  const types = [Float32Array, Float64Array, Uint8Array, Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array];
  const shapes = fc.array(fc.integer({ min: 0, max: 4 }), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...types), shapes, (Type, shape) => {
      const data = new Type(shape.reduce((a, b) => a * b, 1)).map((_, i) => 1.5 * i - 7);
      expect(read('a.npy', writeNpy({ shape, data }))).toEqual({ shape, data });
    }),
  );
});

test('the writer gives the bytes that numpy gives', () => {
  const written = Buffer.from(writeNpy({ shape: [4, 3], data: Float64Array.from(Z) }));
  expect(readFileSync(fixture('arrays/two.npz')).includes(written)).toBe(true);
});

test('a Fortran-ordered array is put in order across the pieces that it is read in', () => {
  const [rows, columns] = [30_001, 5];
  const stored = new Int32Array(rows * columns).map((_, at) => (at % rows) * columns + Math.floor(at / rows));
  const bytes = Buffer.from(writeNpy({ shape: [rows, columns], data: stored }));
  bytes.write('True ', bytes.indexOf('False'));
  expect(read('a.npy', bytes).data.every((value, at) => value === at)).toBe(true);
});

describe('damaged and oversized files', () => {
  const FILES = [
    ['arrays/version-2.npy'],
    ['arrays/zip64.npz', 'z'],
    ['types/all.npz', 'f4_big_F'],
    ['types/all.safetensors', 'bool'],
  ];

  test.each(FILES)('%s cut anywhere gets a clear error', (name, key) => {
    const bytes = readFileSync(fixture(name));
    fc.assert(
      fc.property(fc.nat(bytes.length - 1), (length) => {
        expect(errorOf(() => read(name, bytes.subarray(0, length), key))).toBeInstanceOf(InputError);
      }),
    );
  });

  test.each(FILES)('%s with a changed byte never crashes', (name, key) => {
    const bytes = readFileSync(fixture(name));
    fc.assert(
      fc.property(fc.nat(bytes.length - 1), fc.nat(255), (at, value) => {
        try {
          const { shape, data } = read(name, bytes.with(at, value), key);
          expect(data.length).toBe(shape.reduce((a, b) => a * b, 1));
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { numRuns: 400 },
    );
  });

  test('a header that promises too much is refused before anything is allocated', () => {
    const header = npyHeader({ shape: [10 ** 9, 10 ** 6], data: new Float64Array() });
    expect(() => read('a.npy', header)).toThrow(/cut short/);
  });

  test('an archive that unpacks past the limit is refused, also when it understates its size', () => {
    const zip = Buffer.from(zipSync({ 'z.npy': writeNpy({ shape: [2 ** 21], data: new Uint8Array(2 ** 21) }) }));
    expect(() => read('a.npz', zip)).toThrow(/a\.npz:z takes 3 MiB, and the limit is 1 MiB/);
    zip.writeUInt32LE(1000, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(() => read('a.npz', zip)).toThrow(/damaged/);
  });
});
