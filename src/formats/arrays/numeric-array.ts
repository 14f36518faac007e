export type NumericData =
  Float32Array | Float64Array | Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array;

/** Numbers with the last index fastest, each in the narrowest type that holds what the file had. */
export interface NumericArray {
  readonly shape: readonly number[];
  readonly data: NumericData;
  /** From a table's header. */
  readonly columnNames?: readonly string[];
  /** A table's first row, which is among the numbers, could be pandas' header. */
  readonly startsLikeHeader?: boolean;
  /** On columns of a table that were left out. */
  readonly notes?: readonly string[];
}

export function formatShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`;
}
