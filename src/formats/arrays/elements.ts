// Stored numbers to typed arrays. Types go by numpy's codes: `f4` is a float of four bytes.
import { sizeOf } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import { bytesAt, partOf, requireAtMost, type ByteSource } from '../byte-source.js';
import { type NumericArray, type NumericData } from './numeric-array.js';

export interface StoredArray {
  readonly type: ElementType;
  readonly shape: readonly number[];
  /** Where the numbers start in the file. */
  readonly offset: number;
  readonly bigEndian?: boolean;
  readonly firstIndexFastest?: boolean;
}

/** An array that has been found, but not yet read. */
export interface LocatedArray {
  readonly source: ByteSource;
  readonly stored: StoredArray;
}

interface ElementType {
  readonly size: number;
  readonly array: {
    new (length: number): NumericData;
    new (buffer: ArrayBuffer, offset: number, length: number): NumericData;
    readonly BYTES_PER_ELEMENT: number;
  };
  /** For types without a typed array of their own. The bytes are little-endian. */
  readonly decode?: (view: DataView, at: number) => number;
}

const single = new DataView(new ArrayBuffer(4));

export const ELEMENT_TYPES: Readonly<Record<string, ElementType | undefined>> = {
  u1: { size: 1, array: Uint8Array },
  b1: { size: 1, array: Uint8Array },
  i1: { size: 1, array: Int8Array },
  u2: { size: 2, array: Uint16Array },
  i2: { size: 2, array: Int16Array },
  u4: { size: 4, array: Uint32Array },
  i4: { size: 4, array: Int32Array },
  f4: { size: 4, array: Float32Array },
  f8: { size: 8, array: Float64Array },
  u8: { size: 8, array: Float64Array, decode: (view, at) => view.getUint32(at + 4, true) * 2 ** 32 + low(view, at) },
  i8: { size: 8, array: Float64Array, decode: (view, at) => view.getInt32(at + 4, true) * 2 ** 32 + low(view, at) },
  f2: { size: 2, array: Float32Array, decode: (view, at) => halfFloat(view.getUint16(at, true)) },
  f16: { size: 16, array: Float64Array, decode: extendedFloat },
  bfloat16: {
    size: 2,
    array: Float32Array,
    decode(view, at) {
      single.setUint16(0, view.getUint16(at, true));
      return single.getFloat32(0);
    },
  },
};

const ELEMENTS_AT_ONCE = 1 << 16;

/** Converts a piece at a time, so that memory stays close to the size of the result. */
export function readElements(file: ByteSource, stored: StoredArray, maxBytes: number): NumericArray {
  const { type, shape } = stored;
  const count = sizeOf(shape);
  const source = partOf(file, stored.offset, count * type.size);
  requireAtMost(file.name, count * type.array.BYTES_PER_ELEMENT, maxBytes);
  const transposed = stored.firstIndexFastest && shape.length > 1;
  if (!type.decode && !stored.bigEndian && !transposed) return { shape, data: decodePiece(source, stored, 0, count) };

  const data = new type.array(count);
  const nextPosition = transposed ? positionsWithFirstIndexFastest(shape) : undefined;
  for (let from = 0; from < count; from += ELEMENTS_AT_ONCE) {
    const piece = decodePiece(source, stored, from, Math.min(ELEMENTS_AT_ONCE, count - from));
    if (nextPosition) for (let i = 0; i < piece.length; i++) data[nextPosition()] = piece[i];
    else data.set(piece, from);
  }
  return { shape, data };
}

/** Counting in the order in which they are stored. */
export function readSomeElements(file: ByteSource, stored: StoredArray, from: number, count: number): NumericData {
  return decodePiece(partOf(file, stored.offset, (from + count) * stored.type.size), stored, from, count);
}

function decodePiece(source: ByteSource, { type, bigEndian }: StoredArray, from: number, count: number): NumericData {
  let bytes: Uint8Array = bytesAt(source, from * type.size, count * type.size);
  if (bigEndian || bytes.byteOffset % type.array.BYTES_PER_ELEMENT !== 0) bytes = new Uint8Array(bytes);
  if (bigEndian) for (let at = 0; at < bytes.length; at += type.size) reverse(bytes, at, at + type.size - 1);
  if (!type.decode) return new type.array(bytes.buffer as ArrayBuffer, bytes.byteOffset, count);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const piece = new type.array(count);
  for (let i = 0; i < count; i++) piece[i] = type.decode(view, i * type.size);
  if (type.size === 16 && isQuadruplePrecision(view, piece)) {
    throw new InputError(`${source.name} holds 128-bit floats. Save it with np.save(path, z.astype("float64")).`);
  }
  return piece;
}

function reverse(bytes: Uint8Array, first: number, last: number): void {
  for (; first < last; first++, last--) {
    const byte = bytes[first];
    bytes[first] = bytes[last];
    bytes[last] = byte;
  }
}

/** Where each stored element in turn belongs once the last index is fastest. */
function positionsWithFirstIndexFastest(shape: readonly number[]): () => number {
  const strides = shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
  const index = shape.map(() => 0);
  let next = 0;
  return () => {
    const position = next;
    for (let axis = 0; axis < shape.length; axis++) {
      next += strides[axis];
      if (++index[axis] < shape[axis]) break;
      next -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
    return position;
  };
}

function low(view: DataView, at: number): number {
  return view.getUint32(at, true);
}

function halfFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return (sign * (exponent === 0 ? 2 * fraction : (1024 + fraction) * (1 << exponent))) / 2 ** 25;
}

/** numpy's `longdouble` on x86: 80 bits and six bytes of padding. */
function extendedFloat(view: DataView, at: number): number {
  const top = view.getUint16(at + 8, true);
  const [sign, exponent] = [top & 0x8000 ? -1 : 1, top & 0x7fff];
  const significand = (view.getUint32(at + 4, true) * 2 ** 32 + low(view, at)) / 2 ** 63;
  if (exponent === 0x7fff) return significand === 1 ? sign * Infinity : NaN;
  return sign * significand * 2 ** (exponent - 16383);
}

/** ARM gives another format the same code. It has an exponent where x86 has padding, and no leading one. */
function isQuadruplePrecision(view: DataView, decoded: NumericData): boolean {
  return decoded.some((value, i) => {
    const hasLeadingOne = view.getUint8(16 * i + 7) >= 128;
    const exponent = (view.getUint16(16 * i + 14, true) & 0x7fff) - 16383;
    return Math.abs(exponent) < 64 && (!hasLeadingOne || value === 0 || !Number.isFinite(value));
  });
}
