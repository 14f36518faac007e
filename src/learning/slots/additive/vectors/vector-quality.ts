// The reasons not to rely on a fit of vectors. All figures are of standardised columns.
import { Matrix, QrDecomposition } from 'ml-matrix';
import { sum } from '../../../../math/totals.js';
import { columnScales } from '../../../column-scales.js';
import type { Engine } from '../../../engine/engine.js';
import { percent } from '../../../percent.js';
import { eigenOf } from '../../../training/eigen.js';
import { principalAxes } from '../../../training/principal-axes.js';
import { effectsOf, leastOf, type Evidence, type Findings } from '../quality.js';

const MOST_OVERLOOKED = 0.05;
export const MOST_INTERACTION = 0.003;
const LEAST_CURVATURE = 0.01;
/** Up to this, a slot has its outputs to itself. */
const APART = 0.1;

export async function examineVectors(engine: Engine, evidence: Evidence, interaction: number): Promise<Findings> {
  const { rows } = evidence.latents;
  const observed = evidence.frames.length / rows;
  const { deviations } = columnScales(evidence.frames, observed);
  const slots = evidence.jacobians.map((slot) => slot.map((each) => each.clone().divRowVector([...deviations])));
  const data = evidence.errors.map((error, i) => error / deviations[i % observed]);
  const { variances } = await principalAxes(engine, { shape: [rows, observed], data }, 1);
  const weakest = leastOf(slots.map((slot) => eigenOf(effectsOf(slot)).values.at(-1)!));
  const overlooked = variances[0] / Math.max(weakest.value, 1e-12);
  const overlaps = overlapsOf(slots);
  // Any other slot can be added to a latent that acts linearly, and the decoder stays additive.
  const straightest = leastOf(slots.map((slot, k) => (overlaps[k] > APART ? leastCurvature(slot) : 1)));
  return {
    measures: { overlooked, interaction, overlap: Math.max(...overlaps), curvature: straightest.value },
    problems: [
      overlooked > MOST_OVERLOOKED &&
        `The reconstructions miss a pattern that is ${overlooked.toPrecision(2)} times as strong as the weakest latent, in slot ${weakest.slot}. Try other sizes of --slots, or more --iterations.`,
      interaction > MOST_INTERACTION &&
        `The slots interact: ${percent(interaction)} of what is not linear in the data takes a decoder that combines them. The data may not be additive in slots of these sizes. Try other --slots, or --method contrast.`,
      straightest.value < LEAST_CURVATURE &&
        `Slot ${straightest.slot} acts almost linearly on outputs that it shares, so additivity cannot tell it from the others. Try --method contrast.`,
    ],
  };
}

/** For each slot, the cosine between how much it and how much all others move each output. */
function overlapsOf(slots: readonly Matrix[][]): number[] {
  const energies = slots.map((slot) =>
    new Matrix(slot.map((jacobian) => Matrix.mul(jacobian, jacobian).sum('column'))).sum('column'),
  );
  const totals = new Matrix(energies).sum('column');
  return energies.map((own) => {
    const others = own.map((energy, output) => Math.max(0, totals[output] - energy));
    return (
      sum(own.map((energy, output) => Math.sqrt(energy * others[output]))) / (Math.sqrt(sum(own) * sum(others)) || 1)
    );
  });
}

/** Over a slot's directions, the least share of its effect that leaves the slot's mean tangent plane. */
function leastCurvature(jacobians: readonly Matrix[]): number {
  const usual = jacobians.reduce((total, each) => Matrix.add(total, each));
  const plane = new QrDecomposition(usual.transpose()).orthogonalMatrix;
  const { axes, values } = eigenOf(effectsOf(jacobians));
  const whitening = axes.divRowVector(values.map((value) => Math.sqrt(Math.max(value, 1e-20))));
  const within = effectsOf(jacobians.map((each) => whitening.transpose().mmul(each.mmul(plane))));
  return Math.max(0, 1 - eigenOf(within).values[0]);
}
