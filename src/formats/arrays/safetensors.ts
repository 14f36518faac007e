import { sizeOf } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import { bytesAt, MEBIBYTE, partOf, requireAtMost, type ByteSource } from '../byte-source.js';
import { ELEMENT_TYPES, type LocatedArray } from './elements.js';

/** The file's tensors by name, each checked only when it is asked for. */
export function safetensors(source: ByteSource): Map<string, () => LocatedArray> {
  const headerSize = Number(bytesAt(source, 0, 8).readBigUInt64LE());
  requireAtMost(`The header of ${source.name}`, headerSize, 16 * MEBIBYTE);
  const text = bytesAt(source, 8, headerSize).toString();
  const damaged = () => new InputError(`${source.name} has no valid safetensors header. Save it again.`);
  let header: Record<string, Record<string, unknown> | null>;
  try {
    header = { ...(JSON.parse(text) as typeof header) };
  } catch {
    throw damaged();
  }
  delete header.__metadata__;

  const locate = (key: string) => {
    const { dtype, shape, data_offsets: range } = header[key] ?? {};
    if (typeof dtype !== 'string' || !areSizes(shape) || !areSizes(range)) throw damaged();
    const type = ELEMENT_TYPES[numpyCode(dtype)];
    if (!type) throw new InputError(`${source.name}:${key} has the type ${dtype}. Save it as tensor.float().`);
    if (range[1] - range[0] !== sizeOf(shape) * type.size) throw damaged();
    return {
      source: partOf(source, 8 + headerSize + range[0], range[1] - range[0]),
      stored: { type, shape, offset: 0 },
    };
  };
  return new Map(Object.keys(header).map((key) => [key, () => locate(key)]));
}

function numpyCode(dtype: string): string {
  if (dtype === 'BF16') return 'bfloat16';
  if (dtype === 'BOOL') return 'b1';
  return /^[FIU]\d+$/.test(dtype) ? dtype[0].toLowerCase() + Number(dtype.slice(1)) / 8 : '';
}

function areSizes(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);
}
