// Type S: every basis that mixes factors makes the Jacobian strictly denser than the best basis that does not.
import { readableDirection } from '../../../math/arithmetic/arithmetic.js';
import type { Budget } from '../../../math/budget.js';
import { sum } from '../../../math/totals.js';
import { NotDefined } from '../../../model/evaluator.js';
import type { LabelledMatrix, TypeSReport, Verdict } from '../../report.js';
import { attempt, Undecidable, verdictOf } from '../../verdicts.js';
import { combinationText, counted } from '../../wording.js';
import { nonzeroEntries, sideBySide } from '../../../math/arithmetic/columns.js';
import { blindDirection } from '../full-rank.js';
import { irreducibility, type Split, type Splitter } from '../splits.js';
import type { Failure, Inspection, Survey } from '../survey.js';
import type { View } from '../view.js';
import { SINGLE_FACTOR } from '../type-graph.js';
import { lightestBasis } from './lightest-basis.js';
import type { Effort } from './minimal-vectors.js';
import { MixedVectors, type FactorBlock, type MixedVector } from './mixed-vectors.js';

const MEANINGLESS = 'Type S has no meaning without full rank.';
/** What a search for an optional figure may handle at one point: a count, so that every machine gives up alike. */
const OPTIONAL_ENTRIES = { linear: 1_000_000, nonlinear: 25_000 };
/** Roughly what a search gets through. */
const ENTRIES_A_SECOND = 1_000_000;

/** `disjoint` is the verdict on Type D independence, which implies Type S. */
export function verdictsOfS(
  survey: Survey,
  disjoint: Verdict,
  hasFullRank: boolean,
  budget: Budget,
): Pick<TypeSReport, 'independent' | 'irreducible' | 'pairwise'> {
  const gap = (claim: string, mostFactors: number, share: Budget) =>
    verdictOf(() => {
      if (survey.factors.length === 1) return SINGLE_FACTOR;
      if (disjoint.status === 'holds' && hasFullRank)
        return { ...disjoint, reason: `Type D holds, and mixing disjoint columns adds nonzeros. ${disjoint.reason}` };
      const failureAt = <T>(view: View<T>) => {
        const found = new MixedVectors(view.field, blocksAt(survey, view), view.budget).closest(0, mostFactors);
        return found && gapFailure(survey, view, found);
      };
      // A wrong zero only makes a mixed vector seem lighter, and the lightest bases were confirmed with irreducibility.
      return survey.everywhere(
        { claim, failureAt, points: survey.fewPoints, meaningless: MEANINGLESS, holdsDespiteBeliefs: true },
        share,
      );
    });
  const irreducible = verdictOf(() =>
    irreducibility(survey, splitterS(survey, false), 'every sparsest basis keeps apart', budget.share(3 / 4), {
      meaningless: MEANINGLESS,
    }),
  );
  // The gap is measured from the same lightest bases, so it cannot be decided where they were not.
  const isHopeless = irreducible.status === 'unknown' && disjoint.status !== 'holds' && survey.factors.length > 1;
  const pairwise = isHopeless
    ? irreducible
    : gap('Mixing any two factors makes the Jacobian denser', 2, budget.share(3 / 4));
  const isSettled = isHopeless || pairwise.status === 'fails' || survey.factors.length <= 2;
  return {
    independent: isSettled
      ? pairwise
      : gap('Every basis that mixes factors makes the Jacobian denser', Infinity, budget),
    irreducible,
    pairwise,
  };
}

export function splitterS(survey: Survey, isOptional: boolean): Splitter {
  return <T>(view: View<T>, latents: readonly number[]): Split | undefined => {
    const { directions, parts } = blockOf(
      view,
      latents,
      isOptional ? effortFor(survey) : affordableEffort(survey, view.budget),
    ).basis;
    return parts.length < 2
      ? undefined
      : parts.map((part) => part.map((k) => readableDirection(view.field, directions[k])));
  };
}

export function sparsityCounts(
  survey: Survey,
  independent: Verdict,
  budget: Budget,
): Pick<TypeSReport, 'rhoPlus' | 'rhoMinus' | 'sparsestBasis'> {
  const points = survey.fewPoints.filter((point) => point !== survey.origin);
  const agreed = (count: Inspection<number>) =>
    attempt(
      () => {
        const counts = new Set(survey.each(points, budget, count));
        return counts.size === 1 ? [...counts][0] : null;
      },
      () => null,
    );
  const rhoPlus = agreed((view) => total(blocksAt(survey, view, effortFor(survey))));
  const basisAt = <T>(view: View<T>) => sparsestBasis(survey, view, blocksAt(survey, view, effortFor(survey)));
  const [sparsest = null] = attempt(
    () => [...survey.each(points.slice(0, 1), budget, basisAt)],
    () => [],
  );
  const hasGap = survey.factors.length > 1 && independent.status !== 'unknown';
  return {
    rhoPlus,
    rhoMinus: hasGap ? agreed((view) => lightestMixedTotal(survey, view)) : null,
    sparsestBasis: sparsest,
  };
}

