import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { MEBIBYTE, requireAtMost, type ByteSource } from '../formats/byte-source.js';
import { loadMatrix } from '../formats/graphs/load-matrix.js';
import { InputError } from '../model/input-error.js';
import type { ModelFiles } from '../model/model-files.js';
import { orCannotOpen, splitKey, withFile } from './open-file.js';

export interface DiskOptions {
  /** If given, files that really lie outside these folders are refused, whatever links lead to them. */
  readonly allowedFolders?: readonly string[];
  /** Hears the absolute path of every file that is asked for, also of one that is missing, so it can be watched. */
  readonly onRead?: (file: string) => void;
}

const MAX_NETWORK_BYTES = 1024 * MEBIBYTE;

/** The files that a model on disk names, relative to its own folder. */
export function diskFiles(modelPath: string, { allowedFolders, onRead }: DiskOptions = {}): ModelFiles {
  const locate = (name: string) => path.resolve(path.dirname(modelPath), name);

  function read<T>(name: string, use: (source: ByteSource) => T): T {
    const file = locate(name);
    const requireAllowed = (candidate: string, folders: readonly string[]) => {
      if (folders.some((folder) => contains(folder, candidate))) return;
      throw new InputError(
        `${name} lies outside the folders that this model may read. Move it beside the model, or trust the workspace.`,
      );
    };
    const realFolders = allowedFolders?.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder));
    // The path as written comes first, so that nothing outside is touched, not even to see whether it exists.
    if (realFolders) requireAllowed(file, [...allowedFolders!, ...realFolders]);
    onRead?.(file);
    if (!realFolders) return withFile(file, name, use);
    const realFile = orCannotOpen(name, () => realpathSync(file));
    requireAllowed(realFile, realFolders);
    return withFile(realFile, name, use);
  }

  const wholeFile = (source: ByteSource) => {
    requireAtMost(source.name, source.size, MAX_NETWORK_BYTES);
    return source.read(0, source.size);
  };

  return {
    matrix(spec) {
      const { path: name, key } = splitKey(spec);
      return read(name, (source) => loadMatrix(source, key));
    },
    network(name) {
      read(name, wholeFile);
      throw new InputError(`${name}: networks cannot be read yet.`);
    },
  };
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
