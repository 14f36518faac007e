// Whether local identifiability extends to the whole domain: it does where the generator is locally injective and the
// domain and its slices are connected.
import type { Budget } from '../../math/budget.js';
import type { Constraint } from '../../model/model.js';
import type { Verdict } from '../report.js';
import { unknown } from '../verdicts.js';
import type { Workbench } from '../workbench.js';

export function extendsGlobally(bench: Workbench, fullRank: Verdict, budget: Budget): Verdict {
  const { model, graph, derivatives } = bench;
  if (fullRank.status !== 'holds')
    return unknown(
      'Without full rank, the generator is not known to be locally injective, so nothing is known of the whole domain.',
    );
  const onLatents = model.constraints.filter(({ node }) =>
    graph.variablesOf([node]).some(({ kind }) => kind === 'latent'),
  );
  const isHalfSpace = ({ node, relation }: Constraint) =>
    relation !== '!=' &&
    graph
      .variablesIn([node])
      .every(
        (variable) =>
          graph.variableAt(variable)!.kind === 'latent' &&
          derivatives.variablesIn(derivatives.of(node, variable, budget)).size === 0,
      );
  if (!onLatents.every(isHalfSpace)) {
    return unknown(
      "Full rank makes the generator locally injective, but it is not known whether the region that 'where' allows, and its slices with one factor held fixed, are connected. What is identifiable is so near each point; the factors' order could differ between separate pieces.",
    );
  }
  const reason = `The domain is ${onLatents.length === 0 ? 'a box' : 'convex'} and full rank makes the generator locally injective, so what is identifiable near each point is so on the whole domain, for an injective learned decoder.`;
  return { ...fullRank, reason };
}
