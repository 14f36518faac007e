import { realpathSync, statSync } from 'node:fs';
import { NO_FILES, type ModelFiles } from '../../model/model-files.js';
import { diskFiles } from '../../workspace/disk-files.js';
import type { ModelInput } from './jobs.js';

interface Entry {
  readonly value: unknown;
  /** The files behind it, each as it was just before it was read. */
  readonly stamps: ReadonlyMap<string, string>;
}

const MOST_ENTRIES = 16;
/** The least recently used comes first. */
const cache = new Map<string, Entry>();

/** A model's files, parsed once for as long as they stay the same, not at every keystroke. */
export function cachedFiles({ path, allowedFolders }: ModelInput, onRead: (file: string) => void): ModelFiles {
  if (path === undefined) return NO_FILES;
  const get = <Value>(kind: string, name: string, read: (files: ModelFiles) => Value): Value => {
    const key = JSON.stringify([kind, name, path, allowedFolders]);
    let entry = cache.get(key);
    cache.delete(key);
    if (!entry || [...entry.stamps].some(([file, stamp]) => stampOf(file) !== stamp)) {
      const stamps = new Map<string, string>();
      const record = (file: string) => {
        stamps.set(file, stampOf(file));
        onRead(file);
      };
      entry = { value: read(diskFiles(path, { allowedFolders, onRead: record })), stamps };
      // A change behind a link is reported under the real name.
      for (const [file, stamp] of [...stamps]) if (stampOf(file) === stamp) stamps.set(realpathSync(file), stamp);
    }
    for (const file of entry.stamps.keys()) onRead(file);
    cache.set(key, entry);
    if (cache.size > MOST_ENTRIES) cache.delete(cache.keys().next().value!);
    return entry.value as Value;
  };
  return {
    matrix: (name) => get('matrix', name, (files) => files.matrix(name)),
    network: (name) => get('network', name, (files) => files.network(name)),
  };
}

function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return 'missing';
  }
}
