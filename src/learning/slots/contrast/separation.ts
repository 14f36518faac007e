// How well the decoder's gradients set the slots apart. The contrast alone does not say: true overlap raises it too.
import { Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import { sum } from '../../../math/totals.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { eigenOf } from '../../training/eigen.js';
import { pairsOf, rivalSplit } from './basis-search.js';
import { Gradients } from './gradients.js';

/** A figure at the pair of slots where it is worst. */
export interface WorstPair {
  readonly value: number;
  readonly a: number;
  readonly b: number;
}

/** The mean outer product of each output's gradients. The rows go through the outputs point after point. */
export function outputMoments({ values, latents, count }: Gradients, outputs: number): Matrix[] {
  const points = count / outputs;
  return range(outputs).map((output) => {
    const own = new Float64Array(points * latents);
    for (let point = 0; point < points; point++) {
      const start = (point * outputs + output) * latents;
      own.set(values.subarray(start, start + latents), point * latents);
    }
    return new Gradients(own, latents).moments().div(points);
  });
}

/** A few outputs can be blind to a slot by chance, so those that count must hold this share of the other's energy. */
const LEAST_SHARE = 0.15;

/**
 * If slot a has taken in a share of slot b, then every output that a moves is moved by b as well. So the outputs on
 * which b has the least effect bound that share, provided that they show all directions of a.
 */
export function mixing(moments: readonly Matrix[], slots: readonly number[]): WorstPair {
  const members = consecutiveSlots(slots);
  const energies = members.map((slot) => moments.map((moment) => sum(slot.map((i) => moment.get(i, i)))));
  function bound(a: number, b: number): number {
    const ratios = energies[b].map((energy, output) => (energy + 1e-12) / energies[a][output]);
    const enough = LEAST_SHARE * sum(energies[a]);
    const seen = new Matrix(slots[a], slots[a]);
    let [least, stray] = [1, 0];
    range(ratios.length)
      .sort((m, n) => ratios[m] - ratios[n])
      .forEach((output, before) => {
        seen.add(moments[output].selection(members[a], members[a]));
        stray += energies[b][output];
        // Any linear mixing has a basis that gives a slot as many outputs of its own as it has latents.
        if (before < slots[a] || seen.trace() < enough || stray >= least * seen.trace()) return;
        least = Math.min(least, stray / (slots[a] * Math.max(1e-20, eigenOf(seen).values.at(-1)!)));
      });
    return least;
  }
  return pairsOf(slots)
    .flatMap(({ a, b }) => [
      { value: bound(a, b), a, b },
      { value: bound(b, a), a: b, b: a },
    ])
    .reduce((worst, pair) => (pair.value > worst.value ? pair : worst));
}

/** By how much the contrast of two slots rises under the best other split of their latents. */
export function margin(gradients: Gradients, slots: readonly number[], random: Random): WorstPair {
  const rows = gradients.sample(300 * gradients.latents, random);
  const identity = Matrix.eye(rows.latents);
  return pairsOf(slots)
    .map(({ a, b, sizes, latents }) => {
      const joint = rows.along(identity.subMatrixColumn(latents));
      return { value: rivalSplit(joint, sizes, random).margin, a, b };
    })
    .reduce((worst, pair) => (pair.value < worst.value ? pair : worst));
}
