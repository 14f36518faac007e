import type { Rational } from '../math/rational.js';
import type { Network } from './network.js';

/**
 * The files that a model names, by their paths as written. Whoever reads a model supplies this, so the language does
 * no I/O. Both methods throw an `InputError` that names the file and the cause.
 */
export interface ModelFiles {
  matrix(path: string): LoadedMatrix;
  network(path: string): Network;
}

/** Row by row. A one-dimensional array is one column. */
export interface LoadedMatrix {
  readonly rows: number;
  readonly columns: number;
  readonly entries: readonly Rational[];
  /** Where the file has them. */
  readonly rowNames?: readonly string[];
  readonly columnNames?: readonly string[];
}
