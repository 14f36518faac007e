// Time variability: the slopes ∂mean_i/∂z_j of all time edges, taken together, are linearly independent functions.
import { countOnes } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { groupBy } from '../../math/partition.js';
import type { NodeId } from '../../model/expression-graph.js';
import { Probe } from '../probe.js';
import type { Verdict } from '../report.js';
import { proved } from '../verdicts.js';
import { counted, listed } from '../wording.js';
import type { Workbench } from '../workbench.js';
import { dependencyVerdict, type Explanation, type Member } from './dependency-verdict.js';
import type { ModelGraph } from './edges.js';
import { findDependency } from './families.js';
import { groupsSharingVariables, missingMechanisms } from './mechanism-groups.js';

interface Slope extends Member {
  readonly child: string;
  readonly parent: string;
  readonly nodes: readonly NodeId[];
}

const MANY_SLOPES = 60;

export function timeVariability(bench: Workbench, graph: ModelGraph, budget: Budget): Verdict {
  const edges = countOnes(graph.time);
  if (edges === 0) return proved('There are no time edges.');
  const slopes = slopesOf(bench, graph, budget);
  const lags = slopes[0]?.nodes.length ?? 0;
  const failureAmong = (members: readonly Slope[]) => {
    const dependency = dependencyAmong(bench, members, false, budget);
    return dependency && dependencyVerdict(bench, members, dependency, (involved) => explain(bench, involved), budget);
  };

  // In a dense layer the slopes of one child already depend on each other, which is far quicker to see.
  if (slopes.length > MANY_SLOPES) {
    const widest = [...groupBy(slopes, ({ child }) => child).values()].reduce((a, b) => (b.length > a.length ? b : a));
    const failure = failureAmong(widest.slice(0, MANY_SLOPES / 10));
    if (failure) return failure;
  }

  // Groups without a common variable can only cancel each other through constants, of which each lag has one.
  const suspects: Slope[][] = [];
  for (const group of groupsSharingVariables(bench, slopes)) {
    if (dependencyAmong(bench, group, true, budget)) suspects.push(group);
    if (suspects.length > lags) break;
  }
  const failure = suspects.length > 0 && failureAmong(suspects.flat());
  if (failure) return failure;
  if (slopes.length < edges) return missingMechanisms(bench.model, graph.time);
  return proved(`The slopes of the ${counted(edges, 'time edge')} vary independently.`);
}

function slopesOf({ model, graph: expressions, derivatives }: Workbench, graph: ModelGraph, budget: Budget): Slope[] {
  const parents = graph.parents.map((nodes = []) => {
    budget.spend(10 * nodes.length);
    return expressions.variablesOf(nodes).filter(({ kind }) => kind === 'latent');
  });
  const lags = [...new Set(parents.flatMap((variables) => variables.map(({ lag }) => lag)))];
  return model.latents.flatMap(({ name: child, mean }, i) =>
    [...groupBy(parents[i], ({ index }) => index)].map(([index, variables]) => {
      const slopeAt = (lag: number) =>
        variables.some((variable) => variable.lag === lag)
          ? derivatives.of(mean!.node, expressions.variable('latent', index, lag), budget)
          : expressions.zero;
      budget.spend(50);
      const parent = model.latents[index].name;
      return { child, parent, label: `∂next(${child})/∂${parent}`, nodes: lags.map(slopeAt) };
    }),
  );
}

function dependencyAmong(bench: Workbench, slopes: readonly Slope[], withConstants: boolean, budget: Budget) {
  const { zero, one } = bench.graph;
  const lags = [...slopes[0].nodes.keys()].filter((lag) => slopes.some(({ nodes }) => nodes[lag] !== zero));
  const rows = lags.map((lag) => [
    ...slopes.map(({ nodes }) => nodes[lag]),
    ...(withConstants ? lags.map((other) => (other === lag ? one : zero)) : []),
  ]);
  if (rows.length === 0) return { weights: slopes.map((_, i) => Number(i === 0)), points: 1, proved: true };
  const probe = new Probe(bench, rows.flat());
  return findDependency(
    bench,
    { size: rows[0].length, probe, readingsAt: (point) => rows.map((nodes) => ({ nodes, point })) },
    budget,
  );
}

function explain({ derivatives }: Workbench, involved: readonly Slope[]): Explanation {
  const edges = listed(involved.map(({ parent, child }) => `${parent} → ${child}`));
  const witness = { latents: [...new Set(involved.flatMap(({ parent, child }) => [parent, child]))] };
  if (involved.length === 1) {
    return {
      witness,
      reason: `The edge ${edges} has no slope where the model allows`,
      remedy: 'Widen the domain, or remove the edge.',
    };
  }
  if (involved.every(({ nodes }) => nodes.every((node) => derivatives.variablesIn(node).length === 0))) {
    const remedy = 'Add a nonlinearity: all time edges but one need a slope that changes with the state or an action.';
    return { witness, reason: `The edges ${edges} are linear, so their slopes never change`, remedy };
  }
  const remedy = 'Give one of these edges a nonlinearity of its own, such as another frequency or power.';
  return { witness, reason: `The slopes of ${edges} always change together`, remedy };
}
