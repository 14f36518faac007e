import { findEdges, withoutFirstRow } from '../formats/graphs/adjacency.js';
import { FileGraph } from '../formats/graphs/file-graph.js';
import { numbersOf, readGraphOrMatrix } from '../formats/graphs/graph-file.js';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import { edgeMatrix } from '../formats/graphs/load-matrix.js';
import { bitsFromRows, type BitMatrix } from '../math/bit-matrix.js';
import { range } from '../math/partition.js';
import { InputError } from '../model/input-error.js';
import { splitKey, withFile } from './open-file.js';
import { positionsByName } from './true-model.js';

/** What the graph must fit: its size, and the names that order its rows and columns, where they are known. */
interface Sides {
  /** How many children and parents there are. */
  readonly shape: readonly [number, number];
  readonly children?: readonly string[];
  readonly parents?: readonly string[];
}

/** A learned graph with row = child, in the order of the learned columns. */
export function readLearnedGraph(spec: string, sides: Sides, { rows, threshold }: GraphOptions): BitMatrix {
  const { path, key } = splitKey(spec);
  const content = withFile(path, path, (source) => readGraphOrMatrix(source, key, { threshold, preferMatrix: true }));
  const isMatrix = 'matrix' in content;
  const flipped = isMatrix && rows === 'parent';
  let matrix = isMatrix ? { ...content.matrix, entries: numbersOf(content.matrix) } : edgeMatrix(content.graph);
  if (matrix.startsLikeHeader && matrix.rows === sides.shape[Number(flipped)] + 1) matrix = withoutFirstRow(matrix);
  const isEdge = isMatrix ? findEdges(new FileGraph(path), matrix, threshold) : matrix.entries;

  const order = (names: readonly string[] | undefined, count: number, wanted: readonly string[] | undefined) => {
    if (!names) return range(count);
    const byName = wanted && positionsByName(wanted, names);
    if (byName?.length === count && byName.every((at) => at !== undefined)) return byName;
    const numbers = names.map((name) => Number(/(\d+)\D*$/.exec(name)?.[1]));
    if (new Set(numbers).size === count && numbers.every(Number.isFinite))
      return range(count).sort((a, b) => numbers[a] - numbers[b]);
    // A matrix has an order of its own, but a list of edges has none.
    if (isMatrix) return range(count);
    throw new InputError(
      `${path} does not say which learned column each node is. Number its nodes, or name them as the array's header does.`,
    );
  };
  const rowOrder = order(matrix.rowNames, matrix.rows, flipped ? sides.parents : sides.children);
  const columnOrder = order(matrix.columnNames, matrix.columns, flipped ? sides.children : sides.parents);
  const at = (row: number, column: number) => isEdge[row * matrix.columns + column];
  return flipped
    ? bitsFromRows(columnOrder.map((column) => rowOrder.map((row) => at(row, column))))
    : bitsFromRows(rowOrder.map((row) => columnOrder.map((column) => at(row, column))));
}
