// The stages that descend a gradient.
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import type { Shapes } from '../../engine/engine.js';
import { refreshSoap, soapUpdate, withSoap } from '../../engine/soap.js';
import { Stepper } from '../../engine/stepper.js';
import {
  constant,
  differentiate,
  hostTensor,
  mapValues,
  type Arrays,
  type HostTensors,
  type Tensors,
} from '../../engine/tensors.js';
import { Divergence } from '../../estimator.js';
import { gather } from './batches.js';
import type { Fitting } from './fitting.js';
import { K } from './knob.js';
import { amortisedTerms, mechanismTerms, refinedTerms, type Terms } from './objectives.js';

/** Trains the autoencoder and a mechanism together. */
export async function trainTogether(fit: Fitting, codes: 'amortised' | 'refined', steps: number, rate: number, decay: number, emphasis = 0) {
  const { problem, basis } = fit;
  const { latents, lags, components, drives, trained } = problem;
  const visits = K('visits', 4);
  const share = Math.ceil(Math.max(K('frames', 256) / (lags + 1), 6 * latents) / visits);
  const batch = share * visits;
  const [frames, windowCodes] = [batch * (lags + 1), (lags + 1) * latents];
  const noise = hostTensor([2 * frames * components + 4096], () => 0).data;
  const random = fit.random('stage');
  noise.forEach((_, i) => (noise[i] = random.normal()));
  let windows: number[];
  await descend(fit, steps, rate, {
    weights: fit.weightsOf('encoder', 'decoder', 'mechanism', ...(codes === 'amortised' ? ['posterior'] : [])),
    decay,
    shapes: {
      frames: [frames, components],
      noise: [frames, components],
      stored: [frames, latents],
      driving: [batch, drives],
      basis: basis.shape,
    },
    objective: (weights, inputs) => (codes === 'amortised' ? amortisedTerms : refinedTerms)(problem, weights, inputs, emphasis),
    feed(random) {
      // Each window comes back a few times in quick succession, so that its stored codes are still a good start.
      windows =
        codes === 'amortised'
          ? range(batch).map(() => random.index(trained))
          : range(batch).map(
              (i) => ((fit.position.step + Math.floor(i / share) * K('cycle', 16)) * share + (i % share)) % trained,
            );
      const start = random.index(noise.length - frames * components);
      return {
        frames: gather(problem.frames, (lags + 1) * components, windows),
        noise: noise.subarray(start, start + frames * components),
        stored: gather(fit.codes, windowCodes, windows),
        driving: gather(problem.driving, drives, windows),
        basis: basis.data,
      };
    },
    keep({ codes }) {
      if (codes)
        windows.forEach((window, i) =>
          fit.codes.set(codes.subarray(i * windowCodes, (i + 1) * windowCodes), window * windowCodes),
        );
    },
  });
}

/** Trains a mechanism alone, on the latents as they are. */
export async function trainMechanism(fit: Fitting, steps: number) {
  const { problem } = fit;
  const [count, batch] = [Math.min(problem.trained, K('mcount', 16384)), K('mbatch', 256)];
  const { causes, effects } = await fit.transitions(0, count);
  await descend(fit, steps, K('mrate', 8e-3), {
    weights: fit.weightsOf('mechanism'),
    shapes: { causes: [batch, problem.causes], effects: [batch, problem.latents] },
    objective: mechanismTerms,
    feed(random) {
      const rows = range(batch).map(() => random.index(count));
      return { causes: gather(causes, problem.causes, rows), effects: gather(effects, problem.latents, rows) };
    },
  });
}

interface Task {
  readonly weights: HostTensors;
  readonly decay?: number;
  readonly shapes: Shapes;
  objective(weights: Tensors, inputs: Tensors): Terms;
  feed(random: Random): Arrays;
  keep?(results: Arrays): void;
}

const STEPS_A_REPORT = 50;
const CURVES = ['reconstruction', 'prediction', 'following'];

/** Of the many decoders that fit, the one with the smallest weights has codes closest to linear in the true latents. */
const decayOf = (name: string, decay: number, trained: number) =>
  /^decoder\.(weight|last)/.test(name)
    ? decay
    : /^mechanism\.(weight|last)/.test(name)
      ? Math.min(1, 1000 / trained)
      : /^encoder\.(weight|last)/.test(name)
        ? K('ewd', 0)
        : 0;

async function descend(fit: Fitting, steps: number, peakRate: number, task: Task): Promise<void> {
  const { position } = fit;
  const stepper = await Stepper.compile(fit.engine, {
    state: withSoap(task.weights),
    inputs: { ...task.shapes, rate: [] },
    step(state, inputs) {
      const weights = mapValues(task.weights, (_, name) => state[name]);
      const { terms, gradients } = differentiate(weights, (current) =>
        task.objective({ ...current, ...mapValues(fit.weightsOf('parents'), constant) }, inputs),
      );
      return { ...terms, ...soapUpdate(state, gradients, inputs.rate, (name) => decayOf(name, task.decay ?? 0, fit.problem.trained)) };
    },
  });
  Object.assign(stepper.arrays, fit.optimiser);
  while (position.stageStep < steps) {
    const curves: Record<string, number> = {};
    const count = Math.min(STEPS_A_REPORT, steps - position.stageStep);
    for (let i = 0; i < count; i++) {
      const done = position.stageStep / steps;
      const rate = peakRate * Math.min(1, 0.05 + done / 0.05, 0.02 + (1 - done) / K('decay', 0.5));
      const results = await stepper.step({ ...task.feed(fit.random('step')), rate: Float32Array.of(rate) });
      if (!Number.isFinite(results.loss[0])) {
        throw new Divergence(
          `The loss stopped being finite at step ${position.step}. Look for extreme values in the data, or try another seed.`,
        );
      }
      task.keep?.(results);
      for (const name of CURVES) if (name in results) curves[name] = (curves[name] ?? 0) + results[name][0] / count;
      position.step++;
      refreshSoap(stepper.arrays, task.weights, ++position.stageStep);
    }
    for (const [name, part] of Object.entries(stepper.state)) {
      if (name in task.weights) fit.weights[name] = part;
      else fit.optimiser[name] = part.data;
    }
    await fit.report(position.stageStep / steps, curves);
  }
  await stepper.dispose();
}
