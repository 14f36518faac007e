// A piecewise-linear function has zero Hessians almost everywhere, additive or not: its interactions sit on the kinks.
// Differences of the Jacobian over finite steps see those.
import type { Budget } from '../../../math/budget.js';
import { range } from '../../../math/partition.js';
import { toNumber } from '../../../math/rational.js';
import type { Point } from '../../../model/evaluator.js';
import { keepEntries, nonzeroEntries, sideBySide, type Column } from '../../../math/arithmetic/columns.js';
import type { Survey } from '../survey.js';
import type { View } from '../view.js';
import { log2Largest } from '../tolerance.js';

const NOISE_BITS = 20;

/** The change of one Jacobian column when some other latents take a step, differenced again along further steps. */
export interface Jump<T> {
  readonly latent: number;
  readonly stepped: readonly number[];
  readonly change: Column<T>;
  /** The point, and the steps taken from it. */
  readonly start: Point;
  readonly steps: readonly (readonly number[])[];
}

/** The nonzero differences of order `order - 1` of the wanted columns, from this point towards others of the survey.
 * Each of the `groups` of latents takes the first step in turn. */
export function* jumpsAt<T>(
  survey: Survey,
  view: View<T>,
  order: number,
  groups: readonly (readonly number[])[],
  isWanted: (latent: number, stepped: readonly number[]) => boolean,
): Generator<Jump<T>> {
  const { field } = view;
  const latents = range(survey.model.latents.length);
  const { source } = survey;
  const known = new Map<string, Column<T>[]>();
  /** Holds at least the wanted columns. */
  const jacobianAt = (point: Point, wanted: readonly number[]) => {
    const key = point.values.join();
    const jacobian = known.get(key) ?? known.set(key, []).get(key)!;
    const missing = wanted.filter((latent) => !jacobian[latent]);
    const partials = missing.map((latent) => [latent]);
    const fresh = missing.length > 0 ? source.columns(field, point, partials, view.budget) : [];
    fresh.forEach((column, k) => (jacobian[missing[k]] = column));
    return jacobian;
  };
  const reads = latents.map((latent) => new Set(source.dependencies([latent], view.budget)));
  for (const stepped of groups) {
    // A column that mentions none of the stepped latents cannot change.
    const wanted = latents.filter(
      (latent) =>
        !stepped.includes(latent) && stepped.some((other) => reads[latent].has(other)) && isWanted(latent, stepped),
    );
    const box = wanted.length > 0 ? boxFrom(survey, view.point, stepped, order - 1, view.budget) : undefined;
    if (!box) continue;
    const jacobians = box.corners.map((corner) => jacobianAt(corner, wanted));
    for (const latent of wanted) {
      const columns = jacobians.map((jacobian) => jacobian[latent]);
      const { rows, matrix } = sideBySide(field.zero, columns);
      const values = matrix.map((entries) => {
        // Corner k has taken the steps of its binary digits, so each halving differences along one step.
        while (entries.length > 1)
          entries = range(entries.length / 2).map((k) => field.add(entries[2 * k + 1], field.negate(entries[2 * k])));
        return entries[0];
      });
      const scale = Math.max(...columns.map((column) => log2Largest(field, column)));
      // A large generator gets no more digits, so a difference of small entries is judged against their whole column.
      const isNoise = (value: T) =>
        source.isLarge && !field.isCertainlyNonzero(value) && field.log2Size(value) < scale - NOISE_BITS;
      const change = nonzeroEntries(
        field,
        view.tolerance.below(
          field,
          keepEntries({ rows, values }, (value) => !isNoise(value)),
          scale,
        ),
      );
      if (change.rows.length > 0) yield { latent, stepped, change, start: box.corners[0], steps: box.steps };
    }
  }
}

/** The corners of a box in the domain whose first edge runs along the stepped latents. On a grid, so that they add up exactly. */
function boxFrom(survey: Survey, point: Point, stepped: readonly number[], edges: number, budget: Budget) {
  const { model, probe, points } = survey;
  const units = model.latents.map(({ domain }, i) => {
    const scale =
      domain.kind === 'interval' ? toNumber(domain.high.sub(domain.low)) : Math.max(1, Math.abs(point.values[i]));
    return 10 ** (Math.floor(Math.log10(scale)) - 3);
  });
  const onGrid = (value: number, i: number) => Number((Math.round(value / units[i]) * units[i]).toPrecision(14));
  const shifted = (values: Float64Array, step: readonly number[], by = 1) =>
    values.map((value, i) => (i < units.length ? onGrid(value + by * step[i], i) : value));
  const start = shifted(point.values, units, 0);
  const targets = range(edges).map((k) => points[(points.indexOf(point) + k + 1) % points.length].values);
  for (let length = 1 / edges; length > 1 / (20 * edges); length /= 2) {
    const steps = targets.map((target, k) =>
      units.map((_, i) => (k > 0 || stepped.includes(i) ? onGrid(length * (target[i] - start[i]), i) : 0)),
    );
    budget.spend(2 ** edges * 100);
    const wanted = steps.reduce(
      (corners, step) => [...corners, ...corners.map((corner) => shifted(corner, step))],
      [start],
    );
    const corners = wanted
      .flatMap((values) => probe.at(values, budget) ?? [])
      .filter((corner, k) => corner.values.every((value, i) => value === wanted[k][i]));
    // A box that reaches across what `where` forbids says nothing about the domain.
    const isInside = () =>
      steps.every((step) => [0.2, 0.4, 0.6, 0.8].every((part) => probe.at(shifted(start, step, part), budget)));
    if (corners.length === wanted.length && (model.constraints.length === 0 || isInside())) return { corners, steps };
  }
  return undefined;
}
