// The causal graph of a model: the declared edges, and those that `next` really has.
import { getBit, onesInRow, setBit, wordsPerRow, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';
import { Budget } from '../../math/budget.js';
import { ifEvaluable } from '../../model/evaluator.js';
import { expandsToZero } from '../../model/expansion.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Finding, Model } from '../../model/model.js';
import { declarationOf, Space } from '../../model/sampling.js';
import { Probe } from '../probe.js';
import { attempt } from '../verdicts.js';
import { listed } from '../wording.js';
import { Workbench } from '../workbench.js';
import { changesFamily, findDependency } from './families.js';

export interface ModelGraph {
  /** G^z and G^a: row = child, column = parent. */
  readonly time: BitMatrix;
  readonly action: BitMatrix;
  /** For each latent with `next`, the variable nodes that its mean changes with, one for each lag. */
  readonly parents: readonly (readonly NodeId[] | undefined)[];
  /** Set where it stayed open whether some dependency cancels. Such a dependency is then counted as an edge. */
  readonly undecided?: string;
}

/** The graph, for callers that need no more of the analysis. */
export function modelGraph(model: Model, budget = Budget.ofSeconds(10)): ModelGraph {
  return deriveGraph(new Workbench(model, 0), budget);
}

export function deriveGraph(bench: Workbench, budget: Budget): ModelGraph {
  const { model, graph } = bench;
  const size = model.latents.length;
  const matrices = { time: zeroBits(size, size), action: zeroBits(size, model.actions.length) };
  for (const { kind, parents, children } of model.edges) {
    const [matrix, row] = [matrices[kind], zeroBits(1, matrices[kind].columns)];
    for (const parent of parents) setBit(row, 0, parent);
    const usedWords = [...new Set(parents.map((parent) => parent >>> 5))];
    for (const child of children.filter((latent) => !model.latents[latent].mean)) {
      for (const w of usedWords) matrix.words[child * wordsPerRow(matrix) + w] |= row.words[w];
    }
  }

  let undecided: string | undefined;
  const unrestricted = new Space(model, false);
  const parentsOf = (mean: NodeId) =>
    attempt(
      () => realParents(bench, mean, unrestricted, budget),
      (reason) => {
        undecided ??= reason;
        return bench.derivatives.variablesIn(mean);
      },
    );
  const known = new Map<NodeId, readonly NodeId[]>();
  const parents = model.latents.map(({ mean }, child) => {
    if (!mean) return undefined;
    const real = known.get(mean.node) ?? parentsOf(mean.node);
    known.set(mean.node, real);
    for (const node of real) {
      const { kind, index } = graph.variableAt(node)!;
      setBit(kind === 'latent' ? matrices.time : matrices.action, child, index);
    }
    return real;
  });
  return { ...matrices, parents, undecided };
}

/** The variable nodes that an expression really changes with: `x*y - y*x` has none. */
export function realParents(bench: Workbench, node: NodeId, space: Space, budget: Budget): readonly NodeId[] {
  const { graph, model } = bench;
  const mentioned = bench.derivatives.variablesIn(node);
  if (mentioned.length === 0) return [];
  budget.spend(20 * mentioned.length);
  const probe = new Probe(bench, [node], { variables: graph.variablesOf(mentioned), space });
  const [point] = probe.points(1, budget);
  const isNonzeroThere = (slope: NodeId) =>
    bench.ladder.inDoubles(budget, (field) =>
      ifEvaluable(() => field.isCertainlyNonzero(bench.evaluate(field, point).value(slope))),
    );
  return mentioned.filter((variable, position) => {
    // A finite action is never differentiated: on^2 - on has a slope but takes one value.
    if (declarationOf(model, graph.variableAt(variable)!).domain.kind !== 'finite') {
      const slope = bench.derivatives.of(node, variable, budget);
      if (isNonzeroThere(slope)) return true;
      if (!probe.isPiecewise && expandsToZero(graph, slope, budget)) return false;
    }
    return !findDependency(bench, changesFamily(probe, [node], [position], budget), budget);
  });
}

/** Where edges that are declared for a latent with `next` differ from those of its expression. */
export function edgeConflicts(model: Model, graph: ModelGraph): Finding[] {
  const findings: Finding[] = [];
  const reported = new Set<number>();
  for (const { kind, parents, children, exhaustive, span } of model.edges) {
    const declarations = kind === 'time' ? model.latents : model.actions;
    const names = (indices: readonly number[]) => listed(indices.map((index) => declarations[index].name));
    for (const child of children) {
      const { name, mean } = model.latents[child];
      if (!mean || reported.has(span.start)) continue;
      const absent = parents.filter((parent) => !getBit(graph[kind], child, parent));
      const declared = exhaustive && !graph.undecided ? new Set(parents) : undefined;
      const left = declared ? onesInRow(graph[kind], child).filter((parent) => !declared.has(parent)) : [];
      if (absent.length + left.length === 0) continue;
      reported.add(span.start);
      const message =
        absent.length > 0
          ? `This declares an edge from ${names(absent)} to ${name}, but 'next ${name}' does not change with it. Remove the edge, or use it in the mechanism.`
          : `'next ${name}' changes with ${names(left)}, but this matrix has no such edge. Add the edge, or take it out of the mechanism.`;
      findings.push({ severity: 'error', code: 'edge-conflict', message, span });
    }
  }
  return findings;
}
