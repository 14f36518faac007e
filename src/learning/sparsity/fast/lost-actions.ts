// An on/off action that the graph leaves without edges must not move the data. Held-out windows can show that it does,
// even if its effect is faint and the latents are bent.
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import { mean } from '../../../math/totals.js';
import type { Contrast } from './contrasts.js';
import type { Transitions } from './fitting.js';
import type { Problem } from './problem.js';

/** In standard errors. */
const BEYOND_CHANCE = 6;
const LEAST_WINDOWS = 30;

export interface HeldOut extends Transitions {
  /** A mechanism with every edge. */
  readonly predict: (causes: Float32Array) => Promise<Float32Array>;
}

/** How many flags have no edge, though their true setting predicts some latent better than the other setting does. */
export async function countLostActions(
  { latents, lags, actions, causes: width }: Pick<Problem, 'latents' | 'lags' | 'actions' | 'causes'>,
  contrasts: readonly Contrast[],
  actionGraph: readonly (readonly number[])[],
  { causes, effects, predict }: HeldOut,
  random: Random,
): Promise<number> {
  const hasEdge = (action?: number) => action !== undefined && actionGraph.some((row) => row[action] === 1);
  const windows = range(effects.length / latents);
  const settingOf = (table: Float32Array, window: number) =>
    table.subarray(window * width + lags * latents, window * width + lags * latents + actions);
  const lost = new Set<number>();
  for (const contrast of contrasts.filter(({ action, against }) => !hasEdge(action) && !hasEdge(against))) {
    const pair = [causes.slice(), causes.slice()];
    for (const window of windows) contrast.set(settingOf(pair[0], window), settingOf(pair[1], window), random);
    const predicted = [await predict(pair[0]), await predict(pair[1])];
    // Both settings must win where they are the true one, or the mechanism may merely know one of them better.
    const sides = pair
      .map((table, side) => ({
        side,
        own: windows.filter((window) => settingOf(table, window).join() === settingOf(causes, window).join()),
      }))
      .filter(({ own }) => own.length >= LEAST_WINDOWS);
    const isMoved = (latent: number) =>
      sides.every(({ side, own }) => {
        const error = (from: number, at: number) => (effects[at] - predicted[from][at]) ** 2;
        const gains = own.map((window) => window * latents + latent).map((at) => error(1 - side, at) - error(side, at));
        return standardErrors(gains) > BEYOND_CHANCE;
      });
    if (sides.length === 2 && range(latents).some(isMoved)) lost.add(contrast.action);
  }
  return lost.size;
}

/** How far the mean lies above zero. */
function standardErrors(values: readonly number[]): number {
  const centre = mean(values);
  return centre / Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / values.length);
}
