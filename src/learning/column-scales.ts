export interface ColumnScales {
  readonly means: Float64Array;
  /** Standard deviations, but 1 for a constant column, so that dividing is always safe. */
  readonly deviations: Float64Array;
}

/** Of a table with `width` columns, last index fastest. Two passes, so that a large offset costs no digits. */
export function columnScales(data: ArrayLike<number>, width: number): ColumnScales {
  const rows = data.length / width;
  const [shifts, squares] = [new Float64Array(width), new Float64Array(width)];
  for (let at = 0; at < data.length; at += width) for (let i = 0; i < width; i++) shifts[i] += data[at + i] - data[i];
  const means = shifts.map((shift, i) => data[i] + shift / rows);
  for (let at = 0; at < data.length; at += width) {
    for (let i = 0; i < width; i++) squares[i] += (data[at + i] - means[i]) * (data[at + i] - means[i]);
  }
  return { means, deviations: squares.map((sum) => Math.sqrt(sum / rows) || 1) };
}

export function standardise(data: Float32Array, scales: ColumnScales, into = data.slice()): Float32Array {
  const { means, deviations } = scales;
  for (let at = 0; at < data.length; at += means.length) {
    for (let i = 0; i < means.length; i++) into[at + i] = (data[at + i] - means[i]) / deviations[i];
  }
  return into;
}
