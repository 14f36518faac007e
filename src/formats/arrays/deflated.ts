// A compressed member of a zip file, which is unpacked only as far as it is needed.
import { Readable } from 'node:stream';
import { constants, crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { InputError } from '../../model/input-error.js';
import { MEBIBYTE, requireAtMost, type ByteSource } from '../byte-source.js';

/** What the archive's directory says of the member, and what to throw if that is untrue. */
interface Promised {
  readonly size: number;
  readonly checksum: number;
  readonly maxBytes: number;
  readonly damaged: () => InputError;
}

/** The format cannot pack tighter. */
const MAX_RATIO = 1032;
/** Even sparse images and one-hot flags stay well below this. Small members may pack as tightly as they like. */
const BOMB = { ratio: 500, bytes: 64 * MEBIBYTE };
/** So many packed bytes hold an array's header. */
const START = 1024;

export function deflated(packed: ByteSource, promised: Promised): ByteSource {
  const { name } = packed;
  const { size, checksum, maxBytes, damaged } = promised;
  if (size > MAX_RATIO * packed.size) throw damaged();
  if (size > BOMB.bytes && size > BOMB.ratio * packed.size) {
    throw new InputError(
      `${name} would unpack to ${Math.round(size / packed.size)} times its size, as a zip bomb does. ` +
        'If it is real data, save it with np.savez.',
    );
  }
  const inflate = (length: number, options: Parameters<typeof inflateRawSync>[1]) => {
    const bytes = packed.read(0, length);
    try {
      return inflateRawSync(bytes, options);
    } catch (error) {
      throw isOfTheData(error) ? damaged() : error;
    }
  };
  const whole = () => {
    requireAtMost(name, Math.max(size, packed.size), maxBytes);
    const chunkSize = Math.max(size + 1, constants.Z_MIN_CHUNK);
    const bytes = inflate(packed.size, { maxOutputLength: Math.max(1, size), chunkSize });
    if (bytes.length !== size || crc32(bytes) !== checksum) throw damaged();
    return bytes;
  };
  let known = size > BOMB.bytes ? inflate(START, { finishFlush: constants.Z_SYNC_FLUSH }) : whole();
  return {
    name,
    size,
    read(offset, length) {
      if (offset + length > known.length) known = whole();
      return known.subarray(offset, offset + length);
    },
    unpack: () => pieces(packed, promised),
  };
}

async function* pieces(packed: ByteSource, { size, checksum, damaged }: Promised): AsyncGenerator<Uint8Array> {
  function* packedPieces() {
    for (let at = 0; at < packed.size; at += MEBIBYTE) yield packed.read(at, Math.min(MEBIBYTE, packed.size - at));
  }
  const inflater = createInflateRaw({ chunkSize: MEBIBYTE });
  Readable.from(packedPieces(), { objectMode: false })
    .on('error', (error) => inflater.destroy(error))
    .pipe(inflater);
  let [length, crc] = [0, 0];
  try {
    for await (const piece of inflater as AsyncIterable<Buffer>) {
      if ((length += piece.length) > size) break;
      crc = crc32(piece, crc);
      yield piece;
    }
  } catch (error) {
    throw isOfTheData(error) ? damaged() : error;
  }
  if (length !== size || crc !== checksum) throw damaged();
}

/** As opposed to a lack of memory. */
function isOfTheData(error: unknown): boolean {
  return /^(Z_|ERR_BUFFER_TOO_LARGE)/.test((error as NodeJS.ErrnoException).code ?? '');
}
