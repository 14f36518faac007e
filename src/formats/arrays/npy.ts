import { sizeOf } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import { bytesAt, partOf, signatureOf, type ByteSource } from '../byte-source.js';
import { ELEMENT_TYPES, type LocatedArray, type StoredArray } from './elements.js';
import { formatShape, type NumericArray } from './numeric-array.js';

export const NPY_SIGNATURE = '\x93NUMPY';
const MAX_HEADER_BYTES = 1 << 16;

export function locateNpy(source: ByteSource): LocatedArray {
  return { source, stored: readNpyHeader(source) };
}

function readNpyHeader(source: ByteSource): StoredArray {
  const damaged = () => new InputError(`${source.name} has no valid .npy header. Save it again with np.save(path, z).`);
  if (!signatureOf(source).startsWith(NPY_SIGNATURE)) throw damaged();
  const start = bytesAt(source, 0, 12);
  const [offset, length] = start[6] === 1 ? [10, start.readUInt16LE(8)] : [12, start.readUInt32LE(8)];
  if (length > MAX_HEADER_BYTES) throw damaged();
  const header = bytesAt(source, offset, length).toString('latin1');
  const code = /['"]descr['"]\s*:\s*(?:\[|['"]([<>|=]?)([^'"]*))/.exec(header);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header);
  const lengths = /['"]shape['"]\s*:\s*\(([\d\sL,]*)\)/.exec(header);
  if (!code || !order || !lengths) throw damaged();
  const type = Object.hasOwn(ELEMENT_TYPES, code[2]) ? ELEMENT_TYPES[code[2]] : undefined;
  if (!type) throw new InputError(`${source.name} holds ${otherContents(code[2])}.`);
  const shape = (lengths[1].match(/\d+/g) ?? []).map(Number);
  partOf(source, offset + length, sizeOf(shape) * type.size);
  return { type, shape, offset: offset + length, bigEndian: code[1] === '>', firstIndexFastest: order[1] === 'True' };
}

function otherContents(code: string | undefined): string {
  if (code === undefined) {
    return 'records with named fields. Save them as columns: np.save(path, np.column_stack([z[name] for name in z.dtype.names]))';
  }
  if (code.startsWith('O')) {
    return 'pickled Python objects, which could run code when read. Save plain numbers: np.save(path, np.asarray(z, dtype="float64"))';
  }
  if (code.startsWith('c')) return 'complex numbers. Save real ones: np.save(path, z.real)';
  return `values of type '${code}', not numbers. Save plain numbers: np.save(path, z.astype("float64"))`;
}

/** The bytes of a .npy file, in the array's own element type. */
export function writeNpy(array: NumericArray): Uint8Array {
  const { shape, data } = array;
  if (sizeOf(shape) !== data.length) {
    throw new RangeError(`The shape ${formatShape(shape)} does not fit ${data.length} numbers.`);
  }
  return Buffer.concat([npyHeader(array), new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}

/** What comes before the numbers, for writing a file in pieces. `data` gives only the element type. */
export function npyHeader({ shape, data }: NumericArray): Uint8Array {
  const [code] = Object.entries(ELEMENT_TYPES).find(([, type]) => type && data instanceof type.array)!;
  const lengths = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${data.BYTES_PER_ELEMENT === 1 ? '|' : '<'}${code}', 'fortran_order': False, 'shape': (${lengths}), }`;
  const size = 64 * Math.ceil((10 + fields.length + 1) / 64);
  const header = Buffer.from(`${NPY_SIGNATURE}\x01\x00..${fields}`.padEnd(size - 1) + '\n', 'latin1');
  header.writeUInt16LE(size - 10, 8);
  return header;
}
