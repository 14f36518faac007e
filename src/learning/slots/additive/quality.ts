// Judges a fit without the truth, on held-out frames.
import type { Quality } from '../../estimator.js';
import { gather } from '../../training/rows.js';
import type { AdditiveFit } from './additive-fit.js';

export async function judge(fit: AdditiveFit, latents: Float32Array): Promise<Quality> {
  const { observed, heldOut } = fit;
  const width = fit.settings.latents;
  const [sums, squares] = [new Float64Array(observed), new Float64Array(observed)];
  let error = 0;
  for (const sample of heldOut) {
    const x = fit.frames.read([sample]);
    const z = gather(latents, width, [sample]);
    const decoded = await fit.apply('decode', z, width, fit.weights, (rows, weights) => fit.decode(weights, rows), 1);
    x.forEach((value, i) => {
      sums[i] += value;
      squares[i] += value ** 2;
      error += (value - decoded[i]) ** 2;
    });
  }
  const variance = squares.reduce((total, square, i) => total + square - sums[i] ** 2 / heldOut.length, 0);
  const measures = { rmse: Math.sqrt(error / heldOut.length / observed), explainedVariance: 1 - error / variance };
  const problems =
    measures.explainedVariance >= 0.95 ? [] : ['The reconstructions miss much of the data. Try other slots.'];
  return { problems, measures };
}
