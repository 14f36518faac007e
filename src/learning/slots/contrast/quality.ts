// Whether to rely on a fit, judged on held-out samples and without the truth.
import { Matrix } from 'ml-matrix';
import { sum } from '../../../math/totals.js';
import type { Quality } from '../../estimator.js';
import { percent } from '../../percent.js';
import { eigenOf } from '../../training/eigen.js';
import { principalAxes } from '../../training/principal-axes.js';
import type { ContrastFit } from './contrast-fit.js';
import { whiteDirections } from './linear-maps.js';
import type { Sample } from './sample.js';
import { margin, mixing, outputMoments } from './separation.js';

const LEAST_EXPLAINED = 0.5;
const MOST_OVERLOOKED = 0.04;
const MOST_NOISE = 0.1;
const MOST_MIXING = 0.03;
const LEAST_MARGIN = 0.03;

export async function judge(fit: ContrastFit): Promise<Quality> {
  const { slots } = fit.settings;
  const { heldOut, columns } = fit.sample;
  const codes = await fit.codesOf(heldOut.samples);
  const gradients = (await fit.standardGradients(codes)).along(whiteDirections(codes, slots));
  const moments = outputMoments(gradients, columns.length);
  const errors = await measureErrors(fit, codes, moments);
  const pairs = slots.length > 1 && {
    mixing: mixing(moments, slots),
    margin: margin(gradients, slots, fit.random('stage')),
  };

  const problems = [
    errors.explainedVariance < LEAST_EXPLAINED &&
      `The latents explain only ${percent(errors.explainedVariance)} of the variance. Try more or larger --slots.`,
    errors.overlooked > MOST_OVERLOOKED &&
      `The reconstructions miss a pattern with ${percent(errors.overlooked)} of the weakest latent's effect, so a slot may be folded or too small. Try more or larger --slots, more samples, or another seed.`,
    errors.noiseShare > MOST_NOISE &&
      `Noise makes up ${percent(errors.noiseShare)} of the weakest latent. Try fewer or smaller --slots.`,
    pairs &&
      pairs.mixing.value > MOST_MIXING &&
      `Slots ${pairs.mixing.a + 1} and ${pairs.mixing.b + 1} may be mixed: too few outputs move with the first and not with the second. The data may have no such slots. Try other sizes of --slots, or another seed.`,
    pairs &&
      pairs.margin.value < LEAST_MARGIN &&
      `Another split of slots ${pairs.margin.a + 1} and ${pairs.margin.b + 1} has ${pairs.margin.value < -LEAST_MARGIN ? 'less' : 'about the same'} contrast, so this one cannot be relied on. Try other sizes of --slots, or another seed.`,
  ];
  const found = problems.filter((problem) => problem !== false);
  return {
    problems: found.length > 0 ? [...found, ...outlierIn(fit.sample)] : [],
    measures: { ...errors, ...(pairs && { mixing: pairs.mixing.value, margin: pairs.margin.value }) },
  };
}

/** In standard deviations. */
const FAR_OUT = 20;

/** A few such values, as when 9999 stands for a missing one, are enough to spoil a fit. */
function outlierIn({ trained, heldOut, columns }: Sample): string[] {
  for (const { samples, rows } of [trained, heldOut]) {
    const at = rows.findIndex((value) => Math.abs(value) > FAR_OUT);
    if (at < 0) continue;
    const [row, column] = [samples[Math.floor(at / columns.length)] + 1, columns[at % columns.length] + 1];
    const distance = Math.round(Math.abs(rows[at]));
    return [
      `Outliers may be the cause: row ${row}, column ${column} lies ${distance} standard deviations from its mean.`,
    ];
  }
  return [];
}

const PATTERNS = 6;

/** What the reconstructions of the standardised columns miss, beside what the weakest latent does. */
async function measureErrors(fit: ContrastFit, codes: Matrix, moments: readonly Matrix[]) {
  const { rows } = fit.sample.heldOut;
  const width = moments.length;
  const rebuilt = await fit.decoded(fit.standardDecoder(), Float32Array.from(codes.to1DArray()));
  const errors = rows.map((value, i) => value - rebuilt[i]);
  const variances = Array<number>(width).fill(1e-12);
  errors.forEach((error, i) => (variances[i % width] += (error * error) / codes.rows));
  const weakest = (weightOf: (output: number) => number) => {
    const total = new Matrix(codes.columns, codes.columns);
    moments.forEach((moment, output) => total.add(Matrix.mul(moment, weightOf(output))));
    return Math.max(1e-12, eigenOf(total).values.at(-1)!);
  };

  // Noise is each output's own, so an error that outputs share is a signal that the latents do not hold.
  const patterns = await principalAxes(fit.engine, { shape: [codes.rows, width], data: errors }, PATTERNS);
  const chance = (1 + Math.sqrt(width / codes.rows)) ** 2;
  const shared = patterns.variances.map(
    (variance, k) => variance - chance * sum(variances.map((own, output) => own * patterns.axes.get(output, k) ** 2)),
  );
  return {
    explainedVariance: 1 - sum(variances) / width,
    // Too few latents wind through the data, which makes all of their gradients long.
    overlooked:
      Math.max(0, ...shared) /
      Math.min(
        weakest(() => 1),
        width / codes.columns,
      ),
    noiseShare: Math.min(1, 1 / weakest((output) => 1 / variances[output])),
  };
}
