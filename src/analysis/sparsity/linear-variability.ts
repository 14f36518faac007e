// The variability behind linear identifiability: the latents' means and the constant 1 are linearly independent.
import { areClearlyIndependent } from '../../math/arithmetic/columns.js';
import { onesInRow } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { ifEvaluable, type Point } from '../../model/evaluator.js';
import type { NodeId } from '../../model/expression-graph.js';
import { declarationOf } from '../../model/sampling.js';
import { Probe } from '../probe.js';
import type { Verdict } from '../report.js';
import { proved, refuted } from '../verdicts.js';
import { agreeing, counted, listed } from '../wording.js';
import type { Workbench } from '../workbench.js';
import { dependencyVerdict } from './dependency-verdict.js';
import type { ModelGraph } from './edges.js';
import { findDependency } from './families.js';
import { finiteGroups } from './finite-parents.js';
import { groupsSharingVariables, missingMechanisms } from './mechanism-groups.js';

/** `holding` are the parts whose own variability is proved. No dependency can involve a child of such a part. */
export function linearVariability(
  bench: Workbench,
  graph: ModelGraph,
  holding: readonly ('time' | 'action')[],
  budget: Budget,
): Verdict {
  const { model } = bench;
  const hasParentIn = (latent: number, parts: readonly ('time' | 'action')[]) =>
    parts.some((part) => onesInRow(graph[part], latent).length > 0);
  const namesOf = (latents: readonly number[]) => latents.map((latent) => model.latents[latent].name);

  const parentless = namesOf([...model.latents.keys()].filter((latent) => !hasParentIn(latent, ['time', 'action'])));
  if (parentless.length > 0) {
    const reason = `${listed(parentless)} ${agreeing(parentless, 'has no parent, so its mean is', 'have no parents, so their means are')} constant.`;
    return refuted(
      reason,
      { latents: parentless },
      `Give ${listed(parentless)} a parent: ${agreeing(parentless, 'its', 'their')} own past, another latent or an action.`,
    );
  }

  const open = [...model.latents.keys()].filter((latent) => !hasParentIn(latent, holding));
  for (const { latents, actions, settings } of finiteGroups(bench, graph, open, budget)) {
    if (settings.length > latents.length) continue;
    const witness = {
      latents: namesOf(latents),
      actions: actions.map((action) => model.actions[action].name),
      value: settings.length,
    };
    const reason = `${listed(witness.latents)} ${agreeing(latents, 'follows', 'follow')} only ${listed(witness.actions)}, with ${counted(settings.length, 'setting')}; at least ${latents.length + 1} are needed.`;
    return refuted(
      reason,
      witness,
      'Add settings, such as a control or another dose, or let the latents depend on their past.',
    );
  }

  const means = open.flatMap((latent) => {
    const { name, mean } = model.latents[latent];
    return mean ? [{ name, label: `next(${name})`, nodes: [mean.node] }] : [];
  });
  for (const group of groupsSharingVariables(bench, means)) {
    if (
      haveIndependentGradients(
        bench,
        group.flatMap((member) => member.nodes),
        budget,
      )
    )
      continue;
    const members = [...group, { name: '', label: '', nodes: [bench.graph.one] }];
    const nodes = members.flatMap((member) => member.nodes);
    const family = {
      size: nodes.length,
      probe: new Probe(bench, nodes),
      readingsAt: (point: Point) => [{ nodes, point }],
    };
    const dependency = findDependency(bench, family, budget);
    if (dependency) return dependencyVerdict(bench, members, dependency, explain, budget);
  }
  return means.length < open.length ? missingMechanisms(model) : proved("The latents' means vary independently.");
}

/** That suffices, and takes one point and sparse columns, where a thousand means would take a thousand points. */
function haveIndependentGradients(bench: Workbench, means: readonly NodeId[], budget: Budget): boolean {
  const { graph, model, derivatives } = bench;
  // On the edge of what `where` allows, a latent may not be free to follow a gradient.
  if (model.constraints.length > 0) return false;
  const isContinuous = (variable: NodeId) => declarationOf(model, graph.variableAt(variable)!).domain.kind !== 'finite';
  const [point] = new Probe(bench, means).points(1, budget);
  return bench.ladder.inDoubles(budget, (field) => {
    const gradientOf = (mean: NodeId) => {
      const rows = graph.variablesIn([mean]).filter(isContinuous);
      return {
        rows,
        values: rows.map((variable) => bench.evaluate(field, point).value(derivatives.of(mean, variable, budget))),
      };
    };
    return ifEvaluable(() => areClearlyIndependent(field, means.map(gradientOf), budget)) ?? false;
  });
}

function explain(involved: readonly { readonly name: string }[]) {
  const latents = involved.map(({ name }) => name).filter((name) => name !== '');
  return {
    witness: { latents },
    reason:
      latents.length === 1
        ? `The mean of ${latents[0]} never changes where the model allows`
        : `The means of ${listed(latents)} always move together`,
    remedy: `Give ${agreeing(latents, 'it', 'one of them')} an action or a nonlinearity of its own.`,
  };
}
