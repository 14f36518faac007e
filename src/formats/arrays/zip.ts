// The directory of a zip file. Zip libraries want the whole file in memory and copy each member out of it, which would
// double the cost of a large .npz; here a stored member is read in place, and zlib inflates the others.
import { InputError } from '../../model/input-error.js';
import { bytesAt, MEBIBYTE, partOf, requireAtMost, type ByteSource } from '../byte-source.js';
import { deflated } from './deflated.js';

export const ZIP_SIGNATURE = 'PK';

export interface ZipMember {
  readonly name: string;
  open(displayName: string, maxBytes: number): ByteSource;
}

const IN_ZIP64_RECORD = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];

export function zipMembers(zip: ByteSource): ZipMember[] {
  const directory = readDirectory(zip);
  const members: ZipMember[] = [];
  for (let at = 0; at < directory.length;) {
    if (at + 46 > directory.length || directory.readUInt32LE(at) !== 0x02014b50) throw damaged(zip);
    const extraStart = at + 46 + directory.readUInt16LE(at + 28);
    const extraEnd = extraStart + directory.readUInt16LE(at + 30);
    const wide = zip64Fields(directory.subarray(extraStart, extraEnd));
    const [size, storedSize, offset] = [24, 20, 42].map((field) => {
      const value = directory.readUInt32LE(at + field);
      return value === IN_ZIP64_RECORD ? (wide.shift() ?? value) : value;
    });
    const [method, checksum] = [directory.readUInt16LE(at + 10), directory.readUInt32LE(at + 16)];
    members.push({
      name: directory.toString('utf8', at + 46, extraStart),
      open(name, maxBytes) {
        const header = bytesAt(zip, offset, 30);
        const stored = partOf(zip, offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28), storedSize, name);
        if (method === STORED) return stored;
        if (method !== DEFLATED) throw new InputError(`${name} has an unusual compression. Save it with np.savez.`);
        return deflated(stored, { size, checksum, maxBytes, damaged: () => damaged(zip) });
      },
    });
    at = extraEnd + directory.readUInt16LE(at + 32);
  }
  return members;
}

function readDirectory(zip: ByteSource): Buffer {
  const tailSize = Math.min(zip.size, 0xffff + 128);
  const tail = bytesAt(zip, zip.size - tailSize, tailSize);
  const end = tail.lastIndexOf('PK\x05\x06', -22, 'latin1');
  if (end < 0) throw damaged(zip);
  let [size, offset] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (end >= 20 && tail.readUInt32LE(end - 20) === 0x07064b50) {
    const record = bytesAt(zip, Number(tail.readBigUInt64LE(end - 12)), 56);
    [size, offset] = [Number(record.readBigUInt64LE(40)), Number(record.readBigUInt64LE(48))];
  }
  requireAtMost(`The list of arrays in ${zip.name}`, size, 16 * MEBIBYTE);
  return bytesAt(zip, offset, size);
}

function zip64Fields(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    const fields = extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
    return Array.from({ length: fields.length >> 3 }, (_, i) => Number(fields.readBigUInt64LE(8 * i)));
  }
  return [];
}

function damaged(zip: ByteSource): InputError {
  return new InputError(`${zip.name} is a zip archive that is damaged or cut short. Save or copy it again.`);
}
