import { InputError } from '../model/input-error.js';
import { columnCount, type Latents } from './samples.js';

/** Arrays of the same samples have as many rows, which tells whether a table's first row is pandas' header. */
export function settleHeaders(arrays: readonly Latents[]): Latents[] {
  const rowsOf = (array: Latents) => array.data.length / columnCount(array);
  const certain = arrays.find(({ startsLikeHeader }) => !startsLikeHeader);
  const rows = certain ? rowsOf(certain) : Math.min(...arrays.map(rowsOf));
  if (!certain && arrays.every((array) => rowsOf(array) === rows)) {
    const [{ name = 'Each table', data, shape }] = arrays;
    throw new InputError(
      `${name} starts with ${data.subarray(0, shape[1]).join(', ')}, which could be a header or a sample. Put a line of column names in its place, or above it.`,
    );
  }
  return arrays.map((array) => {
    if (!array.startsLikeHeader || rowsOf(array) !== rows + 1) return array;
    const columns = columnCount(array);
    return { ...array, shape: [rows, columns], data: array.data.subarray(columns) };
  });
}
