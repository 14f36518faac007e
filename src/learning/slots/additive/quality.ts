// Judges a fit on held-out frames, without the truth. What holds only for images or for vectors is judged there.
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { sum } from '../../../math/totals.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { columnScales } from '../../column-scales.js';
import type { Quality } from '../../estimator.js';
import { coordinates, toTensor, whiteDirections } from '../contrast/linear-maps.js';
import type { AdditiveFit } from './additive-fit.js';

/** Of the held-out frames, in the data's units. */
export interface Evidence {
  readonly frames: Float32Array;
  readonly errors: Float32Array;
  readonly latents: Matrix;
  /** For each slot and each of the first few frames: how the frame moves along each direction of the slot, made white. */
  readonly jacobians: Matrix[][];
}

export interface Findings {
  /** `false` stands for a problem that the fit does not have. */
  readonly problems: (string | false)[];
  readonly measures: Record<string, number>;
}

const MOST_DEPENDENCE = 0.95;
const JACOBIANS = { frames: 128, numbers: 2 ** 21, step: 0.05 };

export async function judge(fit: AdditiveFit): Promise<Quality> {
  const { heldOut, observed } = fit;
  const { latents: width, slots } = fit.settings;
  const frames = fit.frames.read(heldOut);
  const z = await fit.latentsOf(frames, await fit.encoderWeights());
  const errors = (await fit.framesOf(z)).map((rebuilt, i) => frames[i] - rebuilt);
  const latents = Matrix.from1DArray(heldOut.length, width, z);
  const directions = whiteDirections(latents, slots);
  const own = await fit.examine({ frames, errors, latents, jacobians: await jacobians(fit, latents, directions) });

  const { means } = columnScales(frames, observed);
  const variance = frames.reduce((total, value, i) => total + (value - means[i % observed]) ** 2, 0);
  const error = errors.reduce((total, value) => total + value ** 2, 0);
  const tie = closestTie(coordinates(latents.clone().center('column'), directions), slots);
  const tied =
    tie.correlation > MOST_DEPENDENCE &&
    `Slots ${tie.names} move together, with a correlation of ${tie.correlation.toFixed(2)}, so they may share one factor. Try fewer --slots.`;
  return {
    problems: [...own.problems, tied].filter((problem) => problem !== false),
    measures: {
      rmse: Math.sqrt(error / errors.length),
      explainedVariance: 1 - error / (variance || 1),
      dependence: tie.correlation,
      ...own.measures,
    },
  };
}

async function jacobians(fit: AdditiveFit, latents: Matrix, directions: Matrix): Promise<Matrix[][]> {
  const { slots } = fit.settings;
  const affordable = Math.ceil(JACOBIANS.numbers / (sum(slots) * fit.observed));
  const points = latents.subMatrixRow(range(Math.min(latents.rows, JACOBIANS.frames, affordable)));
  const here = await fit.framesOf(toTensor(points).data);
  const slopes: Matrix[] = [];
  for (const move of directions.transpose().mul(JACOBIANS.step).to2DArray()) {
    const there = await fit.framesOf(toTensor(points.clone().addRowVector(move)).data);
    const slope = there.map((value, i) => (value - here[i]) / JACOBIANS.step);
    slopes.push(Matrix.from1DArray(points.rows, fit.observed, slope));
  }
  return consecutiveSlots(slots).map((slot) =>
    range(points.rows).map((point) => new Matrix(slot.map((latent) => slopes[latent].getRow(point)))),
  );
}

/** The mean of J J': the variance that a slot's directions cause. */
export const effectsOf = (jacobians: readonly Matrix[]) =>
  jacobians
    .map((jacobian) => jacobian.mmul(jacobian.transpose()))
    .reduce((total, each) => total.add(each))
    .div(jacobians.length);

/** The largest canonical correlation between two slots, each of which is white. */
function closestTie(white: Matrix, slots: readonly number[]) {
  const correlations = white.transpose().mmul(white).div(white.rows);
  const members = consecutiveSlots(slots);
  let closest = { correlation: 0, names: '' };
  members.forEach((second, b) => {
    members.slice(0, b).forEach((first, a) => {
      const between = correlations.selection(first, second);
      const correlation = new SingularValueDecomposition(between, { autoTranspose: true }).norm2;
      if (correlation > closest.correlation) closest = { correlation, names: `${a + 1} and ${b + 1}` };
    });
  });
  return closest;
}

/** The smallest of one figure a slot, and that slot's number for the user. */
export function leastOf(figures: readonly number[]) {
  const value = Math.min(...figures);
  return { value, slot: figures.indexOf(value) + 1 };
}
