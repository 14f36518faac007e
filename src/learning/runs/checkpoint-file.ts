// A checkpoint as one safetensors file: flat arrays, and all else as JSON in its metadata.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { InputError } from '../../model/input-error.js';
import { bytePieces, writeWhole } from '../../workspace/write-whole.js';
import type { Checkpoint } from '../estimator.js';

/** An estimator's checkpoint, and where the run stood at that moment. */
export interface SavedPoint extends Checkpoint {
  readonly seconds: number;
  /** The length of the curves' file. What was added after it is drawn again on resuming. */
  readonly curveBytes: number;
}

const TYPES = { F32: Float32Array, F64: Float64Array, I32: Int32Array, U8: Uint8Array };

interface Entry {
  readonly dtype: keyof typeof TYPES;
  readonly shape: [number];
  readonly data_offsets: [number, number];
}

export function writeCheckpoint(file: string, { arrays, ...rest }: SavedPoint): void {
  const entries: Record<string, Entry> = {};
  let end = 0;
  for (const [name, array] of Object.entries(arrays)) {
    const dtype = (Object.keys(TYPES) as Entry['dtype'][]).find((type) => array instanceof TYPES[type])!;
    entries[name] = { dtype, shape: [array.length], data_offsets: [end, (end += array.byteLength)] };
  }
  const [point, body] = [JSON.stringify(rest), Object.values(arrays).flatMap(bytePieces)];
  const header = Buffer.from(JSON.stringify({ __metadata__: { point, sha256: digest([point, ...body]) }, ...entries }));
  writeWhole(file, ...bytePieces(BigUint64Array.of(BigInt(header.length))), header, ...body);
}

export function readCheckpoint(file: string): SavedPoint | undefined {
  if (!existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  try {
    const start = 8 + Number(bytes.readBigUInt64LE());
    const { __metadata__: metadata, ...entries } = JSON.parse(bytes.toString('utf8', 8, start)) as Record<
      string,
      unknown
    >;
    const { point, sha256 } = metadata as Record<string, string>;
    if (sha256 !== digest([point, bytes.subarray(start)])) throw new Error('its checksum does not match');
    const arrays = Object.entries(entries as Record<string, Entry>).map(
      ([
        name,
        {
          dtype,
          data_offsets: [from, to],
        },
      ]) => {
        const { buffer } = new Uint8Array(bytes.subarray(start + from, start + to));
        return [name, new TYPES[dtype](buffer)] as const;
      },
    );
    return { ...(JSON.parse(point) as SavedPoint), arrays: Object.fromEntries(arrays) };
  } catch (error) {
    throw new InputError(`${file} is damaged (${(error as Error).message}). Delete it to resume from the start.`);
  }
}

function digest(parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}
