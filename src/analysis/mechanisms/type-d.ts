// Type D: different factors move disjoint sets of outputs.
import { Imprecise, readableDirection, supportOf } from '../../math/arithmetic/arithmetic.js';
import { identity, invert, nullSpace, reduce, transpose } from '../../math/arithmetic/elimination.js';
import { withinBudget, type Budget } from '../../math/budget.js';
import { Partition } from '../../math/partition.js';
import type { Verdict } from '../report.js';
import { rounded } from '../wording.js';
import { sideBySide } from '../../math/arithmetic/columns.js';
import { irreducibility, type Split } from './splits.js';
import type { Survey } from './survey.js';
import type { View } from './view.js';
import { independence, overlapsAt, type ColumnRelation } from './type-graph.js';

export const MEETING_SUPPORTS: ColumnRelation = {
  claim: 'No output changes with two factors',
  failsByNonzero: true,
  pairs: (view, isWanted) => overlapsAt(view).shared.flatMap(([a, b]) => (isWanted(a, b) ? [[a, b] as const] : [])),
  failure(survey, view, pair) {
    const [first, second] = pair.map((latent) => overlapsAt(view).supports[latent]);
    const inSecond = new Set(second);
    const shared = first.filter((row) => inSecond.has(row));
    const slopeAt = (row: number, latent: number) =>
      view.jacobian()[latent].values[view.jacobian()[latent].rows.indexOf(row)];
    // The output where both matter most is the one that a reader can check.
    const weight = (row: number) => Math.min(...pair.map((latent) => view.field.log2Size(slopeAt(row, latent))));
    const row = shared.map((candidate) => [candidate, weight(candidate)]).reduce((a, b) => (b[1] > a[1] ? b : a))[0];
    const [output, latents] = [survey.outputName(row), survey.latentNames(pair)];
    const values = [pair.map((latent) => rounded(view.field.toNumber(slopeAt(row, latent))))];
    return {
      reason: `${output} changes with both ${latents[0]} and ${latents[1]}.`,
      remedy: 'Merge their factors, keep them on separate outputs, or rely on Type M, S or H, which allow overlap.',
      witness: {
        outputs: [output],
        matrix: { caption: 'Two nonzero derivatives of one output.', rows: [output], columns: latents, values },
      },
    };
  },
};

export function independentD(survey: Survey, budget: Budget): Verdict {
  const verdict = independence(survey, MEETING_SUPPORTS, budget);
  const isProvable =
    verdict.evidence === 'sampled' &&
    verdict.status === 'holds' &&
    withinBudget(() => isDisjointByFormula(survey, budget));
  return isProvable ? survey.proved(`${MEETING_SUPPORTS.claim}.`) : verdict;
}

function isDisjointByFormula({ source: { symbolic }, factorOf }: Survey, budget: Budget): boolean {
  const owners = new Map<number, number>();
  const claim = (row: number, factor: number) => (owners.get(row) ?? owners.set(row, factor).get(row)) === factor;
  return (
    symbolic !== undefined &&
    factorOf.every((factor, latent) => symbolic.unprovedNodes([latent], budget).rows.every((row) => claim(row, factor)))
  );
}

export function irreducibleD(survey: Survey, budget: Budget): Verdict {
  return irreducibility(survey, splitD, 'move separate outputs', budget);
}

/** Takes a basis among the rows and writes every row in it: the parts are the basis rows that appear together. */
export function splitD<T>(view: View<T>, latents: readonly number[]): Split | undefined {
  const { field } = view;
  const size = latents.length;
  const { matrix } = sideBySide(
    field.zero,
    latents.map((latent) => view.jacobian()[latent]),
  );
  const { rows, pivots } = reduce(field, transpose(matrix));
  const readable = (vector: readonly T[]) => readableDirection(field, vector);
  if (pivots.length < size) {
    // A direction that moves nothing splits off from any complement.
    const [blind] = nullSpace(field, matrix, size);
    const pivot = blind.findIndex((entry) => field.isCertainlyNonzero(entry));
    return [[readable(blind)], identity(field, size).toSpliced(pivot, 1).map(readable)];
  }
  const coordinates = transpose(rows);
  const partition = new Partition(size);
  for (const row of coordinates) partition.join([...row.keys()].filter((k) => field.isCertainlyNonzero(row[k])));
  if (partition.count === 1) return undefined;
  for (const row of coordinates) partition.join(supportOf(field, row));
  const inverse = invert(
    field,
    pivots.map((row) => matrix[row]),
  );
  if (!inverse) throw new Imprecise();
  const directions = transpose(inverse);
  return partition.groups().map((group) => group.map((k) => readable(directions[k])));
}