function effortFor({ isLinear }: Survey): Effort {
  const giveUp = (): never => {
    throw new Undecidable('The search is too large.');
  };
  return { entriesLeft: OPTIONAL_ENTRIES[isLinear ? 'linear' : 'nonlinear'], giveUp };
}

/** The rows of a rendered scene hardly merge, so a search takes its worst case, and does so at several points. */
function affordableEffort({ source, isLinear }: Survey, budget: Budget): Effort | undefined {
  const reason =
    'The search for the sparsest basis is too large for this budget. A --tolerance makes a soft or trained generator sparser.';
  const entriesLeft = (ENTRIES_A_SECOND * budget.secondsLeft) / 2;
  return source.isLarge && !isLinear ? { entriesLeft, giveUp: () => budget.giveUp(reason) } : undefined;
}

function blockOf<T>(view: View<T>, latents: readonly number[], effort?: Effort): FactorBlock<T> {
  if (blindDirection(view)) throw new NotDefined();
  return view.remember(`lightest ${latents.join()}`, () => {
    const { rows, matrix } = sideBySide(
      view.field.zero,
      latents.map((latent) => nonzeroEntries(view.field, view.jacobian()[latent])),
    );
    return { rows: new Map(rows.map((row, i) => [row, matrix[i]])), basis: lightestBasis(view.field, matrix, effort) };
  });
}

function blocksAt<T>(survey: Survey, view: View<T>, effort?: Effort): FactorBlock<T>[] {
  return survey.factors.map(({ latents }) => blockOf(view, latents, effort));
}

function total<T>(blocks: readonly FactorBlock<T>[]): number {
  return sum(blocks.flatMap(({ basis }) => basis.weights));
}

function lightestMixedTotal<T>(survey: Survey, view: View<T>): number {
  const effort = effortFor(survey);
  const blocks = blocksAt(survey, view, effort);
  const mixed = new MixedVectors(view.field, blocks, view.budget, effort);
  // Adding the lightest vector of all to one of another factor always gives a mixed basis, though not a minimal vector.
  const lightest = Math.min(...blocks.map(({ basis }) => basis.weights[0]));
  const found = mixed.closest(lightest - 1);
  const margin = found ? found.weight - found.replaces.weight : lightest;
  if (margin > 0) return total(blocks) + margin;
  // Some lightest basis of all is mixed.
  const latentsOf = (whole: number[]) =>
    whole.flatMap((factor) => survey.factors[factor].latents).sort((a, b) => a - b);
  return total(mixed.wholes.map((whole) => blockOf(view, latentsOf(whole), effort)));
}

function sparsestBasis<T>(survey: Survey, view: View<T>, blocks: readonly FactorBlock<T>[]): LabelledMatrix | null {
  const size = survey.model.latents.length;
  if (size > 100) return null;
  const vectors = survey.factors.flatMap(({ name, latents }, factor) =>
    blocks[factor].basis.directions.map((direction, k) => ({
      label: latents.length > 1 ? `${name} #${k + 1}` : name,
      entries: new Map(readableDirection(view.field, direction).map((entry, i) => [latents[i], entry])),
    })),
  );
  return {
    caption: 'A basis without mixed vectors in which the Jacobian is sparsest.',
    rows: survey.model.latents.map(({ name }) => name),
    columns: vectors.map(({ label }) => label),
    values: survey.model.latents.map((_, latent) => vectors.map(({ entries }) => entries.get(latent) ?? 0)),
  };
}

function gapFailure<T>(survey: Survey, view: View<T>, { parts, weight, replaces }: MixedVector<T>): Failure {
  const { field } = view;
  const factors = parts.map(({ factor }) => survey.factors[factor]);
  const names = survey.latentNames(factors.flatMap(({ latents }) => latents));
  const mixed = readableDirection(
    field,
    parts.flatMap(({ vector }) => vector),
  );
  const replaced = blockOf(view, survey.factors[replaces.factor].latents).basis.directions[replaces.position];
  const pure = readableDirection(
    field,
    parts.flatMap(({ factor, vector }) => (factor === replaces.factor ? replaced : vector.map(() => field.zero))),
  );
  const comparison = weight === replaces.weight ? 'just as few as' : `fewer than the ${replaces.weight} of`;
  return {
    reason: `The mixed direction ${combinationText(mixed, names)} moves ${counted(weight, 'output')}, ${comparison} ${combinationText(pure, names)}, which it can replace.`,
    remedy: 'Give each of these factors more outputs of its own, or merge them.',
    witness: {
      factors: factors.map(({ name }) => name),
      latents: names.filter((_, i) => mixed[i] !== 0),
      value: weight,
      matrix: {
        caption: `The mixed direction moves ${counted(weight, 'output')}, and the unmixed one that it replaces ${replaces.weight}.`,
        rows: names,
        columns: ['mixed', 'replaces'],
        values: mixed.map((entry, i) => [entry, pure[i]]),
      },
    },
  };
}
