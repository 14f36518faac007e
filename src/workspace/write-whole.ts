import {
  appendFileSync,
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { npyHeader } from '../formats/arrays/npy.js';
import type { NumericArray } from '../formats/arrays/numeric-array.js';

/** Whatever happens meanwhile, the file is afterwards either as it was or complete. One writer at a time. */
export function writeWhole(file: string, ...parts: (string | Uint8Array)[]): void {
  // Always the same name, so that what a killed writer left is gone after the next write.
  const partial = `${file}.partial`;
  const descriptor = openSync(partial, 'w');
  try {
    keepAccess(file, descriptor);
    for (const part of parts) appendFileSync(descriptor, part);
    fsyncSync(descriptor);
  } catch (error) {
    rmSync(partial);
    throw error;
  } finally {
    closeSync(descriptor);
  }
  renameSync(partial, file);
}

function keepAccess(file: string, descriptor: number): void {
  const old = statSync(file, { throwIfNoEntry: false });
  if (!old) return;
  try {
    fchmodSync(descriptor, old.mode);
    fchownSync(descriptor, old.uid, old.gid);
  } catch {
    // Only root can give a file away, and some shared disks know no permissions.
  }
}

export function writeArray(file: string, array: NumericArray): void {
  writeWhole(file, npyHeader(array), ...bytePieces(array.data));
}

/** An array's own bytes, in pieces small enough for one system call or one update of a hash. */
export function bytePieces({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array[] {
  const pieces = [];
  for (let at = 0; at < byteLength; at += 2 ** 30) {
    pieces.push(new Uint8Array(buffer, byteOffset + at, Math.min(2 ** 30, byteLength - at)));
  }
  return pieces;
}
