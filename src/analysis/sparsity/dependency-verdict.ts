// What the three variability conditions share: turning a dependency among functions into a verdict with its witness.
import type { Budget } from '../../math/budget.js';
import { fromNumber } from '../../math/rational.js';
import { expandsToZero } from '../../model/expansion.js';
import type { NodeId } from '../../model/expression-graph.js';
import { formulaOf } from '../../model/formula.js';
import type { Verdict, Witness } from '../report.js';
import { refuted, sampled } from '../verdicts.js';
import { combinationText } from '../wording.js';
import type { Workbench } from '../workbench.js';
import type { Dependency } from './families.js';

export interface Member {
  /** How the identity names this function; empty for the constant 1. */
  readonly label: string;
  /** The function, once for each lag, for the identity to be proved from. Left out where it is not an expression. */
  readonly nodes?: readonly NodeId[];
}

export interface Explanation {
  /** Leads up to the identity. */
  readonly reason: string;
  readonly remedy: string;
  readonly witness: Witness;
}

/** `explain` is given the members that take part in the dependency. */
export function dependencyVerdict<M extends Member>(
  bench: Workbench,
  members: readonly M[],
  { weights: allWeights, points, proved }: Dependency,
  explain: (involved: M[]) => Explanation,
  budget: Budget,
): Verdict {
  const involved = members.filter((_, i) => allWeights[i] !== 0);
  const weights = allWeights.filter((weight) => weight !== 0);
  const labels = involved.map(({ label }) => label);
  const identity = `${combinationText(weights, labels)} = 0`;
  const definitions = involved.slice(0, 4).flatMap(({ label, nodes }) => {
    const formula = label !== '' && nodes?.length === 1 ? formulaOf(bench.model, nodes[0]) : undefined;
    return formula === undefined || label.startsWith('Δ') ? [] : [`${label} = ${formula}`];
  });
  const { reason, remedy, witness } = explain(involved);
  const verdict = refuted(
    involved.length <= 5 ? `${reason}: ${identity}.` : `${reason}.`,
    {
      ...witness,
      formula: definitions.length === 0 ? identity : `${identity}, where ${definitions.join('; ')}`,
      matrix: {
        caption: 'With these weights, the functions add up to zero everywhere.',
        rows: labels.map((label) => label || '1'),
        columns: ['weight'],
        values: weights.map((weight) => [weight]),
      },
    },
    remedy,
  );
  return proved || multipliesOutToZero(bench, involved, weights, budget) ? verdict : sampled(verdict, points);
}

function multipliesOutToZero(
  { graph }: Workbench,
  members: readonly Member[],
  weights: readonly number[],
  budget: Budget,
): boolean {
  if (members.some(({ nodes }) => !nodes) || !weights.every(Number.isFinite)) return false;
  const fractions = weights.map((weight) => graph.constant(fromNumber(weight).simplify(Math.abs(weight) * 1e-9)));
  return members[0].nodes!.every((_, lag) => {
    const sum = graph.sum(members.map(({ nodes }, i) => graph.multiply(fractions[i], nodes![lag])));
    return expandsToZero(graph, sum, budget);
  });
}
