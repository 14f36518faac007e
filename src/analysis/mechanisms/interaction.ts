// How far from independent the factors are, in numbers. Trained weights are never exactly zero, so this says more than a verdict.
import type { Budget } from '../../math/budget.js';
import { ifEvaluable, type Point } from '../../model/evaluator.js';
import { imageOf } from '../../model/image.js';
import type { Interaction } from '../report.js';
import { rounded } from '../wording.js';
import type { Survey } from './survey.js';

/** Its matrices grow with the square of this. */
const MOST_FACTORS = 64;

export function interactionOf(survey: Survey, budget: Budget): Interaction | null {
  const { model, factors, factorOf, probe, source } = survey;
  if (factors.length > MOST_FACTORS) return null;
  const outputs = model.generator!.outputNames.length;
  /** Dense columns of the Jacobian, by default all of them, or `undefined` where there are no derivatives. */
  const jacobianAt = (point: Point, latents?: readonly number[]) =>
    source.ladder.inDoubles(budget, (field) => {
      const partials = latents?.map((latent) => [latent]);
      const columns = ifEvaluable(() =>
        partials ? source.columns(field, point, partials, budget) : survey.views.at(field, point, budget).rawJacobian(),
      );
      return columns?.map(({ rows, values }) => {
        const column = new Float64Array(outputs);
        rows.forEach((row, i) => (column[row] = field.toNumber(values[i])));
        return column;
      });
    });
  const normsOf = (jacobian: readonly Float64Array[]) =>
    factors.map(({ latents }) =>
      new Float64Array(outputs).map((_, row) => Math.hypot(...latents.map((latent) => jacobian[latent][row]))),
    );

  const seen = survey.points.slice(0, survey.isLinear ? 1 : -1).flatMap((point) => {
    const jacobian = jacobianAt(point);
    return jacobian ? [{ point, jacobian, norms: normsOf(jacobian) }] : [];
  });
  if (seen.length === 0) return null;
  budget.spend((seen.length * factors.length ** 2 * outputs) / 20);
  const products = factors.map((_, a) =>
    factors.map((_, b) => sum(seen, ({ norms }) => sum(norms[a], (norm, row) => norm * norms[b][row]))),
  );

  if (!products.flat().every(Number.isFinite)) return null;

  // Each factor in turn takes its values from the next point.
  const changes = factors.map(() => factors.map(() => ({ change: 0, size: 0 })));
  seen.slice(0, survey.isLinear ? 0 : 3).forEach(({ point, jacobian }, k) => {
    const target = seen[(k + 1) % seen.length].point.values;
    const sizes = jacobian.map((column) => sum(column, (entry) => entry ** 2));
    factors.forEach((_, moved) => {
      const there = probe.at(
        point.values.map((value, i) => (factorOf[i] === moved ? target[i] : value)),
        budget,
      );
      const affected = [...factorOf.keys()].filter((latent) =>
        [...source.dependencies([latent], budget)].some((other) => factorOf[other] === moved),
      );
      const after = there && jacobianAt(there, affected);
      if (!after) return;
      jacobian.forEach((before, latent) => {
        const [cell, column] = [changes[factorOf[latent]][moved], after[affected.indexOf(latent)]];
        if (column) cell.change += sum(column, (entry, row) => (entry - before[row]) ** 2);
        cell.size += sizes[latent] + (column ? sum(column, (entry) => entry ** 2) : sizes[latent]);
      });
    });
  });

  const ratio = (part: number, whole: number) => (whole > 0 ? rounded(part / whole, 6) : 0);
  return {
    contrast: rounded(sum(products, (row, a) => sum(row.slice(0, a), Number)) / seen.length),
    firstOrder: products.map((row, a) =>
      row.map((product, b) => ratio(product, Math.sqrt(products[a][a] * products[b][b]))),
    ),
    secondOrder: changes.map((row) => row.map(({ change, size }) => ratio(Math.sqrt(change), Math.sqrt(2 * size)))),
    influence: seen[0].norms.map((norms) => Array.from(norms, (norm) => rounded(norm, 3))),
    image: imageOf(model.generator!),
  };
}

function sum<T>(items: ArrayLike<T>, valueOf: (item: T, position: number) => number): number {
  let total = 0;
  for (let i = 0; i < items.length; i++) total += valueOf(items[i], i);
  return total;
}
