// The sequential VAE of Lachapelle and Lacoste-Julien (2022), section 3.3: its weights, networks and evidence bound.
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import { hostTensor, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import type { Observations } from '../../estimator.js';
import type { VaeSettings } from './recipes.js';

export type DataShape = Pick<Observations, 'steps' | 'observed' | 'actions'>;

const SLOPE = 0.2;
/** Every edge starts out almost certain. */
const FIRST_LOGIT = 5;

export class Vae {
  /** The frames of one example: a step and those that its mechanisms read. */
  readonly window: number;
  /** How often the mechanisms read each parent. */
  readonly lags: number;
  /** The columns of the graph are these many latents, and then the actions. */
  readonly timeParents: number;
  readonly parents: number;

  constructor(
    readonly shape: DataShape,
    readonly settings: VaeSettings,
  ) {
    const timed = shape.steps > 1;
    this.lags = timed ? settings.lags : 1;
    this.window = timed ? settings.lags + 1 : 1;
    this.timeParents = timed ? settings.latents : 0;
    this.parents = this.timeParents + shape.actions;
  }

  initialWeights(random: Random): HostTensors {
    const { latents, width, depth, mechanismWidth, mechanismDepth, latentVariance, decoderVariance } = this.settings;
    const weights: HostTensors = {
      logits: hostTensor([latents, this.parents], () => FIRST_LOGIT),
      latentLogVariance: hostTensor([latents], () => Math.log(latentVariance)),
      decoderLogVariance: hostTensor([], () => Math.log(decoderVariance)),
      firstMean: hostTensor([latents]),
      firstLogVariance: hostTensor([latents]),
    };
    const addNetwork = (name: string, copies: number[], sizes: number[]) => {
      for (let k = 0; k + 1 < sizes.length; k++) {
        const [inputs, outputs] = [sizes[k], sizes[k + 1]];
        const bound = Math.sqrt(6 / (inputs + outputs));
        weights[`${name}.weight${k}`] = hostTensor([...copies, inputs, outputs], () => random.uniform(-bound, bound));
        weights[`${name}.bias${k}`] = hostTensor([...copies, ...copies.map(() => 1), outputs]);
      }
    };
    const hidden = Array<number>(depth).fill(width);
    const mechanism = Array<number>(mechanismDepth).fill(mechanismWidth);
    addNetwork('encoder', [], [this.shape.observed, ...hidden, 2 * latents]);
    addNetwork('decoder', [], [latents, ...hidden, this.shape.observed]);
    addNetwork('mechanism', [latents], [this.lags * this.parents, ...mechanism, 1]);
    return weights;
  }

  /** Standardised frames [n, observed] to the posterior of their latents. */
  encode(weights: Tensors, frames: tf.Tensor): Gaussian {
    const [mean, logVariance] = tf.split(network(weights, 'encoder', frames), 2, 1);
    return { mean, logVariance: tf.add(logVariance, Math.log(this.settings.latentVariance)) };
  }

  decode(weights: Tensors, latents: tf.Tensor): tf.Tensor {
    return network(weights, 'decoder', latents);
  }

  /** [n, lags · parents], from `latents` [window · n, latents] and `actions` [lags · n, actions], oldest first. */
  causes(latents: tf.Tensor, actions: tf.Tensor | undefined): tf.Tensor {
    const past = this.window > 1 ? tf.split(latents, this.window) : [];
    const acted = actions ? tf.split(actions, this.lags) : [];
    const columns = range(this.lags).flatMap((lag) => [past[lag] ?? [], acted[lag] ?? []].flat());
    return tf.concat(columns, 1);
  }

  /** The means [n, latents] of the last step. Each latent's network sees the causes through its row of `mask`. */
  predict(weights: Tensors, mask: tf.Tensor, causes: tf.Tensor): tf.Tensor {
    const masks = tf.expandDims(tf.concat(Array<tf.Tensor>(this.lags).fill(mask), 1), 1);
    const means = network(weights, 'mechanism', tf.mul(tf.expandDims(causes, 0), masks));
    return tf.transpose(tf.squeeze(means, [2]));
  }

  /** The two terms of the negative bound, for one observed number and without constants. */
  bound(weights: Tensors, mask: tf.Tensor, { x, a, noise }: Tensors) {
    const { batch } = this.settings;
    const posterior = this.encode(weights, x);
    const latents = tf.add(posterior.mean, tf.mul(tf.exp(tf.mul(posterior.logVariance, 0.5)), noise));
    const error = tf.mean(tf.square(tf.sub(this.decode(weights, latents), x)));
    const precision = tf.exp(tf.neg(weights.decoderLogVariance));
    const reconstruction = tf.mul(tf.add(tf.mul(error, precision), weights.decoderLogVariance), 0.5);

    const rows = (start: number, count: number): Gaussian => ({
      mean: tf.slice(posterior.mean, start, count),
      logVariance: tf.slice(posterior.logVariance, start, count),
    });
    const earlier = (this.window - 1) * batch;
    const predicted = this.predict(weights, mask, this.causes(latents, a));
    const transition = { mean: predicted, logVariance: weights.latentLogVariance };
    let total = divergence(rows(earlier, batch), transition);
    if (earlier > 0) {
      total = tf.add(
        total,
        divergence(rows(0, earlier), { mean: weights.firstMean, logVariance: weights.firstLogVariance }),
      );
    }
    return { reconstruction, kl: tf.div(total, x.size) };
  }
}

interface Gaussian {
  readonly mean: tf.Tensor;
  readonly logVariance: tf.Tensor;
}

/** Kullback-Leibler, summed over all entries. */
function divergence(from: Gaussian, to: Gaussian): tf.Tensor {
  const logRatio = tf.sub(from.logVariance, to.logVariance);
  const distance = tf.mul(tf.square(tf.sub(from.mean, to.mean)), tf.exp(tf.neg(to.logVariance)));
  return tf.mul(tf.sum(tf.sub(tf.add(tf.exp(logRatio), distance), tf.add(logRatio, 1))), 0.5);
}

function network(weights: Tensors, name: string, input: tf.Tensor): tf.Tensor {
  let value = input;
  for (let k = 0; `${name}.weight${k}` in weights; k++) {
    const activated = k === 0 ? value : tf.leakyRelu(value, SLOPE);
    value = tf.add(tf.matMul(activated, weights[`${name}.weight${k}`]), weights[`${name}.bias${k}`]);
  }
  return value;
}
