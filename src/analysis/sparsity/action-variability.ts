// Action variability: for each action, its children's changes when it alone moves are linearly independent functions.
import { onesInRow, transposeBits } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { Op, type ExpressionGraph, type NodeId, type Variable } from '../../model/expression-graph.js';
import { Probe } from '../probe.js';
import type { Verdict } from '../report.js';
import { proved, refuted, sampled } from '../verdicts.js';
import { counted, listed } from '../wording.js';
import type { Workbench } from '../workbench.js';
import { dependencyVerdict } from './dependency-verdict.js';
import type { ModelGraph } from './edges.js';
import { changesFamily, findDependency } from './families.js';
import { finiteGroups } from './finite-parents.js';
import { missingMechanisms } from './mechanism-groups.js';

const TRIES_TO_MOVE = 60;
const PARTIAL_OPS: readonly Op[] = [Op.divide, Op.log, Op.sqrt];

export function actionVariability(bench: Workbench, graph: ModelGraph, budget: Budget): Verdict {
  const byAction = transposeBits(graph.action);
  const actions = bench.model.actions.map((_, action) => ({ action, children: onesInRow(byAction, action) }));
  const acting = actions.filter(({ children }) => children.length > 0);
  if (acting.length === 0) return proved('There are no action edges.');
  for (const { action, children } of acting) {
    const failure =
      neverMovesAlone(bench, action, budget) ??
      tooFewDifferences(bench, graph, action, children, budget) ??
      dependentChanges(bench, graph, action, children, budget);
    if (failure) return failure;
  }
  const isOpen = acting.some(({ children }) => children.some((child) => !graph.parents[child]));
  return isOpen
    ? missingMechanisms(bench.model, graph.action)
    : proved('Each action changes its children independently.');
}

/** The other flags of the action's regime, which must be off for it to move alone. */
function rivalsOf({ model }: Workbench, action: number, lag: number): Variable[] {
  const flags = model.regimes.find(({ actions }) => actions.includes(action))?.actions ?? [];
  return flags.filter((index) => index !== action).map((index) => ({ kind: 'action', index, lag }));
}

function neverMovesAlone(bench: Workbench, action: number, budget: Budget): Verdict | undefined {
  const { model } = bench;
  const { name, domain } = model.actions[action];
  const witness = { actions: [name] };
  const regime = model.regimes.find(({ actions }) => actions.includes(action));
  if (regime && !regime.control) {
    const reason = `Exactly one flag of ${regime.name} is on, so ${name} never changes alone.`;
    return refuted(
      reason,
      witness,
      `Add a control in which no flag is on: declare ${regime.name} as 'onehot or none'.`,
    );
  }
  if (domain.kind === 'finite' && domain.values.length < 2)
    return refuted(`${name} has only one value.`, witness, `Give ${name} another dose.`);
  if (model.constraints.length === 0) return undefined;

  const probe = new Probe(bench, [], {
    variables: [{ kind: 'action', index: action, lag: 1 }],
    off: rivalsOf(bench, action, 1),
  });
  const settings = probe.settings(budget);
  const isExhaustive = probe.isFinite && settings !== undefined;
  const points = isExhaustive ? settings : [...probe.points(TRIES_TO_MOVE, budget), ...(settings ?? [])];
  if (points.some((point) => probe.moves(point, 0, budget).length > 0)) return undefined;
  const reason = `No two settings that 'where' allows differ in ${name} alone.`;
  const verdict = refuted(reason, witness, `Allow a control that differs from some setting in ${name} only.`);
  return isExhaustive ? verdict : sampled(verdict, points.length);
}

