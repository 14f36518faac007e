// Tells the formats apart, by content where that is plain and else by the file's name.
import { matchesMoreThan } from '../../language/matches-more-than.js';
import { InputError } from '../../model/input-error.js';
import { readBinaryArray } from '../arrays/binary-array.js';
import { formatShape, type NumericArray, type NumericData } from '../arrays/numeric-array.js';
import { MEBIBYTE, textOf, type ByteSource } from '../byte-source.js';
import { readDecimalMatrix, type DecimalMatrix } from '../tables/matrix.js';
import { DelimitedText } from '../tables/rows.js';
import { readDot } from './dot.js';
import { findEdgeColumns } from './edge-columns.js';
import { readAdjacencyList, readEdgeList, withoutEdgeData } from './edge-list.js';
import { tooLarge, type FileGraph } from './file-graph.js';
import type { GraphOptions } from './graph-options.js';
import { refuseOtherFormats } from './other-formats.js';
import { readTetrad } from './tetrad.js';

export type FileMatrix = Omit<DecimalMatrix, 'entries'> & { readonly entries: readonly string[] | NumericData };

const MAX_BYTES = 64 * MEBIBYTE;
const MAX_ENTRIES = 2500 * 2500;
const TEXT_LIMITS = [
  [/\n/, 2_000_000, 'lines'],
  [/->|--/, 1_500_000, 'arrows'],
  [/[,;|\t] *| +/, 7_000_000, 'cells and words'],
] as const;

/** A file's edges, or its matrix, whose meaning is left to the caller. */
export function readGraphOrMatrix(
  source: ByteSource,
  key: string | undefined,
  options: GraphOptions & { readonly preferMatrix?: boolean },
): { graph: FileGraph } | { matrix: FileMatrix } {
  const file = source.name;
  const array = readBinaryArray(source, key, MAX_BYTES);
  if (array) return { matrix: withinLimit(file, matrixOfArray(file, array)) };

  const text = textOf(source, MAX_BYTES).replace(/\r\n?/g, '\n');
  for (const [pattern, limit, parts] of TEXT_LIMITS) {
    if (matchesMoreThan(text, pattern, limit)) throw tooLarge(file, limit, parts);
  }
  if (/^[ \t]*Graph Nodes ?:/im.test(text)) return { graph: readTetrad(text, file, options) };
  const keyword = /^[ \t]*(?:strict\s+)?(digraph|graph|dag|pdag|mag|pag)\b[^\n{,;]{0,200}\n?\s*\{(?!')/im.exec(
    text,
  )?.[1];
  if (keyword ? !/graph/i.test(keyword) : /\.dag(itty)?$/i.test(file))
    return { graph: readDot(text, file, 'dagitty', options) };
  if (keyword || /\.(dot|gv)$/i.test(file)) return { graph: readDot(text, file, 'dot', options) };
  if (/\.adjlist$/i.test(file)) return { graph: readAdjacencyList(file, text) };

  refuseOtherFormats(text, file);
  const plain = withoutEdgeData(text);
  const table = new DelimitedText(plain, file);
  const rows = table.rows();
  const isEdgeList = plain !== text || /\.(edgelist|edges)$/i.test(file);
  const isMatrix = options.preferMatrix || options.as !== undefined || options.rows !== undefined;
  const columns = findEdgeColumns(table, rows, isEdgeList ? 'always' : isMatrix ? 'never' : 'maybe');
  if (columns) return { graph: readEdgeList(file, columns, options) };
  return { matrix: withinLimit(file, readDecimalMatrix(table, rows)) };
}

function matrixOfArray(file: string, { shape, data }: NumericArray): FileMatrix {
  if (shape.length > 2 || data.length === 0) {
    throw new InputError(`${file} has the shape ${formatShape(shape)}, but a matrix has two axes and some entries.`);
  }
  return { rows: shape[0] ?? 1, columns: shape[1] ?? 1, entries: data };
}

function withinLimit(file: string, matrix: FileMatrix): FileMatrix {
  if (matrix.entries.length <= MAX_ENTRIES) return matrix;
  const limit = MAX_ENTRIES.toLocaleString('en');
  throw new InputError(`${file} is ${matrix.rows} × ${matrix.columns}, and the limit is ${limit} entries.`);
}

/** The decimal that an entry stands for. A float32 gives its shortest one, so that 0.1 is 0.1 in every format. */
export function decimalAt({ entries }: FileMatrix, at: number): string {
  const entry = entries[at];
  if (!(entries instanceof Float32Array) || Number.isInteger(entry)) return String(entry);
  for (let digits = 1; digits < 9; digits++) {
    const decimal = entries[at].toPrecision(digits);
    if (Math.fround(Number(decimal)) === entry) return decimal;
  }
  return entries[at].toPrecision(9);
}

export function numbersOf(matrix: FileMatrix): Float64Array {
  return new Float64Array(matrix.entries.length).map((_, at) => Number(decimalAt(matrix, at)));
}
