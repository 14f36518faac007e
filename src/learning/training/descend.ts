// Gradient descent as one stage of a fit, which can be resumed after any report.
import type { Random } from '../../math/random.js';
import { adamUpdate, withAdam } from '../engine/adam.js';
import type { Shapes } from '../engine/engine.js';
import { refreshSoap, soapUpdate, withSoap } from '../engine/soap.js';
import { Stepper } from '../engine/stepper.js';
import { differentiate, mapValues, type tf, type Arrays, type HostTensors, type Tensors } from '../engine/tensors.js';
import { Divergence } from '../estimator.js';
import type { StagedFit } from './staged-fit.js';

export interface Optimiser {
  withState(weights: HostTensors): HostTensors;
  update(state: Tensors, gradients: Tensors, rate: tf.Tensor): Tensors;
  afterStep?(arrays: Arrays, weights: HostTensors, stepsTaken: number): void;
}

export const ADAM: Optimiser = { withState: withAdam, update: adamUpdate };

export const soap = (decayOf: (name: string) => number, longestSide?: number): Optimiser => ({
  withState: (weights) => withSoap(weights, longestSide),
  update: (state, gradients, rate) => soapUpdate(state, gradients, rate, decayOf),
  afterStep: refreshSoap,
});

export interface Descent {
  /** The networks to train, by the first part of their weights' names. */
  readonly networks: readonly string[];
  readonly optimiser: Optimiser;
  readonly steps: number;
  readonly stepsAReport: number;
  /** The learning rate, once this share of the steps is taken. */
  rate(done: number): number;
  /** Of what `feed` gives. */
  readonly shapes: Shapes;
  feed(random: Random, done: number): Arrays;
  objective(weights: Tensors, inputs: Tensors): Tensors & { loss: tf.Tensor };
  /** The objective's terms whose means are reported. */
  readonly curves: readonly string[];
  /** Sees all terms of each step. */
  keep?(results: Arrays): void;
}

/** A short warm-up, a plateau, and a linear fall over the second half. */
export const trapezoid = (highest: number) => (done: number) =>
  highest * Math.min(1, 0.05 + 20 * done, 0.02 + 2 * (1 - done));

export async function descend(fit: StagedFit, descent: Descent): Promise<void> {
  const { position } = fit;
  const { steps, optimiser } = descent;
  const weights = fit.weightsOf(...descent.networks);
  const stepper = await Stepper.compile(fit.engine, {
    state: optimiser.withState(weights),
    inputs: { ...descent.shapes, rate: [] },
    step(state, inputs) {
      const current = mapValues(weights, (_, name) => state[name]);
      const { terms, gradients } = differentiate(current, (varied) => descent.objective(varied, inputs));
      return { ...terms, ...optimiser.update(state, gradients, inputs.rate) };
    },
  });
  Object.assign(stepper.arrays, fit.optimiser);
  while (position.stageStep < steps) {
    const curves: Record<string, number> = {};
    const count = Math.min(descent.stepsAReport, steps - position.stageStep);
    for (let i = 0; i < count; i++) {
      const done = position.stageStep / steps;
      const rate = Float32Array.of(descent.rate(done));
      const results = await stepper.step({ ...descent.feed(fit.random('step'), done), rate });
      if (!Number.isFinite(results.loss[0])) {
        throw new Divergence(
          `The loss became ${results.loss[0]} at step ${position.step} (${fit.stage.title}). ` +
            'Look for extreme outliers in the data, or try another seed.',
        );
      }
      descent.keep?.(results);
      for (const name of descent.curves) {
        if (name in results) curves[name] = (curves[name] ?? 0) + results[name][0] / count;
      }
      position.step++;
      position.stageStep++;
      optimiser.afterStep?.(stepper.arrays, weights, position.stageStep);
    }
    for (const [name, part] of Object.entries(stepper.state)) {
      if (name in weights) fit.weights[name] = part;
      else fit.optimiser[name] = part.data;
    }
    await fit.report(position.stageStep / steps, curves);
  }
  await stepper.dispose();
}
