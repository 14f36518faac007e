// The networks that all objects share. An object's code is its position, y and x, followed by its appearance.
import type { Random } from '../../../../math/random.js';
import { hostTensor, tf, type HostTensors, type Tensors } from '../../../engine/tensors.js';
import { hiddenLayers, newPlainPerceptron, perceptron, silu } from '../../../training/perceptron.js';
import { GLIMPSE, viewWidth } from './attention.js';
import type { Scene } from './scene.js';

/** The convolution's kernel is as wide as its stride. */
const [KERNEL, FILTERS] = [3, 8];
const PATCHES = GLIMPSE / KERNEL;
const [ENCODER_WIDTH, SPRITE_WIDTH] = [48, 32];

export function newObjectNetworks({ channels }: Scene, code: number, random: Random): HostTensors {
  const normal = (shape: number[], spread: number) => hostTensor(shape, () => spread * random.normal());
  const patch = KERNEL ** 2 * (channels + 1);
  const features = PATCHES ** 2 * FILTERS + channels;
  return {
    'encoder.kernel': normal([patch, FILTERS], 2 * patch ** -0.5),
    'encoder.shift': hostTensor([FILTERS]),
    ...newPlainPerceptron('encoder', [features, ENCODER_WIDTH, ENCODER_WIDTH, code], random),
    'sprite.place': normal([SPRITE_WIDTH, 3], 1.5),
    'sprite.look': normal([SPRITE_WIDTH, code - 2], 0.3),
    'sprite.shift': normal([SPRITE_WIDTH, 1], 0.5),
    'sprite.weight0': normal([SPRITE_WIDTH, SPRITE_WIDTH], SPRITE_WIDTH ** -0.5),
    'sprite.bias0': hostTensor([SPRITE_WIDTH, 1]),
    'sprite.last': normal([channels + 1, SPRITE_WIDTH], 0.02),
  };
}

/** From the views that `attend` gives to codes: [batch, objects, code]. */
export function encodeObjects(scene: Scene, weights: Tensors, views: tf.Tensor): tf.Tensor {
  const { channels, objects } = scene;
  const [centres, behind, glimpses] = tf.split(tf.reshape(views, [-1, viewWidth(scene)]), [2, channels, -1], 1);
  const bands = tf.reshape(glimpses, [-1, KERNEL * (channels + 1), PATCHES, KERNEL]);
  const patches = tf.reshape(tf.transpose(bands, [0, 2, 1, 3]), [-1, KERNEL ** 2 * (channels + 1)]);
  const filtered = silu(tf.add(tf.matMul(patches, weights['encoder.kernel']), weights['encoder.shift']));
  const features = tf.concat([tf.reshape(filtered, [-1, PATCHES ** 2 * FILTERS]), behind], 1);
  const [shifts, appearances] = tf.split(perceptron(weights, 'encoder', features, silu), [2, -1], 1);
  const codes = tf.concat([tf.add(centres, shifts), appearances], 1);
  return tf.reshape(codes, [-1, objects, codes.shape[1]!]);
}

/** Positions as [batch, pixels], and the background there as [channels, batch, pixels]. A batch may be one for all. */
export interface Pixels {
  readonly y: tf.Tensor;
  readonly x: tf.Tensor;
  readonly background: tf.Tensor;
}

/**
 * What an object adds to each pixel: [channels, batch, pixels]. The network sees a pixel's place relative to the
 * object, so it learns one picture for all positions. Features go first, so that every operation runs over long rows.
 */
export function drawObject(weights: Tensors, codes: tf.Tensor, pixels: Pixels): tf.Tensor {
  const [y, x, appearance] = tf.split(codes, [1, 1, -1], 1);
  const [down, right] = [tf.div(tf.sub(pixels.y, y), 2), tf.div(tf.sub(pixels.x, x), 2)];
  // The plane is folded into a disc, at whose rim the picture fades out.
  const nearness = tf.reciprocal(tf.add(tf.add(tf.square(down), tf.square(right)), 1));
  const fold = tf.mul(tf.sqrt(nearness), 2);
  const place = tf.stack([tf.mul(down, fold), tf.mul(right, fold), tf.sub(tf.mul(nearness, 3), 2)]);
  const through = (weight: tf.Tensor, features: tf.Tensor) =>
    tf.reshape(tf.matMul(weight, tf.reshape(features, [features.shape[0], -1])), [-1, ...nearness.shape]);

  const look = tf.add(tf.matMul(weights['sprite.look'], appearance, false, true), weights['sprite.shift']);
  let hidden = tf.tanh(tf.add(through(weights['sprite.place'], place), tf.expandDims(look, 2)));
  for (const { weight, bias } of hiddenLayers(weights, 'sprite')) {
    hidden = tf.tanh(tf.add(through(weight, hidden), tf.expandDims(bias, 2)));
  }
  // An object may add light, or hide the background.
  const [cover, colour] = tf.split(through(weights['sprite.last'], hidden), [1, -1]);
  return tf.mul(tf.sub(colour, tf.mul(cover, pixels.background)), tf.mul(nearness, tf.square(nearness)));
}
