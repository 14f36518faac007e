// Type O: the Jacobian's columns of different factors are orthogonal.
import { withinBudget, type Budget } from '../../math/budget.js';
import { expandsToZero } from '../../model/expansion.js';
import type { Verdict } from '../report.js';
import { rounded } from '../wording.js';
import { sideBySide, type Column } from '../../math/arithmetic/columns.js';
import type { Survey } from './survey.js';
import type { View } from './view.js';
import { independence, overlapsAt, type ColumnRelation, type Pair } from './type-graph.js';

export const OBLIQUE_COLUMNS: ColumnRelation = {
  claim: 'The columns of different factors are orthogonal',
  failsByNonzero: true,
  *pairs(view, isWanted) {
    for (const [a, b] of overlapsAt(view).shared) {
      if (isWanted(a, b) && view.field.sign(innerProduct(view, [a, b])) !== 0) yield [a, b];
    }
  },
  failure(survey, view, pair) {
    const [a, b] = survey.latentNames(pair);
    const value = rounded(view.field.toNumber(innerProduct(view, pair)));
    return { reason: `The columns of ${a} and ${b} have the inner product ${rounded(value, 4)}.`, witness: { value } };
  },
};

/** `disjoint` is the verdict on Type D independence. */
export function independentO(survey: Survey, disjoint: Verdict, budget: Budget): Verdict {
  if (disjoint.status === 'holds' && disjoint.evidence === 'exact') return survey.proved(`${OBLIQUE_COLUMNS.claim}.`);
  const verdict = independence(survey, OBLIQUE_COLUMNS, budget);
  const isProvable =
    verdict.evidence === 'sampled' &&
    verdict.status === 'holds' &&
    withinBudget(() => isOrthogonalByFormula(survey, budget));
  return isProvable ? survey.proved(`${OBLIQUE_COLUMNS.claim}.`) : verdict;
}

function innerProduct<T>(view: View<T>, pair: Pair): T {
  const { field } = view;
  const [a, b] = pair.map((latent) => view.jacobian()[latent]);
  const product = (x: Column<T>, y: Column<T>) =>
    sideBySide(field.zero, [x, y]).matrix.reduce((sum, [p, q]) => field.add(sum, field.multiply(p, q)), field.zero);
  const inner = product(a, b);
  // With a tolerance, columns count as orthogonal when the cosine between them is below it.
  const scale = () => (field.log2Size(product(a, a)) + field.log2Size(product(b, b))) / 2;
  return view.tolerance.isSet
    ? (view.tolerance.below(field, { rows: [0], values: [inner] }, scale()).values[0] ?? field.zero)
    : inner;
}

function isOrthogonalByFormula({ source: { symbolic }, factorOf, bench: { graph } }: Survey, budget: Budget): boolean {
  if (!symbolic || symbolic.isLarge) return false;
  const columns = factorOf.map((_, latent) => symbolic.nodes([latent], budget));
  const vanishes = (a: number, b: number) => {
    budget.spend(20);
    const terms = sideBySide(graph.zero, [columns[a], columns[b]]).matrix.map(([p, q]) => graph.multiply(p, q));
    return expandsToZero(graph, graph.sum(terms), budget);
  };
  return factorOf.every((factor, a) => factorOf.slice(0, a).every((other, b) => factor === other || vanishes(a, b)));
}
