import type { Budget } from '../../math/budget.js';
import { sizeInBits } from '../../math/rational.js';
import { ExpressionError, ExpressionGraph, MAX_NODES, Op, type NodeId } from '../../model/expression-graph.js';
import type { ModelFiles } from '../../model/model-files.js';
import type { Finding, Span } from '../../model/model.js';
import { InputError } from '../../model/input-error.js';
import type { Names } from '../bind-names.js';
import type { Binding } from '../binding.js';
import { LIMITS } from '../limits.js';
import { ALREADY_REPORTED, count, error, Problem, quote, spanOf } from '../problem.js';
import { DotProducts } from './dot-products.js';

/** What an expression reads, as bits. */
export const Reads = { latent: 1, action: 2, lag: 4 } as const;

/** Once a model is past the limit on steps, each later statement still gets this many. */
const STEPS_AFTER_THE_LIMIT = 1000;

/** What all parts of the resolution share: the graph being built, the findings, and the work that is left. */
export class Context {
  readonly graph = new ExpressionGraph();
  readonly findings: Finding[] = [];
  /** The calls of `load` that serve only as a graph. */
  readonly graphLoads = new Set<Span>();
  /** The latents and actions that a loaded file names, each with that file's path. */
  readonly namedInFiles = new Map<Binding, string>();
  readonly dotProducts = new DotProducts(this);
  private readonly reported = new Set<string>();
  private stepsLeft: number = LIMITS.steps;
  private overLimit = false;
  private readonly readsOfNodes: number[] = [];

  constructor(
    readonly text: string,
    readonly names: Names,
    private readonly files: ModelFiles,
    private readonly budget?: Budget,
  ) {}

  /** Runs the work of one statement. A problem in it becomes a finding, and gives `undefined`. */
  attempt<Result>(at: Span, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (thrown) {
      if (thrown instanceof Problem) this.report(thrown.finding);
      else if (thrown instanceof ExpressionError) this.report(located(thrown, at).finding);
      else if (thrown instanceof RangeError)
        this.report(error('too-large', 'This is nested too deeply to be read. Simplify it.', at));
      else if (thrown !== ALREADY_REPORTED) throw thrown;
      return undefined;
    }
  }

  /** A place is blamed once, however many turns of a loop come by it, and a full graph once in all. */
  report(finding: Finding): void {
    const isFull = finding.code === 'too-large' && this.graph.size === MAX_NODES;
    const key = isFull ? 'full' : `${finding.code} ${finding.span.start}`;
    if (!this.reported.has(key)) this.findings.push(finding);
    this.reported.add(key);
  }

  warn(
    code: 'no-effect' | 'possible-header' | 'spread-product',
    message: string,
    at: Span,
    data?: Finding['data'],
  ): void {
    this.report({ severity: 'warning', code, message, span: spanOf(at), ...(data && { data }) });
  }

  spend(steps: number, at: Span): void {
    this.budget?.spend(steps);
    if ((this.stepsLeft -= steps) >= 0) return;
    this.stepsLeft = STEPS_AFTER_THE_LIMIT;
    if (this.overLimit) throw ALREADY_REPORTED;
    this.overLimit = true;
    const message = `Unrolling the model takes more than ${count(LIMITS.steps, 'step')}. Use smaller loops and arrays.`;
    throw new Problem('too-large', message, at);
  }

  /** Passes a new node on. Arithmetic on long fractions is slow, so those count as many steps. */
  paidFor(node: NodeId, at: Span, operations = 1): NodeId {
    const value = this.graph.constantValue(node);
    if (value && (value.n > LONG || value.d > LONG)) {
      const digits = sizeInBits(value) / 4;
      this.spend(operations * Math.ceil(digits + digits ** 2 / 64), at);
    }
    return node;
  }

  /** A sum is a balanced tree, so its last few additions outweigh all others. */
  sum(terms: readonly NodeId[], at: Span): NodeId {
    this.spend(terms.length, at);
    return this.paidFor(this.graph.sum(terms), at, Math.min(terms.length, 16));
  }

  reads(node: NodeId): number {
    const { graph, readsOfNodes: known } = this;
    for (let id = known.length; id <= node; id++) {
      const variable = graph.variableAt(id);
      if (variable) known.push(Reads[variable.kind] | (variable.lag > 1 ? Reads.lag : 0));
      else known.push(graph.op(id) < Op.variable ? 0 : known[graph.left(id)] | known[graph.right(id)]);
    }
    return known[node];
  }

  /** The user's own text, quoted for a message. */
  source({ start, end }: Span): string {
    return quote(this.text.slice(start, Math.min(end, start + 200)).replace(/\s+/g, ' '));
  }

  open<Result>(at: Span, read: (files: ModelFiles) => Result): Result {
    try {
      return read(this.files);
    } catch (thrown) {
      throw thrown instanceof InputError ? new Problem('unreadable-file', thrown.message, at) : thrown;
    }
  }
}

const LONG = 2n ** 64n;

/** The expression graph knows no source text, so its errors get their place here. */
export function located(thrown: ExpressionError, at: Span): Problem {
  return new Problem(/more than|at most/.test(thrown.message) ? 'too-large' : 'undefined-value', thrown.message, at);
}
