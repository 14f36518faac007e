// Which methods to offer for a model or a data set, the likeliest first.
import type { Report } from '../analysis/report.js';
import { splitElement } from '../language/names.js';
import { imageOfShape } from '../model/image.js';
import { LEAST_SIDE } from './data/frame-layout.js';
import type { Method } from './methods.js';

export interface Offer {
  readonly method: Method;
  /** Why it may not work here. */
  readonly doubt?: string;
}

export interface DataOutline {
  /** Of the observations, with the samples first. */
  readonly shape: readonly number[];
  readonly hasActions: boolean;
}

/** A slot is a factor of the generator, and there is nothing to separate in just one. */
export function hasSlots({ mechanisms }: Pick<Report, 'mechanisms'>): boolean {
  return (mechanisms?.factors.length ?? 0) > 1;
}

export function methodsForModel(report: Report): Offer[] {
  const graph: Offer[] = report.sparsity ? [{ method: 'sparsity' }] : [];
  if (!hasSlots(report)) return graph;
  const { types, interaction, outputs } = report.mechanisms!;
  const doubt = types.H2.independent.status === 'fails' ? 'this generator is not a sum over its factors' : undefined;
  const slots: Offer[] = [{ method: 'contrast' }, { method: 'additive', doubt }];
  // Until the slow checks have ended, the last output's indices tell the shape.
  const image = interaction?.image ?? imageOfShape(splitElement(outputs[outputs.length - 1])?.indices ?? []);
  if (image && Math.min(image.height, image.width) >= LEAST_SIDE && !doubt) slots.reverse();
  return [...graph, ...slots];
}

export function methodsForData({ shape, hasActions }: DataOutline): Offer[] {
  const methods: Method[] =
    shape.length > 3
      ? ['additive', 'contrast']
      : [...(hasActions || shape.length === 3 ? (['sparsity'] as const) : []), 'contrast', 'additive'];
  return methods.map((method) => ({ method }));
}
