// Judges a trained VAE without the truth.
import { counted } from '../../../analysis/wording.js';
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { columnScales } from '../../column-scales.js';
import type { Engine } from '../../engine/engine.js';
import type { Stepper } from '../../engine/stepper.js';
import { mapValues, tf } from '../../engine/tensors.js';
import type { Quality } from '../../estimator.js';
import { percent } from '../../percent.js';
import { rounding, undecided } from './vae-graph.js';
import type { Vae } from './vae-model.js';
import type { Pressure } from './vae-step.js';
import type { Windows } from './windows.js';

const EXAMPLES = 4096;
const LEAST_EXPLAINED = 0.9;
/** The share of a latent's variance that a parent whose edge was dropped may still predict. */
const MOST_DROPPED = 0.004;
const BINS = 12;

export async function judgeVae(
  engine: Engine,
  vae: Vae,
  stepper: Stepper,
  windows: Windows,
  probabilities: readonly number[],
  pressure: Pressure,
): Promise<Quality> {
  const { latents } = vae.settings;
  const mask = rounding(probabilities);
  const seen = await inspect(engine, vae, stepper, windows, mask);
  const variances = columnScales(seen.effects, latents).deviations.map((deviation) => deviation ** 2);
  const width = vae.lags * vae.parents;
  const droppedEffect = range(width).reduce((most, cause) => {
    const shares = predictedVariances(
      seen.residuals,
      latents,
      seen.causes.filter((_, at) => at % width === cause),
    );
    const dropped = range(latents).filter((i) => mask[i * vae.parents + (cause % vae.parents)] === 0);
    return Math.max(most, ...dropped.map((i) => shares[i] / variances[i]));
  }, 0);
  const measures = {
    explainedVariance: 1 - seen.error[0],
    unusedLatents: range(latents).filter((i) => seen.uncertainty[i] > variances[i]).length,
    undecidedEdges: undecided(probabilities),
    droppedEffect,
  };

  const overBudget = (pressure.kind === 'constrained' ? pressure.budgets : []).some(
    ({ from, to, edges }) =>
      mask.filter((on, at) => on && at % vae.parents >= from && at % vae.parents < to).length > edges,
  );
  const problems = [
    measures.explainedVariance < LEAST_EXPLAINED &&
      `The decoder explains only ${percent(measures.explainedVariance)} of the variance. Try more --latents or --iterations.`,
    measures.unusedLatents > 0 &&
      `The encoder leaves ${counted(measures.unusedLatents, 'latent')} unused. Try fewer --latents, or another seed.`,
    overBudget && 'The graph has more edges than its budget allows. Try more --iterations, or a larger budget.',
    measures.undecidedEdges > 0 &&
      `Training left ${counted(measures.undecidedEdges, 'edge')} neither kept nor dropped. Try more --iterations.`,
    droppedEffect > MOST_DROPPED &&
      `A dropped edge would still explain ${percent(droppedEffect)} of its latent. Try allowing more edges, or another seed.`,
  ];
  return { problems: problems.filter((problem) => problem !== false), measures };
}

/** Runs the model on posterior means, with the graph fixed. */
async function inspect(engine: Engine, vae: Vae, stepper: Stepper, windows: Windows, mask: readonly number[]) {
  const { seed, latents } = vae.settings;
  const random = new Random(seed);
  const count = Math.min(EXAMPLES, windows.count);
  const examples = windows.take(range(count).map((i) => (count < EXAMPLES ? i : random.index(windows.count))));
  const weights = Object.entries(stepper.state).filter(([name]) => !name.startsWith('adam.'));
  const shapes = {
    ...mapValues(Object.fromEntries(weights), ({ shape }) => shape),
    x: [vae.window * count, vae.shape.observed],
    ...(vae.shape.actions > 0 && { a: [vae.lags * count, vae.shape.actions] }),
  };
  const compiled = await engine.compile((inputs) => {
    const { mean, logVariance } = vae.encode(inputs, inputs.x);
    const [effects, causes] = [tf.slice(mean, (vae.window - 1) * count, count), vae.causes(mean, inputs.a)];
    return {
      error: tf.div(tf.sum(tf.square(tf.sub(vae.decode(inputs, mean), inputs.x))), tf.sum(tf.square(inputs.x))),
      uncertainty: tf.mean(tf.exp(logVariance), 0),
      effects,
      causes,
      residuals: tf.sub(effects, vae.predict(inputs, tf.tensor([...mask], [latents, vae.parents]), causes)),
    };
  }, shapes);
  return compiled.run({ ...stepper.arrays, ...examples });
}

/** The variance of each column's mean between quantiles of the cause, less what chance alone would give. */
function predictedVariances(table: Float32Array, columns: number, cause: Float32Array): number[] {
  const rows = cause.length;
  const order = range(rows).sort((a, b) => cause[a] - cause[b]);
  const { means, deviations } = columnScales(table, columns);
  return range(columns).map((column) => {
    const sums = new Float64Array(BINS);
    order.forEach(
      (row, rank) => (sums[Math.floor((rank * BINS) / rows)] += table[row * columns + column] - means[column]),
    );
    const between = sums.reduce((total, sum) => total + sum * sum, 0) * (BINS / rows ** 2);
    return between - ((3 * BINS) / rows) * deviations[column] ** 2;
  });
}
