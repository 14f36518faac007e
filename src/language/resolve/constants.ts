import { fromNumber, type Rational } from '../../math/rational.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Span } from '../../model/model.js';
import { Program } from '../../model/program.js';
import { Problem } from '../problem.js';
import type { Context } from './context.js';

/** Exact where the value is rational, and else, as for pi, rounded to a double. */
export function constantOf(context: Context, node: NodeId, at: Span): Rational {
  const exact = context.graph.constantValue(node);
  if (exact) return exact;
  checkConstant(context, node, at);
  const value = approximate(context, node, at);
  if (Number.isFinite(value)) return fromNumber(value);
  throw new Problem('undefined-value', `${context.source(at)} has no finite value.`, at);
}

export function checkConstant(context: Context, node: NodeId, at: Span): void {
  if (context.graph.constantValue(node) || context.reads(node) === 0) return;
  const message = `${context.source(at)} depends on latents or actions, but a constant is needed here.`;
  throw new Problem('not-constant', message, at);
}

function approximate(context: Context, node: NodeId, at: Span): number {
  const program = new Program(context.graph, [node], []);
  context.spend(100 + 10 * program.size, at);
  return program.run([])[0];
}