function tooFewDifferences(
  bench: Workbench,
  graph: ModelGraph,
  action: number,
  children: number[],
  budget: Budget,
): Verdict | undefined {
  if (bench.model.actions[action].domain.kind !== 'finite' || children.every((child) => graph.parents[child]))
    return undefined;
  budget.spend(10 * children.length);
  for (const { latents, actions, settings } of finiteGroups(bench, graph, children, budget)) {
    const contexts = new Set(settings.map((setting) => setting.toSpliced(actions.indexOf(action), 1).join()));
    const differences = settings.length - contexts.size;
    if (latents.length <= differences) continue;
    const [name, names] = [bench.model.actions[action].name, latents.map((latent) => bench.model.latents[latent].name)];
    const reason = `${name} offers ${counted(differences, 'difference')} between settings, too few to tell ${listed(names)} apart whatever the mechanisms are.`;
    return refuted(reason, { actions: [name], latents: names, value: differences }, moreDoses(name, names.length));
  }
  return undefined;
}

function dependentChanges(
  bench: Workbench,
  graph: ModelGraph,
  action: number,
  children: number[],
  budget: Budget,
): Verdict | undefined {
  const { model, graph: expressions } = bench;
  const given = children.filter((child) => graph.parents[child]);
  if (given.length === 0) return undefined;
  const { name, domain } = model.actions[action];
  const means = given.map((child) => model.latents[child].mean!.node);
  const moved = expressions
    .variablesOf(given.flatMap((child) => graph.parents[child]!))
    .filter(({ kind, index }) => kind === 'action' && index === action);
  // The other terms cancel in a change, so they matter only if they limit where the means are defined.
  const changing = means.map((mean) => termsWith(expressions, mean, action));
  const isPartial = expressions.reachableFrom(means).some((id) => PARTIAL_OPS.includes(expressions.op(id)));
  const probe = new Probe(bench, isPartial ? means : changing, {
    variables: moved,
    off: moved.length === 1 ? rivalsOf(bench, action, moved[0].lag) : [],
  });
  const dependency = findDependency(bench, changesFamily(probe, changing, [...moved.keys()], budget), budget);
  if (!dependency) return undefined;

  const members = given.map((child, i) => ({
    child: model.latents[child].name,
    label: `Δnext(${model.latents[child].name})`,
    // Equal slopes prove equal changes only for functions in one piece.
    nodes: probe.isPiecewise
      ? undefined
      : moved.map(({ lag }) => bench.derivatives.of(means[i], expressions.variable('action', action, lag), budget)),
  }));
  const explain = (involved: typeof members) => {
    const names = involved.map(({ child }) => child);
    const witness = { actions: [name], latents: names };
    if (names.length === 1) {
      return {
        witness,
        reason: `Moving ${name} alone never changes ${names[0]}`,
        remedy: `Allow a setting in which ${name} alone has an effect on it.`,
      };
    }
    const hasTooFewDoses = domain.kind === 'finite' && domain.values.length <= given.length;
    const remedy = hasTooFewDoses
      ? moreDoses(name, given.length)
      : `Add a nonlinearity, so that each of them responds to ${name} in a shape of its own.`;
    return { witness, reason: `When ${name} moves, ${listed(names)} always change in fixed proportions`, remedy };
  };
  return dependencyVerdict(bench, members, dependency, explain, budget);
}

/** The sum without those of its terms that do not read the action. */
function termsWith(graph: ExpressionGraph, sum: NodeId, action: number): NodeId {
  const kept = new Map<NodeId, NodeId>();
  const of = (id: NodeId) => kept.get(id) ?? graph.zero;
  for (const id of graph.reachableFrom([sum])) {
    const [variable, left, right] = [graph.variableAt(id), graph.left(id), graph.right(id)];
    const reads = graph.isLeaf(id)
      ? variable?.kind === 'action' && variable.index === action
      : kept.has(left) || kept.has(right);
    if (reads) kept.set(id, graph.op(id) === Op.add ? graph.add(of(left), of(right)) : id);
  }
  return of(sum);
}

function moreDoses(action: string, children: number): string {
  return `Give ${action} another dose (${children} targets need ${children + 1} levels), let its effects depend on the state, or use one action for each target.`;
}
