// Type H_n independence: every derivative of order n that involves two factors vanishes.
import { withinBudget, type Budget } from '../../../math/budget.js';
import { formulaOf } from '../../../model/formula.js';
import type { Verdict } from '../../report.js';
import { rounded } from '../../wording.js';
import { nonzeroEntries, type Column } from '../../../math/arithmetic/columns.js';
import { partialsOf, type Partial } from '../generator-source.js';
import type { Failure, Survey } from '../survey.js';
import type { View } from '../view.js';
import { graphFrom, SINGLE_FACTOR, type Pair, type TypeGraph } from '../type-graph.js';
import { jumpsAt } from './across-kinks.js';
import { partialName } from './partials.js';

/** One derivative usually refutes, so a few are tried before the rest are even made. */
const FIRST_BATCH = 4;

/** `implying` is a verdict on Type D or a lower order, any of which implies this one. */
export function independentH(survey: Survey, order: number, implying: Verdict | undefined, budget: Budget): Verdict {
  const { source, factorOf } = survey;
  if (survey.factors.length === 1) return SINGLE_FACTOR;
  const claim =
    order === 2
      ? 'The generator is a sum of one function for each factor'
      : `No derivative of order ${order} involves two factors`;
  if (implying && implying.evidence !== 'sampled') return survey.proved(`${claim}.`);
  function* mixed(spending: Budget) {
    for (const partial of partialsOf(source, order, spending))
      if (partial.some((latent) => factorOf[latent] !== factorOf[partial[0]])) yield partial;
  }
  const failureAt = <T>(view: View<T>): Failure | undefined => {
    if (source.isPiecewise) {
      const jump = jumpFailure(survey, view, order);
      if (jump) return jump;
    }
    const first: Partial[] = [];
    for (const partial of mixed(view.budget)) if (first.push(partial) === FIRST_BATCH) break;
    return derivativeFailure(survey, view, first) ?? derivativeFailure(survey, view, [...mixed(view.budget)]);
  };
  const verdict = implying
    ? { ...implying, reason: `${claim}, at the points seen.` }
    : survey.everywhere(
        { claim, failureAt, failsByNonzero: true, points: source.isLarge ? survey.fewPoints : survey.points },
        budget,
      );
  if (verdict.status !== 'holds' || verdict.evidence !== 'sampled') return verdict;
  const vanishes = (partial: Partial) => source.symbolic!.unprovedNodes(partial, budget).rows.length === 0;
  // With kinks, only derivatives that do not even mention a second factor are known to vanish there too.
  const isProvable =
    source.symbolic &&
    withinBudget(
      () =>
        [...mixed(budget)].every((partial) => !source.isPiecewise && vanishes(partial)) &&
        (!source.isPiecewise || order === 2),
    );
  return isProvable ? survey.proved(`${claim}.`) : verdict;
}

/** Joins the latents that appear together in a nonzero derivative. */
export function graphH(survey: Survey, order: number, independent: Verdict, budget: Budget): TypeGraph | undefined {
  const { source, factorOf } = survey;
  const pairsIn = (partial: Partial) =>
    partial.flatMap((b, k) => partial.slice(0, k).flatMap((a): Pair[] => (a === b ? [] : [[a, b]])));
  const singles = factorOf.map((_, latent) => [latent]);
  return graphFrom(survey, (isNew) => {
    const isWanted = (a: number, b: number) =>
      isNew(a, b) && (independent.status !== 'holds' || factorOf[a] === factorOf[b]);
    return survey.each(survey.fewPoints, budget, (view) => {
      const partials = [...partialsOf(source, order, budget)].filter((partial) =>
        pairsIn(partial).some(([a, b]) => isWanted(a, b)),
      );
      const smooth = view
        .columns(partials)
        .flatMap((column, i) => (nonzeroEntries(view.field, column).rows.length > 0 ? pairsIn(partials[i]) : []));
      const found = new Set(smooth.map((pair) => pair.join()));
      const isOpen = (a: number, b: number) => isWanted(a, b) && !found.has([Math.min(a, b), Math.max(a, b)].join());
      const jumps = source.isPiecewise ? [...jumpsAt(survey, view, order, singles, (a, [b]) => isOpen(a, b))] : [];
      return [...smooth, ...jumps.map(({ latent, stepped }): Pair => [latent, stepped[0]])].filter(([a, b]) =>
        isWanted(a, b),
      );
    });
  });
}

function largestEntry<T>({ field }: View<T>, { rows, values }: Column<T>): { row: number; value: number } {
  const best = [...rows.keys()].reduce((a, b) => (field.log2Size(values[b]) > field.log2Size(values[a]) ? b : a));
  return { row: rows[best], value: rounded(field.toNumber(values[best])) };
}

function interactionWitness(survey: Survey, latents: readonly number[], row: number, value: number) {
  const factors = [...new Set(latents.map((latent) => survey.factors[survey.factorOf[latent]].name))];
  return { factors, latents: survey.latentNames(latents), outputs: [survey.outputName(row)], value };
}

const REMEDY = 'Merge their factors, take the interaction out, or try a higher order.';

function derivativeFailure<T>(survey: Survey, view: View<T>, partials: readonly Partial[]): Failure | undefined {
  for (const [i, column] of view.columns(partials).entries()) {
    const nonzero = nonzeroEntries(view.field, column);
    if (nonzero.rows.length === 0) continue;
    const { row, value } = largestEntry(view, nonzero);
    const name = partialName(survey, partials[i], survey.outputName(row));
    const nodes = survey.source.symbolic?.nodes(partials[i], view.budget);
    const formula = nodes && formulaOf(survey.model, nodes.values[nodes.rows.indexOf(row)]);
    const witness = {
      ...interactionWitness(survey, partials[i], row, value),
      formula: formula && `${name} = ${formula}`,
    };
    return { reason: `${name} is ${rounded(value, 4)}, not 0.`, remedy: REMEDY, witness };
  }
  return undefined;
}

function jumpFailure<T>(survey: Survey, view: View<T>, order: number): Failure | undefined {
  const [jump] = jumpsAt(
    survey,
    view,
    order,
    survey.factors.map(({ latents }) => latents),
    () => true,
  );
  if (!jump) return undefined;
  const { row, value } = largestEntry(view, jump.change);
  const slope = partialName(survey, [jump.latent], survey.outputName(row));
  const stepped = survey.factors[survey.factorOf[jump.stepped[0]]].name;
  const further = order > 2 ? `, differenced again along ${order === 3 ? 'a further step' : 'further steps'}` : '';
  const matrix = {
    caption: `The steps from the point over which ${slope} is differenced.`,
    rows: survey.model.latents.map(({ name }) => name),
    columns: jump.steps.map((_, k) => `step ${k + 1}`),
    values: survey.model.latents.map((_, i) => jump.steps.map((step) => step[i])),
  };
  return {
    reason: `${slope} changes by ${rounded(value, 4)} when ${stepped} moves${further}.`,
    remedy: REMEDY,
    witness: {
      ...interactionWitness(survey, [jump.latent, ...jump.stepped], row, value),
      point: survey.bench.describe(jump.start),
      matrix,
    },
  };
}
