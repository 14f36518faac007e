// Gradient descent, for the stages that use it.
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import type { Shapes } from '../../engine/engine.js';
import { refreshSoap, soapUpdate, withSoap } from '../../engine/soap.js';
import { Stepper } from '../../engine/stepper.js';
import { constant, differentiate, mapValues, type Arrays } from '../../engine/tensors.js';
import { Divergence } from '../../estimator.js';
import { gather } from './batches.js';
import type { Fitting } from './fitting.js';
import { mechanismOnly, type Objective } from './objectives.js';

export interface Descent {
  readonly objective: Objective;
  /** For up to ten latents. More get more. */
  readonly steps: number;
  /** The highest learning rate. */
  readonly rate: number;
  /** Of the decoder's weights. Of all decoders that fit, the smallest has codes closest to linear in the truth. */
  readonly decay: number;
}

const BATCH = 256;
/** Each window comes back a few times, so many steps apart, while the codes stored for it are still a good start. */
const [VISITS, STEPS_BETWEEN_VISITS] = [4, 16];

/** Trains the autoencoder and the mechanism together. */
export async function trainTogether(fit: Fitting, descent: Descent): Promise<void> {
  const { problem, basis } = fit;
  const { latents, lags, components, drives, trained } = problem;
  const share = Math.ceil(Math.max(BATCH / (lags + 1), 6 * latents) / VISITS);
  const frames = share * VISITS * (lags + 1);
  const windowCodes = (lags + 1) * latents;
  // Drawing fresh noise would take a good part of a step, so each takes a random stretch of this.
  const source = fit.random('stage');
  const noise = Float32Array.from({ length: 4 * frames * components }, () => source.normal());
  let windows: number[];
  await descend(fit, descent, {
    networks: ['encoder', 'decoder', 'mechanism', 'posterior'],
    shapes: {
      frames: [frames, components],
      noise: [frames, components],
      stored: [frames, latents],
      driving: [share * VISITS, drives],
      basis: basis.shape,
    },
    feed(random) {
      const first = (visit: number) => (fit.position.step + visit * STEPS_BETWEEN_VISITS) * share;
      windows = range(share * VISITS).map((i) => (first(Math.floor(i / share)) + (i % share)) % trained);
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
      for (let i = 0; codes && i < windows.length; i++) {
        fit.codes.set(codes.subarray(i * windowCodes, (i + 1) * windowCodes), windows[i] * windowCodes);
      }
    },
  });
}

const MECHANISM_WINDOWS = 16_384;

/** Trains the mechanism alone, on the latents as they are. */
export async function trainMechanism(fit: Fitting, steps: number): Promise<void> {
  const { causes: width, latents, trained } = fit.problem;
  const count = Math.min(trained, MECHANISM_WINDOWS);
  const { causes, effects } = await fit.transitions(0, count);
  const descent = { objective: mechanismOnly, steps, rate: 8e-3, decay: 0 };
  await descend(fit, descent, {
    networks: ['mechanism'],
    shapes: { causes: [BATCH, width], effects: [BATCH, latents] },
    feed(random) {
      const rows = range(BATCH).map(() => random.index(count));
      return { causes: gather(causes, width, rows), effects: gather(effects, latents, rows) };
    },
  });
}

interface Task {
  readonly networks: string[];
  readonly shapes: Shapes;
  feed(random: Random): Arrays;
  keep?(results: Arrays): void;
}

const STEPS_A_REPORT = 50;
const CURVES = ['reconstruction', 'prediction', 'encoding'];

async function descend(fit: Fitting, descent: Descent, task: Task): Promise<void> {
  const { position, problem } = fit;
  const steps = Math.round(descent.steps * Math.max(1, 0.7 + 0.03 * problem.latents));
  const weights = fit.weightsOf(...task.networks);
  const stepper = await compileStep(fit, descent, task);
  Object.assign(stepper.arrays, fit.optimiser);
  while (position.stageStep < steps) {
    const curves: Record<string, number> = {};
    const count = Math.min(STEPS_A_REPORT, steps - position.stageStep);
    for (let i = 0; i < count; i++) {
      const done = position.stageStep / steps;
      const rate = descent.rate * Math.min(1, 0.05 + 20 * done, 0.02 + 2 * (1 - done));
      const results = await stepper.step({ ...task.feed(fit.random('step')), rate: Float32Array.of(rate) });
      if (!Number.isFinite(results.loss[0])) {
        throw new Divergence(
          `The loss became ${results.loss[0]} at step ${position.step} (${fit.stage.title}). ` +
            'Look for extreme outliers in the data, or try another seed.',
        );
      }
      task.keep?.(results);
      for (const name of CURVES) if (name in results) curves[name] = (curves[name] ?? 0) + results[name][0] / count;
      position.step++;
      refreshSoap(stepper.arrays, weights, ++position.stageStep);
    }
    for (const [name, part] of Object.entries(stepper.state)) {
      if (name in weights) fit.weights[name] = part;
      else fit.optimiser[name] = part.data;
    }
    await fit.report(position.stageStep / steps, curves);
  }
  await stepper.dispose();
}

function compileStep(fit: Fitting, { objective, decay }: Descent, { networks, shapes }: Task): Promise<Stepper> {
  const weights = fit.weightsOf(...networks);
  // With few samples, the mechanism would otherwise learn them by heart.
  const decays: Record<string, number> = { decoder: decay, mechanism: Math.min(1, 1000 / fit.problem.trained) };
  const decayOf = (name: string) => (/\.(weight|last)/.test(name) ? (decays[name.split('.')[0]] ?? 0) : 0);
  return Stepper.compile(fit.engine, {
    state: withSoap(weights),
    inputs: { ...shapes, rate: [] },
    step(state, inputs) {
      const graph = mapValues(fit.weightsOf('parents'), constant);
      const { terms, gradients } = differentiate(
        mapValues(weights, (_, name) => state[name]),
        (current) => objective(fit.problem, { ...current, ...graph }, inputs),
      );
      return { ...terms, ...soapUpdate(state, gradients, inputs.rate, decayOf) };
    },
  });
}
