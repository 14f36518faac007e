// Whether local identifiability extends to the whole domain: it does where the generator is locally injective and the
// domain and its slices are connected.
import type { Budget } from '../../math/budget.js';
import { Op } from '../../model/expression-graph.js';
import type { Constraint } from '../../model/model.js';
import { Program } from '../../model/program.js';
import type { Verdict } from '../report.js';
import { unknown } from '../verdicts.js';
import type { Survey } from './survey.js';

export function extendsGlobally(survey: Survey, fullRank: Verdict, budget: Budget): Verdict {
  const { model, graph, derivatives } = survey.bench;
  if (fullRank.status !== 'holds')
    return unknown(
      'Without full rank, the generator is not known to be locally injective, so nothing is known of the whole domain.',
    );
  if (survey.probe.undefinedAt || crossesPole(survey)) {
    return unknown('The generator has no value on part of the domain, and the rest is not known to be connected.');
  }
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
          derivatives.variablesIn(derivatives.of(node, variable, budget)).length === 0,
      );
  if (!onLatents.every(isHalfSpace)) {
    return unknown(
      "Full rank makes the generator locally injective, but it is not known whether the region that 'where' allows, and its slices with one factor held fixed, are connected. What is identifiable is so near each point; the factors' order could differ between separate pieces.",
    );
  }
  const reason = `The domain is ${onLatents.length === 0 ? 'a box' : 'convex'} and full rank makes the generator locally injective, so what is identifiable near each point is so on the whole domain, for an injective learned decoder.`;
  return { ...fullRank, reason };
}

/** Whether some divisor is positive at one point and negative at another. */
function crossesPole({ bench: { graph }, source, probe, points }: Survey): boolean {
  const nodes = [...graph.reachableFrom(source.symbolic?.generator.outputs ?? [])];
  const divisors = nodes.filter((id) => graph.op(id) === Op.divide).map((id) => graph.right(id));
  const program = new Program(graph, divisors, probe.variables);
  const [first, ...others] = points.map(({ values }) => program.run(values));
  return others.some((values) => values.some((value, i) => value * first[i] < 0));
}
