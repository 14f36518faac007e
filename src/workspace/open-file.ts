import { appendFileSync, closeSync, constants, fstatSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { ByteSource } from '../formats/byte-source.js';
import { InputError } from '../model/input-error.js';

export interface OpenFile extends ByteSource {
  close(): void;
}

/** Opens a regular file; `name` is what messages call it. Pipes and devices are refused, since they may never end. */
export function openFile(path: string, name = path): OpenFile {
  const descriptor = orCannotOpen(name, () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  return fileOf(descriptor, name);
}

function fileOf(descriptor: number, name: string): OpenFile {
  const status = fstatSync(descriptor);
  if (!status.isFile()) {
    closeSync(descriptor);
    throw new InputError(
      `Cannot open ${name}: it is ${status.isDirectory() ? 'a folder' : 'not a regular file'}.`,
      'usage',
    );
  }
  const changed = () => new InputError(`${name} changed while it was being read.`, 'usage');
  const read = (offset: number, length: number) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const count = readSync(descriptor, bytes, done, Math.min(length - done, 2 ** 30), offset + done);
      if (count === 0) throw changed();
      done += count;
    }
    if (fstatSync(descriptor).mtimeMs !== status.mtimeMs) throw changed();
    return bytes;
  };
  return { name, size: status.size, read, close: () => closeSync(descriptor) };
}

/** These bytes, in a file that is deleted once it is open, so that its room is freed however the process ends. */
export async function temporaryFile(name: string, pieces: AsyncIterable<Uint8Array>): Promise<OpenFile> {
  const path = join(tmpdir(), `untangle-${crypto.randomUUID()}`);
  const descriptor = orCannotOpen(path, () => openSync(path, 'wx+', 0o600));
  rmSync(path);
  try {
    for await (const piece of pieces) appendFileSync(descriptor, piece);
  } catch (error) {
    closeSync(descriptor);
    if (error instanceof InputError) throw error;
    const advice = 'Point TMPDIR to a larger disk, or save it without compression.';
    throw new InputError(`Cannot unpack ${name} in ${tmpdir()}: ${causeOf(error)}. ${advice}`, 'usage');
  }
  return fileOf(descriptor, name);
}

export function withFile<T>(path: string, name: string, use: (source: ByteSource) => T): T {
  const file = openFile(path, name);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

export function orCannotOpen<T>(name: string, open: () => T): T {
  try {
    return open();
  } catch (error) {
    throw new InputError(`Cannot open ${name}: ${causeOf(error)}.`, 'usage');
  }
}

/** The system's own words for a failed call on a file. */
function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? 'not a valid path';
}

/** Splits `file.npz:key`. A colon anywhere else, as after a drive letter, is part of the path. */
export function splitKey(spec: string): { path: string; key?: string } {
  const match = /^(.*?\.(?:npz|npy|safetensors)):(.+)$/is.exec(spec);
  return match ? { path: match[1], key: match[2] } : { path: spec };
}
