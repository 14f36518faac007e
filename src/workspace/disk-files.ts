import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { requireAtMost, type ByteSource } from '../formats/byte-source.js';
import { loadMatrix } from '../formats/graphs/load-matrix.js';
import { MAX_NETWORK_BYTES, readNetwork } from '../formats/onnx/read-network.js';
import { InputError } from '../model/input-error.js';
import type { ModelFiles } from '../model/model-files.js';
import { orCannotOpen, splitKey, withFile } from './open-file.js';

export interface DiskOptions {
  /** If given, files that really lie outside these folders are refused, whatever links lead to them. */
  readonly allowedFolders?: readonly string[];
  /** Hears the absolute path of every file that is asked for, also of one that is missing, so it can be watched. */
  readonly onRead?: (file: string) => void;
}

/** The files that a model on disk names, relative to its own folder. */
export function diskFiles(modelPath: string, { allowedFolders, onRead }: DiskOptions = {}): ModelFiles {
  const locate = (name: string) => path.resolve(path.dirname(modelPath), name);

  /** The file that a name really leads to. */
  function resolve(name: string): string {
    const file = locate(name);
    const realFolders = allowedFolders?.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder));
    const requireAllowed = (candidate: string, folders: readonly string[] | undefined) => {
      if (!folders || folders.some((folder) => contains(folder, candidate))) return;
      throw new InputError(
        `${name} lies outside the folders that this model may read. Move it beside the model, or trust the workspace.`,
      );
    };
    // The path as written comes first, so that nothing outside is touched, not even to see whether it exists.
    requireAllowed(file, realFolders?.concat(allowedFolders!));
    onRead?.(file);
    const realFile = orCannotOpen(name, () => realpathSync(file));
    requireAllowed(realFile, realFolders);
    return realFile;
  }

  return {
    matrix(spec) {
      const { path: name, key } = splitKey(spec);
      return withFile(resolve(name), name, (source) => loadMatrix(source, key));
    },
    network(name) {
      const network = resolve(name);
      const readWeights = (location: string) => {
        const weightsName = path.join(path.dirname(name), location);
        const weights = resolve(weightsName);
        // A model hub's cache links both files into one other folder.
        const folders = [realpathSync(path.dirname(locate(name))), path.dirname(network)];
        if (!folders.some((folder) => contains(folder, weights))) {
          throw new InputError(
            `${weightsName} is a link that leads out of the network's folder. Copy the weights there.`,
          );
        }
        return withFile(weights, weightsName, networkBytes);
      };
      return readNetwork(withFile(network, name, networkBytes), readWeights, name);
    },
  };
}

function networkBytes(source: ByteSource): Uint8Array {
  requireAtMost(source.name, source.size, MAX_NETWORK_BYTES);
  return source.read(0, source.size);
}

/** By the paths as written, without following links. */
export function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
