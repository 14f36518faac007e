// Which higher derivatives belong to which factor, and what to call them.
import type { Budget } from '../../../math/budget.js';
import { groupBy } from '../../../math/partition.js';
import { partialsOf, type Partial } from '../generator-source.js';
import type { Survey } from '../survey.js';

/** For each factor, the derivatives of this order with at least two directions in it. The rest range over all latents. */
export function ownPartials(survey: Survey, order: number, budget: Budget): Partial[][] {
  const own = survey.factors.map((): Partial[] => []);
  for (const partial of partialsOf(survey.source, order, budget)) {
    for (const [factor, latents] of groupBy(partial, (latent) => survey.factorOf[latent]))
      if (latents.length > 1) own[factor].push(partial);
  }
  return own;
}

/** `∂²x/∂a∂b` */
export function partialName(survey: Survey, partial: Partial, output: string): string {
  const power =
    partial.length === 1 ? '' : [...String(partial.length)].map((digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)]).join('');
  return `∂${power}${output}/${survey
    .latentNames(partial)
    .map((name) => `∂${name}`)
    .join('')}`;
}
