// How the variability conditions cut their families down: to groups that share variables, and to mechanisms given.
import { onesInRow, type BitMatrix } from '../../math/bit-matrix.js';
import { groupsSharingMembers } from '../../math/partition.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Model } from '../../model/model.js';
import type { Verdict } from '../report.js';
import { unknown } from '../verdicts.js';
import { agreeing, listed } from '../wording.js';
import type { Workbench } from '../workbench.js';

/** Groups functions that read a common variable, or variables tied by `where` or `onehot`. The smallest come first. */
export function groupsSharingVariables<M extends { readonly nodes: readonly NodeId[] }>(
  { graph, space, derivatives }: Workbench,
  members: readonly M[],
): M[][] {
  // Thousands of slopes may share one list of variables. After its first use, the list itself is what they have in common.
  const seen = new Set<readonly NodeId[]>();
  const cells = members.map(({ nodes }) =>
    nodes.flatMap((node): unknown[] => {
      const variables = derivatives.variablesIn(node);
      if (variables.length === 0) return [];
      if (seen.size === seen.add(variables).size) return [variables];
      return [variables, ...variables.map((variable) => space.cellKey(graph.variableAt(variable)!))];
    }),
  );
  return groupsSharingMembers(cells)
    .map((group) => group.map((position) => members[position]))
    .sort((a, b) => a.length - b.length);
}

/** A condition that stays open for want of the latents without `next`, or of those, the ones that have edges in this matrix. */
export function missingMechanisms(model: Model, edges?: BitMatrix): Verdict {
  const names = model.latents
    .filter(({ mean }, i) => !mean && (!edges || onesInRow(edges, i).length > 0))
    .map(({ name }) => name);
  return {
    ...unknown(`It depends on the mechanisms, and ${listed(names, 4)} ${agreeing(names, 'has', 'have')} no 'next'.`),
    leftOpen: true,
  };
}
