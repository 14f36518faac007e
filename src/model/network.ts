/** A trained decoder: a function from a vector to an array, with derivatives. Knows nothing of files or latents. */
export interface Network {
  readonly inputSize: number;
  /** Without the batch axis. Outputs are flattened with the last index fastest. */
  readonly outputShape: readonly number[];
  /** Whether it has kinks, as with ReLU. Its derivatives are then those of the piece that a point lies in. */
  readonly piecewise: boolean;
  /**
   * The partial derivatives of all outputs at one point, one result for each list of input indices: `[]` asks for the
   * value, `[2]` for a column of the Jacobian, `[0, 0, 2]` for a third derivative. Lists are sorted. `spend` hears of
   * the work between steps, in arithmetic operations, and may throw.
   */
  derivatives(
    input: ArrayLike<number>,
    partials: readonly (readonly number[])[],
    spend?: (steps: number) => void,
  ): BoundedVector[];
}

/** Numbers with the rounding error of each one's own computation. A value and an error both 0 is an exact zero. */
export interface BoundedVector {
  readonly values: Float64Array;
  readonly errors: Float64Array;
}
