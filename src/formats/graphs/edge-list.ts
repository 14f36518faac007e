import { groupBy } from '../../math/partition.js';
import { InputError } from '../../model/input-error.js';
import { decimalOf, isWholeNumber, quoteCell } from '../tables/cells.js';
import type { Row } from '../tables/rows.js';
import { IS_EDGE_MARK, type EdgeColumns } from './edge-columns.js';
import { endsOfMark, FileGraph, type EdgeEnd } from './file-graph.js';
import type { GraphOptions } from './graph-options.js';

/** How R and Python write a missing value. */
const MAYBE_MISSING = /^(NA|<NA>|nan|NaN|None)$/;

/** One edge a row. A row with one name adds a node without edges. */
export function readEdgeList(file: string, columns: EdgeColumns, { threshold }: GraphOptions): FileGraph {
  const graph = new FileGraph(file);
  const namesIn = ({ cells }: Row) =>
    [cells[columns.parent] ?? '', cells[columns.child] ?? ''].filter((name) => name !== '');
  addNumberedNodes(graph, columns.body.flatMap(namesIn));
  const numberIn = (row: Row, column: number, what: string) => {
    const cell = row.cells[column] ?? '';
    const decimal = decimalOf(cell);
    if (decimal === undefined) throw graph.error(row.line, `the ${what} ${quoteCell(cell)} is not a number.`);
    return Number(decimal);
  };

  const lastNamed = Math.max(columns.parent, columns.child, columns.weight ?? 0, columns.lag ?? 0);
  for (const row of columns.body) {
    const unclear = namesIn(row).find((name) => MAYBE_MISSING.test(name));
    if (unclear)
      throw graph.error(
        row.line,
        `'${unclear}' could be a node or a missing value. Rename the node, or leave the cell empty.`,
      );
    const [parent, child] = namesIn(row).map((name) => graph.node(name));
    if (child === undefined) {
      const hasNumbers = decimalOf(row.cells[columns.weight ?? -1] ?? '') !== undefined;
      if (hasNumbers || !/[\p{L}\p{N}]/u.test(graph.names[parent] ?? 'no node')) {
        throw graph.error(row.line, 'this row is neither an edge with two nodes nor the name of one node alone.');
      }
      continue;
    }
    const surplus = columns.headed
      ? undefined
      : row.cells.slice(lastNamed + 1).find((cell) => cell !== '' && !endsIn([cell]));
    if (surplus !== undefined) {
      throw graph.error(
        row.line,
        `${quoteCell(surplus)} follows the edge's two nodes. Write one edge a row, or start the file with a header that has 'from' and 'to'.`,
      );
    }
    const share = columns.direction === undefined ? 1 : Math.abs(numberIn(row, columns.direction, 'direction'));
    const weight = columns.weight === undefined ? undefined : share * numberIn(row, columns.weight, 'weight');
    if (weight !== undefined && !graph.keeps(weight, threshold, () => `line ${row.line}`)) continue;
    if (columns.lag !== undefined && numberIn(row, columns.lag, 'lag') === 0) {
      throw graph.error(
        row.line,
        'this edge has lag 0. The theory does not cover instantaneous effects: remove the edge, or give it a lag.',
      );
    }
    const others = row.cells.filter((_, column) => column !== columns.parent && column !== columns.child);
    graph.addMarkedEdge(parent, child, endsIn(others) ?? ['tail', 'arrow'], row.line);
  }
  refuseNearDuplicates(graph);
  graph.lagged = columns.lag !== undefined;
  return graph;
}

/** Edge lists are typed by hand. Short names such as x and X may well differ, but `Ball` beside `ball` is a slip. */
function refuseNearDuplicates({ file, names }: FileGraph): void {
  const words = names.filter((name) => /\p{L}{3}/u.test(name));
  for (const [first, second] of groupBy(words, (name) =>
    name.normalize('NFKC').toLowerCase().replace(/\.$/, ''),
  ).values()) {
    if (second === undefined) continue;
    throw new InputError(
      `${file} has both ${quoteCell(first)} and ${quoteCell(second)}. Spell them alike if they are one node, and otherwise rename one.`,
    );
  }
}

/** networkx's adjacency list: each row is a node and then its children. */
export function readAdjacencyList(file: string, text: string): FileGraph {
  const graph = new FileGraph(file);
  const rows = text
    .split('\n')
    .map((line) => line.replace(/#.*/, '').match(/[^\s,]+/g) ?? [])
    .filter((row) => row.length > 0);
  for (const [name] of rows) graph.node(name);
  for (const [name, ...children] of rows)
    for (const child of children) graph.addEdge(graph.node(name), graph.node(child));
  return graph;
}

/** Replaces the dictionary that networkx writes after each edge with the weight in it, if any. */
export function withoutEdgeData(text: string): string {
  const weightIn = (data: string) => /'weight': (?:np\.\w+\()?([^,)}]+)/.exec(data)?.[1];
  const weighted = weightIn(text) !== undefined;
  // The rest of the line is taken whether or not it closes, since searching it again from each brace is quadratic.
  return text.replace(/([ \t,;])(\{['}].*)/g, (whole, separator: string, data: string) => {
    if (!data.trimEnd().endsWith('}')) return whole;
    return weighted ? separator + (weightIn(data) ?? '1') : '';
  });
}

/** Nodes that are only numbers go in numerical order, which is that of the matrix they came from. */
function addNumberedNodes(graph: FileGraph, names: readonly string[]): void {
  if (!names.every(isWholeNumber)) return;
  for (const name of [...new Set(names)].sort((a, b) => Number(a) - Number(b))) graph.node(name);
}

/** From a column of marks such as `-->`, or Gephi's column of types. */
function endsIn(cells: readonly string[]): [EdgeEnd, EdgeEnd] | undefined {
  for (const cell of cells) {
    if (IS_EDGE_MARK.test(cell)) return endsOfMark(cell);
    if (/^directed$/i.test(cell)) return ['tail', 'arrow'];
    if (/^undirected$/i.test(cell)) return ['tail', 'tail'];
    if (/^bidirect(ed|ional)$/i.test(cell)) return ['arrow', 'arrow'];
  }
  return undefined;
}
