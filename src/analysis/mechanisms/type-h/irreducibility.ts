// Type H_n irreducibility: a factor's derivatives of order n do not vanish, and no basis makes them block diagonal.
import type { Matrix } from '../../../math/arithmetic/elimination.js';
import type { Budget } from '../../../math/budget.js';
import type { Verdict } from '../../report.js';
import { partialsOf, type Partial } from '../generator-source.js';
import { splitFailure, type Splitter } from '../splits.js';
import type { Failure, Survey } from '../survey.js';
import type { View } from '../view.js';
import { splitForms } from './centre.js';
import { ownPartials } from './partials.js';

export function irreducibleH(survey: Survey, order: number, budget: Budget): Verdict {
  const own = ownPartials(survey, order, budget);
  const failureAt = <T>(view: View<T>): Failure | undefined => {
    view.columns(own.flat());
    for (const [position, factor] of survey.factors.entries()) {
      const forms = formsOf(view, factor.latents, own[position]);
      const entries = forms.flat(2);
      if (
        !entries.some((entry) => view.field.isCertainlyNonzero(entry)) &&
        entries.every((entry) => view.field.sign(entry) === 0)
      ) {
        const degree = order === 2 ? 'linear' : `of degree below ${order}`;
        return {
          reason: `All derivatives of order ${order} within ${factor.name} vanish: the generator is ${survey.source.isPiecewise ? 'piecewise ' : ''}${degree} in it.`,
          remedy: `Add an output that is smooth and not ${degree} in ${factor.name}.`,
          witness: { factors: [factor.name], latents: survey.latentNames(factor.latents), value: 0 },
        };
      }
      const split = splitForms(view.field, forms, factor.latents.length, view.budget);
      if (split) return splitFailure(survey, factor, split, `do not interact at order ${order}`);
    }
    return undefined;
  };
  return survey.everywhere(
    { claim: `No factor vanishes or splits at order ${order}`, points: survey.pointsFor(own.flat().length), failureAt },
    budget,
  );
}

export function splitterH(survey: Survey, order: number): Splitter {
  return (view, latents) => {
    const partials = [...partialsOf(survey.source, order, view.budget)].filter(
      (partial) => partial.filter((latent) => latents.includes(latent)).length > 1,
    );
    return splitForms(view.field, formsOf(view, latents, partials), latents.length, view.budget);
  };
}

/** One symmetric matrix over the latents for each output and each choice of the other directions. */
function formsOf<T>(view: View<T>, latents: readonly number[], partials: readonly Partial[]): Matrix<T>[] {
  const forms = new Map<string, T[][]>();
  view.columns(partials).forEach(({ rows, values }, p) => {
    const partial = partials[p];
    const done = new Set<string>();
    partial.forEach((second, j) =>
      partial.slice(0, j).forEach((first, i) => {
        const [a, b, rest] = [
          latents.indexOf(first),
          latents.indexOf(second),
          partial.toSpliced(j, 1).toSpliced(i, 1).join(),
        ];
        if (a < 0 || b < 0 || done.has(rest)) return;
        done.add(rest);
        view.budget.spend(rows.length * latents.length);
        rows.forEach((row, k) => {
          const key = `${row} ${rest}`;
          if (!forms.has(key))
            forms.set(
              key,
              latents.map(() => latents.map(() => view.field.zero)),
            );
          forms.get(key)![a][b] = forms.get(key)![b][a] = values[k];
        });
      }),
    );
  });
  return [...forms.values()];
}
