import { ONE, parseDecimal, ZERO, type Rational } from '../../math/rational.js';
import { InputError } from '../../model/input-error.js';
import type { LoadedMatrix } from '../../model/model-files.js';
import type { ByteSource } from '../byte-source.js';
import { NeedsDecision } from '../needs-decision.js';
import { quoteCell } from '../tables/cells.js';
import type { Adjacency } from './adjacency.js';
import type { FileGraph } from './file-graph.js';
import { decimalAt, readGraphOrMatrix, type FileMatrix } from './graph-file.js';

const MAX_DIGITS = 400;
const MAX_GRAPH_NODES = 2500;

/** What `load(...)` gives: a file's numbers, exactly, or the matrix of its edges with row = child. */
export function loadMatrix(source: ByteSource, key: string | undefined): LoadedMatrix {
  try {
    const content = readGraphOrMatrix(source, key, { preferMatrix: true });
    if ('matrix' in content) return exactly(source.name, content.matrix);
    const matrix = edgeMatrix(content.graph);
    return { ...matrix, entries: Array.from(matrix.entries, (edge) => (edge ? ONE : ZERO)) };
  } catch (error) {
    if (!(error instanceof NeedsDecision) || error.decision === 'key') throw error;
    throw new InputError(
      `${error.message} A model cannot give that option: run 'untangle import' with it, or "Untangle: Import Graph".`,
    );
  }
}

function exactly(file: string, matrix: FileMatrix): LoadedMatrix {
  const known = new Map<string, Rational>();
  const entries = Array.from({ length: matrix.entries.length }, (_, at) => {
    const decimal = decimalAt(matrix, at);
    let value = known.get(decimal);
    if (value) return value;
    const exponent = Number(/e(.*)/i.exec(decimal)?.[1] ?? 0);
    if (!Number.isFinite(Number(decimal)) || decimal.length > MAX_DIGITS || Math.abs(exponent) > MAX_DIGITS) {
      const place = `row ${Math.floor(at / matrix.columns) + 1}, column ${(at % matrix.columns) + 1}`;
      throw new InputError(
        `${file}, ${place}: ${quoteCell(decimal)} is not a finite number of at most ${MAX_DIGITS} digits.`,
      );
    }
    known.set(decimal, (value = parseDecimal(decimal)));
    return value;
  });
  return { ...matrix, entries };
}

/** The time graph, or the action graph if every edge starts at a marked action. */
export function edgeMatrix({ file, names, children, actions }: FileGraph): Adjacency {
  if (names.length === 0 || names.length > MAX_GRAPH_NODES) {
    throw new InputError(`${file} has ${names.length} nodes, and a matrix may have from 1 to ${MAX_GRAPH_NODES}.`);
  }
  const latents = [...names.keys()].filter((node) => !actions.has(node));
  const parents = actions.size > 0 ? [...names.keys()].filter((node) => actions.has(node)) : latents;
  const isOneMatrix = children.every((targets, node) =>
    [...targets].every((child) => actions.has(node) && !actions.has(child)),
  );
  if (actions.size > 0 && !isOneMatrix) {
    throw new InputError(
      `${file} has actions and edges from latents, which is more than one matrix. Turn it into statements with 'untangle import' or "Untangle: Import Graph".`,
    );
  }
  return {
    rows: latents.length,
    columns: parents.length,
    entries: latents.flatMap((child) => parents.map((parent) => Number(children[parent].has(child)))),
    rowNames: latents.map((node) => names[node]),
    columnNames: parents.map((node) => names[node]),
  };
}
