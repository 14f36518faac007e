import type { NumericArray } from '../../formats/arrays/numeric-array.js';

/** Checked data, with what an estimator may see kept apart from the truth. */
export interface DataSet<Input> {
  readonly input: Input;
  /** The true latents, [samples · steps, width]: for scores only. */
  readonly truth?: NumericArray;
  /** [samples], or [samples, steps]. */
  readonly frameShape: readonly number[];
  /** A hash of each array's numbers. */
  readonly fingerprints: Readonly<Record<string, string>>;
}
