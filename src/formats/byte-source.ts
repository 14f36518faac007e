import { InputError } from '../model/input-error.js';

/** A file that can be read in pieces, so that one array of a large archive costs only its own size. */
export interface ByteSource {
  /** What messages call it. */
  readonly name: string;
  readonly size: number;
  /** The caller stays within `size` and does not change the bytes. */
  read(offset: number, length: number): Uint8Array;
  /** Of compressed data: all of it, a piece at a time. `read` holds it all in memory once it goes past the start. */
  unpack?(): AsyncIterable<Uint8Array>;
}

export function sourceOfBytes(name: string, bytes: Uint8Array): ByteSource {
  return { name, size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** A part that the file's own header promises. */
export function partOf(source: ByteSource, offset: number, size: number, name = source.name): ByteSource {
  if (offset + size > source.size) {
    const [has, needs] = [source.size, offset + size].map((bytes) => bytes.toLocaleString('en'));
    throw new InputError(`${source.name} is cut short: it has ${has} bytes and needs ${needs}. Save or copy it again.`);
  }
  return { name, size, read: (from, length) => source.read(offset + from, length) };
}

export function bytesAt(source: ByteSource, offset: number, length: number): Buffer {
  const bytes = partOf(source, offset, length).read(0, length);
  return Buffer.from(bytes.buffer, bytes.byteOffset, length);
}

/** The first bytes, one character each, for telling formats apart. */
export function signatureOf(source: ByteSource): string {
  return bytesAt(source, 0, Math.min(source.size, 16)).toString('latin1');
}

export const MEBIBYTE = 2 ** 20;

export function requireAtMost(name: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  const [has, allowed] = [bytes, limit].map((size) => Math.ceil(size / MEBIBYTE).toLocaleString('en'));
  throw new InputError(`${name} takes ${has} MiB, and the limit is ${allowed} MiB.`);
}

/** A byte-order mark is dropped, unless the text is to be written out again. */
export function textOf(source: ByteSource, limit: number, { keepMark = false } = {}): string {
  requireAtMost(source.name, source.size, limit);
  const bytes = source.read(0, source.size);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepMark }).decode(bytes);
  } catch {
    throw new InputError(`${source.name} is not UTF-8 text. Save it with that encoding (in Excel: "CSV UTF-8").`);
  }
}
