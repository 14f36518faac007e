// The size of each possible edge's effect.
import { range } from '../../../math/partition.js';
import type { Graphs } from '../../estimator.js';
import type { Contrast } from './contrasts.js';
import { entryOf, type Sensitivities } from './sensitivities.js';

/** The typical size of each edge's effect, in standard deviations of the child for one of the parent. */
export function edgeEffects(sensitivities: Sensitivities, contrasts: readonly Contrast[], actions: number): Graphs {
  const { latents, lags, samples } = sensitivities;
  // The mean size and not the root mean square, because the networks' errors gather in a few samples.
  const size = (latent: number, column: number, less = 0) =>
    entryOf(sensitivities, latent, column).reduce((sum, value) => sum + Math.abs(value - less), 0) / samples;
  const overLags = (count: number, effect: (lag: number) => number) => Math.max(0, ...range(count).map(effect));

  const action = range(latents).map((latent) => {
    const sizes = contrasts.map((_, c) =>
      overLags(Math.max(1, lags), (lag) => size(latent, lags * latents + lag * contrasts.length + c)),
    );
    const involving = (regime: number) =>
      range(contrasts.length).filter((c) => contrasts[c].action === regime || contrasts[c].against === regime);
    const otherIn = (c: number, regime: number) =>
      contrasts[c].action === regime ? contrasts[c].against : contrasts[c].action;
    return range(actions).map((regime) => {
      const own = involving(regime);
      if (otherIn(own[0], regime) === undefined) return sizes[own[0]];
      // Without a control, the regime that differs least from the others stands in for one.
      const group = [regime, ...own.map((c) => otherIn(c, regime)!)].sort((a, b) => a - b);
      const distances = group.map((other) => involving(other).reduce((sum, c) => sum + Math.sqrt(sizes[c]), 0));
      const control = group[distances.indexOf(Math.min(...distances))];
      return control === regime
        ? Math.min(...own.map((c) => sizes[c]))
        : sizes[own.find((c) => otherIn(c, regime) === control)!];
    });
  });

  // Slow latents mostly persist. That would dwarf all other effects, so it counts no more than the largest change.
  const effect = (i: number, j: number, persistence: number) =>
    overLags(lags, (lag) => size(i, lag * latents + j, i === j && lag === lags - 1 ? persistence : 0));
  const largest = Math.max(
    ...action.flat(),
    ...range(latents).flatMap((i) => range(latents).map((j) => effect(i, j, 1))),
  );
  return { time: range(latents).map((i) => range(latents).map((j) => Math.min(largest, effect(i, j, 0)))), action };
}

/**
 * How many latents have no action, and only time edges, in and out, whose derivatives vary hardly more than those of
 * dropped edges. Sparsity cannot tell such latents apart: a linear map is sparsest in its eigenbasis.
 */
export function countLinearLatents(sensitivities: Sensitivities, { time, action }: Graphs): number {
  const { latents, lags, samples } = sensitivities;
  const entries = range(latents).flatMap((child) =>
    range(lags * latents).map((column) => {
      const values = entryOf(sensitivities, child, column);
      const mean = values.reduce((a, b) => a + b) / samples;
      const variation = values.reduce((sum, value) => sum + Math.abs(value - mean), 0) / samples;
      return { child, parent: column % latents, variation };
    }),
  );
  const dropped = entries.filter(({ child, parent }) => !time[child][parent]);
  const background = Math.max(1e-3, ...dropped.map(({ variation }) => variation));
  const curved = entries.filter(({ variation }) => variation > 2 * background);
  const isCurved = (i: number) => curved.some(({ child, parent }) => child === i || parent === i);
  return range(latents).filter((i) => lags > 0 && !action[i].includes(1) && !isCurved(i)).length;
}
