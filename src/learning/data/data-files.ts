// Where a data set's arrays lie: x, z and a, as files of a folder or as members of one archive.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { listed } from '../../analysis/wording.js';
import type { NumericArray } from '../../formats/arrays/numeric-array.js';
import { NeedsDecision } from '../../formats/needs-decision.js';
import { InputError } from '../../model/input-error.js';
import { orCannotOpen, splitKey } from '../../workspace/open-file.js';
import { readArray } from '../../workspace/read-array.js';
import { writeArray } from '../../workspace/write-whole.js';

/** Observations, true latents and actions. */
export interface DataArrays<A = NumericArray> {
  readonly x: A;
  readonly z?: A;
  readonly a?: A;
}

/** With the name that messages call it by. */
export type NamedArray = NumericArray & { readonly name: string };

interface Member {
  readonly key: string;
  /** As `readArray` takes it. */
  readonly spec: string;
}

const NAMES = { a: /^(a|actions?)$/i, z: /^(z|latents?)$/i, x: /^(x|obs|observations?|images?|imgs?)$/i };
const ROLES = Object.keys(NAMES) as (keyof DataArrays)[];
const ARCHIVE = /\.(npz|safetensors)$/i;
/** The last few are refused by the reader, with advice. */
const ARRAY_FILE = /\.(npy|npz|safetensors|csv|tsv|txt|pth?|pkl)$/i;

export async function readData(source: string): Promise<{ arrays: DataArrays<NamedArray>; unused: string[] }> {
  const { specs, unused } = await locateData(source);
  const read = (spec?: string) => (spec === undefined ? undefined : readNamed(spec));
  return { arrays: { x: await readNamed(specs.x), z: await read(specs.z), a: await read(specs.a) }, unused };
}

export async function readNamed(spec: string): Promise<NamedArray> {
  return { ...(await readArray(spec)), name: spec };
}

/** Also gives the arrays that were passed over, since one of them may be the actions under another name. */
export async function locateData(source: string): Promise<{ specs: DataArrays<string>; unused: string[] }> {
  const members = await membersOf(source);
  const [a, z, x] = ROLES.map((role) => specOf(role, members));
  const unused = members.map(({ spec }) => spec).filter((spec) => ![a, z, x].includes(spec));
  if (x !== undefined) return { specs: { x, z, a }, unused };
  const contents = members.length > 0 ? `only ${listed(members.map(({ key }) => key))}` : 'no arrays';
  throw new InputError(`${source} holds ${contents}. Name the observations x, the actions a and true latents z.`);
}

/** Where the true latents lie, if there are any. */
export async function truthSpec(source: string): Promise<string | undefined> {
  return specOf('z', await membersOf(source));
}

function specOf(role: keyof DataArrays, members: readonly Member[]): string | undefined {
  const found = members.filter(({ key }) => NAMES[role].test(key)).map(({ spec }) => spec);
  if (found.length > 1) throw new InputError(`Either of ${listed(found)} could be ${role}. Keep only one there.`);
  return found.at(0);
}

async function membersOf(source: string): Promise<Member[]> {
  if (splitKey(source).key !== undefined) return [{ key: 'x', spec: source }];
  if (orCannotOpen(source, () => statSync(source)).isDirectory()) {
    const files = readdirSync(source).filter((file) => ARRAY_FILE.test(file) && !file.startsWith('.'));
    const members = files.map((file) => ({ key: path.parse(file).name, spec: path.join(source, file) }));
    const archives = members.filter(({ spec }) => ARCHIVE.test(spec));
    const isWrapper = archives.length === 1 && !members.some(({ key }) => NAMES.x.test(key));
    return isWrapper ? membersOf(archives[0].spec) : members;
  }
  if (!ARCHIVE.test(source)) return [{ key: 'x', spec: source }];
  // Asked for a member that it lacks, the reader lists those that it has.
  const miss: unknown = await readArray(`${source}:\0`).catch((error: unknown) => error);
  if (!(miss instanceof NeedsDecision)) throw miss;
  return miss.choices.map((key) => ({ key, spec: `${source}:${key}` }));
}

/** The files of `writeData` that the folder already has. */
export function writtenFiles(folder: string): string[] {
  return ROLES.map((role) => path.join(folder, `${role}.npy`)).filter((file) => existsSync(file));
}

/** Replaces what was there. `x` goes first and comes last, so a mixture of old and new is never taken for data. */
export function writeData(folder: string, arrays: Partial<DataArrays>): void {
  mkdirSync(folder, { recursive: true });
  for (const file of writtenFiles(folder).reverse()) rmSync(file);
  try {
    for (const role of ROLES) if (arrays[role]) writeArray(path.join(folder, `${role}.npy`), arrays[role]);
  } catch (error) {
    for (const file of writtenFiles(folder)) rmSync(file);
    throw error;
  }
}
