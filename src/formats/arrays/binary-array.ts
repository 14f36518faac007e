import { InputError } from '../../model/input-error.js';
import { signatureOf, type ByteSource } from '../byte-source.js';
import { NeedsDecision } from '../needs-decision.js';
import { readElements, type LocatedArray } from './elements.js';
import { locateNpy, NPY_SIGNATURE } from './npy.js';
import type { NumericArray } from './numeric-array.js';
import { safetensors } from './safetensors.js';
import { ZIP_SIGNATURE, zipMembers } from './zip.js';

const SAVE_TENSOR = 'np.save("z.npy", z.detach().cpu().float().numpy())';

/** Formats that are not read, by how they start. */
const REFUSED: readonly (readonly [start: string, advice: string])[] = [
  [
    '\x80',
    `is a Python pickle, which could run code when read. Save plain numbers: ${SAVE_TENSOR} for a tensor, or np.save("z.npy", np.asarray(z)).`,
  ],
  ['\x89HDF', 'is an HDF5 file. Save the array alone: np.save("z.npy", h5py.File(path)["z"][:]).'],
  ['PAR1', 'is a Parquet file. Save it as an array: np.save("z.npy", pd.read_parquet(path).to_numpy()).'],
  ['MATLAB ', 'is a MATLAB file. Save the matrix as text: writematrix(z, "z.csv").'],
  ['\x1f\x8b', 'is compressed with gzip. Unpack it first.'],
  ['\xd0\xcf\x11\xe0', 'is an Excel workbook. Save the sheet as "CSV UTF-8".'],
];

/**
 * Reads a .npy, .npz or safetensors file, whatever its name says. Gives `undefined` for a file that may be text.
 * `key` chooses among the arrays of an archive.
 */
export function readBinaryArray(
  source: ByteSource,
  key: string | undefined,
  maxBytes: number,
): NumericArray | undefined {
  const located = locateArray(source, key, maxBytes);
  return located && readElements(located.source, located.stored, maxBytes);
}

/** As `readBinaryArray`, but reads only headers. `maxBytes` bounds what may later be unpacked into memory. */
export function locateArray(source: ByteSource, key: string | undefined, maxBytes: number): LocatedArray | undefined {
  const signature = signatureOf(source);
  if (source.size === 0) throw new InputError(`${source.name} is empty.`);
  if (signature.startsWith(ZIP_SIGNATURE) && signature[2] < '\t') return choose(source, npz(source, maxBytes), key);
  if (signature.startsWith('\0\0\0\0{', 4)) return choose(source, safetensors(source), key);
  const isPickle = /\.(pt|pth|pkl|pickle|ckpt|joblib)$/i.test(source.name) && !signature.startsWith(NPY_SIGNATURE);
  const refusal = isPickle ? REFUSED[0] : REFUSED.find(([start]) => signature.startsWith(start));
  if (refusal) throw new InputError(`${source.name} ${refusal[1]}`);
  if (key !== undefined) throw new InputError(`${source.name} holds no named arrays. Leave out ':${key}'.`, 'usage');
  if (signature.startsWith(NPY_SIGNATURE) || /\.npy$/i.test(source.name)) return locateNpy(source);
  if (/\.(npz|safetensors)$/i.test(source.name)) {
    throw new InputError(`${source.name} does not start as such a file should. Save or copy it again.`);
  }
  return undefined;
}

function npz(source: ByteSource, maxBytes: number): Map<string, () => LocatedArray> {
  const members = zipMembers(source);
  if (members.some(({ name }) => name.endsWith('data.pkl'))) {
    throw new InputError(
      `${source.name} was written by torch.save: a pickle, which could run code when read. Save plain numbers: ${SAVE_TENSOR}.`,
    );
  }
  if (members.some(({ name }) => name === 'xl/workbook.xml' || name === 'content.xml')) {
    throw new InputError(`${source.name} is a workbook. Save the sheet as "CSV UTF-8".`);
  }
  return new Map(
    members
      .filter(({ name }) => name.endsWith('.npy'))
      .map((member) => {
        const key = member.name.slice(0, -'.npy'.length);
        return [key, () => locateNpy(member.open(`${source.name}:${key}`, maxBytes))];
      }),
  );
}

function choose({ name }: ByteSource, arrays: Map<string, () => LocatedArray>, key: string | undefined): LocatedArray {
  const keys = [...arrays.keys()];
  if (keys.length === 0) throw new InputError(`${name} holds no arrays.`);
  const read = key === undefined && keys.length > 1 ? undefined : arrays.get(key ?? keys[0]);
  if (read) return read();
  const list = keys.slice(0, 12).join(', ') + (keys.length > 12 ? ', …' : '');
  const problem = key === undefined ? `holds ${keys.length} arrays` : `has no array '${key}'. It holds`;
  throw new NeedsDecision('key', `${name} ${problem}: ${list}. Name one, as in ${name}:${keys[0]}.`, keys);
}
