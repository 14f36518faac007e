// Whether the Jacobian has full column rank, and where it does not.
import { readableDirection } from '../../math/arithmetic/arithmetic.js';
import { determinantSign } from '../../math/arithmetic/elimination.js';
import { withinBudget, type Budget } from '../../math/budget.js';
import { groupsSharingMembers } from '../../math/partition.js';
import { ifEvaluable, type Point } from '../../model/evaluator.js';
import type { MechanismsReport, Verdict } from '../report.js';
import { attempt } from '../verdicts.js';
import { combinationText, listed } from '../wording.js';
import { dependencyAmong, keepEntries, sideBySide } from '../../math/arithmetic/columns.js';
import type { Failure, Survey } from './survey.js';
import type { View } from './view.js';

const CLAIM = 'The Jacobian has full column rank';
const BISECTIONS = 24;

/** A direction in which the latents can move without changing any output. */
export function blindDirection<T>(view: View<T>): T[] | undefined {
  return view.remember('blind', () => dependencyAmong(view.field, view.jacobian(), view.budget));
}

export function fullRank(survey: Survey, budget: Budget): Pick<MechanismsReport, 'fullRank' | 'rankLoss'> {
  const verdict = survey.everywhere({ claim: CLAIM, failureAt: (view) => rankFailure(survey, view) }, budget);
  if (verdict.status === 'holds') {
    const better =
      verdict.evidence === 'sampled'
        ? withinBudget(() => linearPartSuffices(survey, budget) ?? fold(survey, budget))
        : undefined;
    return { fullRank: better ?? verdict, rankLoss: { points: 0, of: survey.points.length } };
  }
  const lost = attempt(
    () => [...survey.each(survey.points, budget.share(1 / 2), (view) => blindDirection(view) !== undefined)],
    () => undefined,
  );
  if (!lost) return { fullRank: verdict, rankLoss: null };
  const rankLoss = { points: lost.filter(Boolean).length, of: lost.length };
  const isPartial =
    rankLoss.points < rankLoss.of &&
    verdict.witness?.point &&
    Object.values(verdict.witness.point).some((value) => value !== 0);
  if (!isPartial) return { fullRank: verdict, rankLoss };
  const reason = `${verdict.reason} The rank is lost at ${rankLoss.points} of ${rankLoss.of} points, as when one object hides another.`;
  return {
    fullRank: {
      ...verdict,
      reason,
      remedy: "Leave that region out with 'where', or add outputs that show what is hidden there.",
    },
    rankLoss,
  };
}

function rankFailure<T>(survey: Survey, view: View<T>): Failure | undefined {
  const blind = blindDirection(view);
  if (!blind) return undefined;
  const direction = readableDirection(view.field, blind);
  const moved = [...direction.keys()].filter((latent) => direction[latent] !== 0);
  const [latents, weights] = [survey.latentNames(moved), moved.map((latent) => direction[latent])];
  const along =
    moved.length <= 6 ? `the direction ${combinationText(weights, latents)}` : `a combination of ${listed(latents)}`;
  return {
    reason: `No output changes ${moved.length === 1 ? `with ${latents[0]}` : `along ${along}`}.`,
    remedy: `Add outputs that show ${moved.length === 1 ? 'it' : 'this direction'}, or use fewer latents.`,
    witness: {
      latents,
      matrix: {
        caption: 'The Jacobian maps this direction to zero.',
        rows: latents,
        columns: ['direction'],
        values: weights.map((weight) => [weight]),
      },
    },
  };
}

/** Outputs that are linear in the latents have the same rank everywhere. */
function linearPartSuffices(survey: Survey, budget: Budget): Verdict | undefined {
  const { source, bench } = survey;
  if (!source.symbolic) return undefined;
  const slopes = survey.model.latents.map((_, latent) => source.symbolic!.nodes([latent], budget));
  const curved = new Set(
    slopes.flatMap((column) => keepEntries(column, (node) => bench.derivatives.variablesIn(node).length > 0).rows),
  );
  const suffices = source.ladder.inDoubles(budget, (field) => {
    const linear = survey.views
      .at(field, survey.points[0], budget)
      .jacobian()
      .map((column) => keepEntries(column, (_, row) => !curved.has(row)));
    return attempt(
      () => dependencyAmong(field, linear, budget) === undefined,
      () => false,
    );
  });
  return suffices ? survey.proved(`${CLAIM}, since its linear outputs alone have.`) : undefined;
}

/**
 * Where some latents have just as many outputs, the determinant is continuous or jumps at a kink. If its sign differs
 * at two points, the generator folds over between them, on a set too thin for any random point to hit.
 */
function fold(survey: Survey, budget: Budget): Verdict | undefined {
  const { model, source, probe } = survey;
  if (!source.symbolic?.isContinuous || model.constraints.length > 0 || probe.undefinedAt) return undefined;
  const supports = model.latents.map((_, latent) => source.symbolic!.nodes([latent], budget).rows);
  for (const latents of groupsSharingMembers(supports)) {
    if (new Set(latents.flatMap((latent) => supports[latent])).size !== latents.length) continue;
    const signAt = (point: Point) =>
      source.ladder.inDoubles(budget, (field) => {
        const columns = ifEvaluable(() =>
          source.columns(
            field,
            point,
            latents.map((latent) => [latent]),
            budget,
          ),
        );
        return columns ? determinantSign(field, sideBySide(field.zero, columns).matrix) : 0;
      });
    const signs = survey.points.map(signAt);
    let [above, below] = [survey.points[signs.indexOf(1)], survey.points[signs.indexOf(-1)]];
    if (!above || !below) continue;
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = probe.at(
        above.values.map((value, i) => (value + below.values[i]) / 2),
        budget,
      );
      if (!middle) return undefined;
      if (signAt(middle) > 0) above = middle;
      else below = middle;
    }
    const names = survey.latentNames(latents);
    const reason = `The determinant for ${listed(names)} changes sign, so the generator folds over and different latents give the same outputs.`;
    return survey.refutedAt(
      below,
      { reason, witness: { latents: names }, remedy: 'Keep the domain on one side of the fold, or add an output.' },
      true,
    );
  }
  return undefined;
}
