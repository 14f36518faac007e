// pandas writes the header `0,1` above two columns, which looks just like a row. Only a graph's known size can settle it.
import { quote } from '../problem.js';
import type { Call, Expression } from '../syntax/tree.js';
import type { Context } from './context.js';
import { sameList, type Value } from './values.js';

/** The `load` whose matrix is this graph, with the same rows, and serves nothing else. */
export function loadBehind(node: Expression): Call | undefined {
  if (node.kind === 'call' && !node.callee.binding && node.operands.length === 1) {
    if (node.callee.text === 'load') return node;
    if (node.callee.text === 'nonzero') return loadBehind(node.operands[0]);
  }
  const definition = node.kind === 'name' && node.binding?.uses.length === 2 ? node.binding.statements[0] : undefined;
  return definition?.kind === 'param' && definition.target.indices.length === 0
    ? loadBehind(definition.value)
    : undefined;
}

/** Leaves out a first row that looks like a header and is one too many. */
export function withoutHeader(value: Value, node: Expression, rows: number, columns: number): Value {
  if (typeof value === 'number' || !value.labels?.startsLikeHeader || !loadBehind(node)) return value;
  return sameList(value.shape, [rows + 1, columns])
    ? { shape: [rows, columns], items: value.items.slice(columns) }
    : value;
}

export function warnOfHeader(context: Context, value: Value, load: Call): void {
  if (typeof value === 'number' || !value.labels?.startsLikeHeader || context.graphLoads.has(load)) return;
  const advice = "If it is pandas' header, save with header=False; if not, write its first entry as 0.0.";
  context.warn('possible-header', `The first row of ${quote(value.labels.path)} is read as numbers. ${advice}`, load);
}
