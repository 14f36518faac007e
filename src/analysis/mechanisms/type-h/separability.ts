// Separability of order n: no factor's n-th derivatives can be made from the other factors' and the lower orders.
import { dot, readableDirection } from '../../../math/arithmetic/arithmetic.js';
import { transpose } from '../../../math/arithmetic/elimination.js';
import { certifiesFullRank } from '../../../math/arithmetic/rank-certificate.js';
import type { Budget } from '../../../math/budget.js';
import { range } from '../../../math/partition.js';
import type { Verdict } from '../../report.js';
import { combinationText, counted } from '../../wording.js';
import {
  areClearlyIndependent,
  basisAmong,
  dependencyAmong,
  nonzeroEntries,
  sideBySide,
  type Column,
} from '../../../math/arithmetic/columns.js';
import { partialsOf, type Partial } from '../generator-source.js';
import type { Failure, Survey } from '../survey.js';
import type { View } from '../view.js';
import { ownPartials, partialName } from './partials.js';

const MOST_OUTPUTS_SHOWN = 24;

export function separability(survey: Survey, order: number, budget: Budget): Verdict {
  const own = ownPartials(survey, order, budget);
  if (own.every((partials) => partials.length === 0))
    return survey.proved(`The factors have no derivatives of order ${order}.`);
  const lower = range(order - 1).flatMap((below) => [...partialsOf(survey.source, below + 1, budget)]);
  const claim = `Each factor's derivatives of order ${order} are independent of the other factors' and of the lower orders`;
  return survey.everywhere(
    { claim, points: survey.pointsFor(own.flat().length), failureAt: (view) => overlap(survey, view, [...own, lower]) },
    budget,
  );
}

/** The condition holds for every factor at once exactly when the spans of all these families form a direct sum. */
function overlap<T>(survey: Survey, view: View<T>, families: readonly (readonly Partial[])[]): Failure | undefined {
  const { field, budget } = view;
  view.columns(families.flat());
  const nonzero = families.map((partials, family) =>
    view
      .columns(partials)
      .map((column, i) => ({ family, partial: partials[i], column }))
      .filter(
        ({ column }) =>
          column.values.some((value) => field.isCertainlyNonzero(value)) ||
          nonzeroEntries(field, column).rows.length > 0,
      ),
  );
  const columnsOf = (members: (typeof nonzero)[number]) => members.map(({ column }) => column);
  if (
    nonzero.slice(0, -1).every(({ length }) => length === 0) ||
    areClearlyIndependent(field, columnsOf(nonzero.flat()), budget)
  )
    return undefined;
  const crowded = noRoomLeft(
    survey,
    view,
    nonzero[nonzero.length - 1].map(({ column }) => column),
    nonzero.slice(0, -1).flat(),
  );
  if (crowded) return crowded;
  const bases = nonzero.flatMap((members) => basisAmong(field, columnsOf(members), budget).map((i) => members[i]));
  const dependency = dependencyAmong(field, columnsOf(bases), budget);
  if (!dependency) return undefined;

  const weights = readableDirection(field, dependency);
  const { family } = bases[weights.findIndex((weight) => weight !== 0)];
  const labels = bases.map(({ partial }) => partialName(survey, partial, 'g'));
  const side = (sign: number) =>
    combinationText(
      weights.map((weight, i) => ((bases[i].family === family) === sign > 0 ? sign * weight : 0)),
      labels,
    );
  const formula = `${side(1)} = ${side(-1)}`;
  const { rows, matrix } = sideBySide(field.zero, columnsOf(bases.filter((member) => member.family === family)));
  const ownWeights = dependency.filter((_, i) => bases[i].family === family);
  const image = matrix.map((row) => dot(field, row, ownWeights));
  const reason = `The derivatives of ${survey.factors[family].name} can be made from others${formula.length < 80 ? `: ${formula}` : ''}.`;
  return failure(survey, view, family, { rows, values: image }, reason, formula);
}

/** With few outputs, the lower orders alone span them all, which takes no elimination to see. */
function noRoomLeft<T>(
  survey: Survey,
  view: View<T>,
  lower: readonly Column<T>[],
  own: readonly { family: number; column: Column<T> }[],
): Failure | undefined {
  const { rows, matrix } = sideBySide(view.field.zero, lower);
  if (rows.length === 0 || rows.length > lower.length || !certifiesFullRank(view.field, transpose(matrix), view.budget))
    return undefined;
  const spanned = new Set(rows);
  const inside = own.find(({ column }) => column.rows.every((row) => spanned.has(row)));
  const reason = `The lower orders already span all ${counted(rows.length, 'output')}, so the derivatives of ${inside && survey.factors[inside.family].name} add nothing.`;
  return inside && failure(survey, view, inside.family, inside.column, reason);
}

function failure<T>(
  survey: Survey,
  { field }: View<T>,
  factor: number,
  { rows, values }: Column<T>,
  reason: string,
  formula?: string,
): Failure {
  const common = values.some((entry) => field.isCertainlyNonzero(entry)) ? readableDirection(field, values) : [];
  const shown = [...common.keys()].filter((i) => common[i] !== 0).slice(0, MOST_OUTPUTS_SHOWN);
  const outputs = shown.map((i) => survey.outputName(rows[i]));
  const { name } = survey.factors[factor];
  const matrix = {
    caption: 'A vector of outputs that lies in both spans.',
    rows: outputs,
    columns: ['common'],
    values: shown.map((i) => [common[i]]),
  };
  return {
    reason,
    remedy: `Add outputs in which ${name} alone is nonlinear; there must be room for all derivatives to be independent.`,
    witness: { factors: [name], outputs, formula, matrix },
  };
}
