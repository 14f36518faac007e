import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import type { ByteSource } from '../formats/byte-source.js';
import { InputError } from '../model/input-error.js';

export interface OpenFile extends ByteSource {
  close(): void;
}

/** Opens a regular file; `name` is what messages call it. Pipes and devices are refused, since they may never end. */
export function openFile(path: string, name = path): OpenFile {
  const descriptor = orCannotOpen(name, () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  const status = fstatSync(descriptor);
  if (!status.isFile()) {
    closeSync(descriptor);
    throw new InputError(
      `Cannot open ${name}: it is ${status.isDirectory() ? 'a folder' : 'not a regular file'}.`,
      'usage',
    );
  }
  const read = (offset: number, length: number) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const count = readSync(descriptor, bytes, done, Math.min(length - done, 2 ** 30), offset + done);
      if (count === 0) throw new InputError(`${name} changed while it was being read.`, 'usage');
      done += count;
    }
    return bytes;
  };
  return { name, size: status.size, read, close: () => closeSync(descriptor) };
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
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? 'not a valid path';
    throw new InputError(`Cannot open ${name}: ${cause}.`, 'usage');
  }
}

/** Splits `file.npz:key`. A colon anywhere else, as after a drive letter, is part of the path. */
export function splitKey(spec: string): { path: string; key?: string } {
  const match = /^(.*?\.(?:npz|npy|safetensors)):(.+)$/is.exec(spec);
  return match ? { path: match[1], key: match[2] } : { path: spec };
}
