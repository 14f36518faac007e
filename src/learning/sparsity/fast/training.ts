// Gradient descent, for the stages that use it.
import { range } from '../../../math/partition.js';
import { constant, mapValues } from '../../engine/tensors.js';
import { descend, soap, trapezoid, type Descent } from '../../training/descend.js';
import { gather } from '../../training/rows.js';
import type { Fitting } from './fitting.js';
import { mechanismOnly, type Objective } from './objectives.js';

export interface Effort {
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
export async function trainTogether(fit: Fitting, effort: Effort): Promise<void> {
  const { problem, basis } = fit;
  const { latents, lags, components, drives, trained } = problem;
  const share = Math.ceil(Math.max(BATCH / (lags + 1), 6 * latents) / VISITS);
  const frames = share * VISITS * (lags + 1);
  const windowCodes = (lags + 1) * latents;
  // Drawing fresh noise would take a good part of a step, so each takes a random stretch of this.
  const source = fit.random('stage');
  const noise = Float32Array.from({ length: 4 * frames * components }, () => source.normal());
  let windows: number[];
  await train(fit, effort, {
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
  const effort = { objective: mechanismOnly, steps, rate: 8e-3, decay: 0 };
  await train(fit, effort, {
    networks: ['mechanism'],
    shapes: { causes: [BATCH, width], effects: [BATCH, latents] },
    feed(random) {
      const rows = range(BATCH).map(() => random.index(count));
      return { causes: gather(causes, width, rows), effects: gather(effects, latents, rows) };
    },
  });
}

function train(fit: Fitting, effort: Effort, task: Pick<Descent, 'networks' | 'shapes' | 'feed' | 'keep'>) {
  const { problem } = fit;
  // With few samples, the mechanism would otherwise learn them by heart.
  const decays: Record<string, number> = { decoder: effort.decay, mechanism: Math.min(1, 1000 / problem.trained) };
  return descend(fit, {
    ...task,
    optimiser: soap((name) => (/\.(weight|last)/.test(name) ? (decays[name.split('.')[0]] ?? 0) : 0)),
    steps: Math.round(effort.steps * Math.max(1, 0.7 + 0.03 * problem.latents)),
    stepsAReport: 50,
    rate: trapezoid(effort.rate),
    objective: (weights, inputs) =>
      effort.objective(problem, { ...weights, ...mapValues(fit.weightsOf('parents'), constant) }, inputs),
    curves: ['reconstruction', 'prediction', 'encoding'],
  });
}
