import type { Rational } from '../math/rational.js';
import { InputError } from './input-error.js';
import type { Network } from './network.js';

/**
 * The files that a model names, by their paths as written. Whoever reads a model supplies this, so the language does
 * no I/O. Both methods throw an `InputError` that names the file and the cause.
 */
export interface ModelFiles {
  matrix(path: string): LoadedMatrix;
  network(path: string): Network;
}

/** For a text that lies in no folder. */
export const NO_FILES: ModelFiles = { matrix: refuse, network: refuse };

function refuse(path: string): never {
  throw new InputError(`Save the model first: ${path} is looked for beside it.`);
}

/** Row by row. A one-dimensional array is one column. */
export interface LoadedMatrix<Entry = Rational> {
  readonly rows: number;
  readonly columns: number;
  readonly entries: readonly Entry[];
  /** Left out where the file has none, or only numbers its rows or columns. */
  readonly rowNames?: readonly string[];
  readonly columnNames?: readonly string[];
  /** The first row, which is among the entries, could be pandas' header. */
  readonly startsLikeHeader?: boolean;
}
