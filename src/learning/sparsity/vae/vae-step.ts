// One step of training the VAE: Adam on the weights and edge logits, and ascent on the multipliers.
import { Random } from '../../../math/random.js';
import { adamUpdate, withAdam } from '../../engine/adam.js';
import type { StepDefinition } from '../../engine/stepper.js';
import { constant, differentiate, hostTensor, mapValues, tf, type Tensors } from '../../engine/tensors.js';
import type { Vae } from './vae-model.js';

/** What keeps the graph sparse. A `dense` model has no mask at all. */
export type Pressure =
  | { readonly kind: 'dense' }
  | { readonly kind: 'penalty'; readonly weight: number }
  | { readonly kind: 'constrained'; readonly budgets: readonly Budget[] };

/** At most so many edges are expected in the graph's columns from `from` to before `to`. */
export interface Budget {
  readonly from: number;
  readonly to: number;
  readonly edges: number;
}

export function vaeStep(vae: Vae, pressure: Pressure): StepDefinition {
  const { latents, batch, seed, dualRate } = vae.settings;
  const { observed, actions } = vae.shape;
  const weights = vae.initialWeights(new Random(seed));
  const budgets = pressure.kind === 'constrained' ? pressure.budgets : [];
  const membership = hostTensor([vae.parents, budgets.length], (i) => {
    const [column, { from, to }] = [Math.floor(i / budgets.length), budgets[i % budgets.length]];
    return Number(column >= from && column < to);
  });

  return {
    state: { ...withAdam(weights), ...(budgets.length > 0 && { multipliers: hostTensor([1, budgets.length]) }) },
    inputs: {
      x: [vae.window * batch, observed],
      ...(actions > 0 && { a: [vae.lags * batch, actions] }),
      noise: [vae.window * batch, latents],
      logistic: [latents, vae.parents],
      rate: [],
      ...(budgets.length > 0 && { allowed: [1, budgets.length] }),
    },
    step(state, inputs) {
      const excessOf = (logits: tf.Tensor) =>
        tf.sub(tf.matMul(tf.sum(tf.sigmoid(logits), 0, true), constant(membership)), inputs.allowed);
      const { terms, gradients } = differentiate(
        mapValues(weights, (_, name) => state[name]),
        (current) => {
          const { logits } = current;
          // One soft Gumbel-sigmoid sample for the whole batch, at temperature 1.
          const mask =
            pressure.kind === 'dense' ? tf.onesLike(inputs.logistic) : tf.sigmoid(tf.add(logits, inputs.logistic));
          const { reconstruction, kl } = vae.bound(current, mask, inputs);
          let loss = tf.add(reconstruction, kl);
          if (pressure.kind === 'penalty') loss = tf.add(loss, tf.mul(tf.sum(tf.sigmoid(logits)), pressure.weight));
          if (budgets.length > 0) loss = tf.add(loss, tf.sum(tf.mul(excessOf(logits), state.multipliers)));
          return { loss, reconstruction, kl };
        },
      );
      const next = { ...adamUpdate(state, limited(gradients, vae.settings.gradientLimit), inputs.rate), ...terms };
      if (budgets.length === 0) return next;
      // A dual restart: the multiplier drops to zero as soon as its constraint holds.
      const excess = excessOf(state.logits);
      return {
        ...next,
        multipliers: tf.mul(tf.add(state.multipliers, tf.mul(tf.relu(excess), dualRate)), tf.step(excess)),
      };
    },
  };
}

/** The logits are left alone: what keeps an edge is the rare batch in which its mask is low and the loss is large. */
function limited(gradients: Tensors, limit: number | undefined): Tensors {
  if (limit === undefined) return gradients;
  const { logits, ...others } = gradients;
  const length = tf.sqrt(tf.addN(Object.values(others).map((gradient) => tf.sum(tf.square(gradient)))));
  const factor = tf.div(limit, tf.maximum(length, limit));
  return { ...mapValues(others, (gradient) => tf.mul(gradient, factor)), logits };
}
