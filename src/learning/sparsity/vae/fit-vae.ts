// Trains the VAE. Each step draws from a random stream of its own, so a resumed fit takes the very same steps.
import { sizeOf, sum } from '../../../math/totals.js';
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { openEngine } from '../../engine/engine.js';
import { Stepper } from '../../engine/stepper.js';
import { hostTensor, type Arrays } from '../../engine/tensors.js';
import { Divergence, type Checkpoint, type Observations, type Observer } from '../../estimator.js';
import { edgeProbabilities, learnedGraph, toGraphs } from './vae-graph.js';
import type { Vae } from './vae-model.js';
import { compileEncoder, exportNetworks } from './vae-networks.js';
import { judgeVae } from './vae-quality.js';
import { vaeStep, type Pressure } from './vae-step.js';
import { Windows } from './windows.js';

/** A curve gets a point after about this many multiplications in the forward pass. */
const WORK_A_POINT = 5e8;
const MOST_STEPS_A_POINT = 100;
const TERMS = ['reconstruction', 'kl'];
/** The streams below this one belong to the first weights, and to a simulation with the same seed. */
const FIRST_STREAM = 16;

export async function fitVae(vae: Vae, data: Observations, pressure: Pressure, observe: Observer, saved?: Checkpoint) {
  const { iterations, batch } = vae.settings;
  const windows = new Windows(data, vae);
  const definition = vaeStep(vae, pressure);
  const weightCount = Object.values(definition.state).reduce((sum, { shape }) => sum + sizeOf(shape), 0) / 3;
  const stride = Math.min(MOST_STEPS_A_POINT, Math.ceil(WORK_A_POINT / (weightCount * batch)));
  const engine = await openEngine(vae.settings);
  try {
    const stepper = await Stepper.compile(engine, definition);
    Object.assign(stepper.arrays, saved?.arrays);
    const encode = await compileEncoder(engine, vae, stepper, windows.scales);

    for (let step = (saved?.state as number | undefined) ?? 0; step < iterations;) {
      const count = Math.min(stride, iterations - step);
      const curves: Record<string, number> = Object.fromEntries(TERMS.map((term) => [term, 0]));
      for (const end = step + count; step < end; step++) {
        const results = await stepper.step(stepInputs(vae, windows, pressure, step));
        for (const term of TERMS) {
          if (!Number.isFinite(results[term][0])) throw diverged(vae, term, step);
          curves[term] += results[term][0] / count;
        }
      }
      const probabilities = edgeProbabilities(stepper.arrays.logits, pressure);
      if (pressure.kind !== 'dense') curves.edges = sum(probabilities);
      if (pressure.kind === 'constrained') {
        curves.budget = sum(allowedEdges(vae, pressure, step));
        curves.multiplier = Math.max(...stepper.arrays.multipliers);
      }
      await observe({
        stage: stageOf(pressure, step / iterations),
        fraction: step / iterations,
        step,
        curves,
        strengths: pressure.kind === 'dense' ? undefined : toGraphs(vae, probabilities),
        latents: (samples) => encode(data.x.subarray(0, samples * data.steps * data.observed)),
        checkpoint: () => ({ arrays: stepper.arrays, state: step }),
      });
    }

    const probabilities = edgeProbabilities(stepper.arrays.logits, pressure);
    return {
      latents: await encode(data.x),
      graph: learnedGraph(vae, probabilities, pressure),
      quality: await judgeVae(engine, vae, stepper, windows, probabilities, pressure),
      networks: exportNetworks(vae, stepper, windows.scales),
    };
  } finally {
    await engine.dispose();
  }
}

function stepInputs(vae: Vae, windows: Windows, pressure: Pressure, step: number): Arrays {
  const { seed, batch, latents, iterations, rate, finalRate } = vae.settings;
  const random = new Random(seed, FIRST_STREAM + step);
  const logistic = (uniform: number) => Math.log(uniform / (1 - uniform));
  return {
    ...windows.take(range(batch).map(() => random.index(windows.count))),
    noise: hostTensor([vae.window * batch, latents], () => random.normal()).data,
    logistic: hostTensor([latents, vae.parents], () => logistic(random.uniform())).data,
    rate: Float32Array.of(rate + (finalRate - rate) * Math.max(0, (2 * step) / iterations - 1)),
    allowed: Float32Array.from(allowedEdges(vae, pressure, step)),
  };
}

/** Each budget falls from every edge to its target over the first half. */
function allowedEdges({ settings }: Vae, pressure: Pressure, step: number): number[] {
  const slack = Math.max(0, 1 - (2 * step) / settings.iterations);
  const budgets = pressure.kind === 'constrained' ? pressure.budgets : [];
  return budgets.map(({ from, to, edges }) => edges + slack * (settings.latents * (to - from) - edges));
}

function stageOf({ kind }: Pressure, fraction: number): string {
  if (kind !== 'constrained') return kind === 'dense' ? 'Fitting a dense model' : 'Fitting with a cost for each edge';
  return fraction < 0.5 ? 'Lowering the edge budget' : 'Fitting within the budget';
}

function diverged({ settings }: Vae, term: string, step: number): Divergence {
  return new Divergence(
    `The ${term} term overflowed at step ${step + 1}: the updates were too large for the variances. Try a --rate below ${settings.rate}.`,
  );
}
