// What training keeps of a frame: its views, and a few pixels around its objects. The size of the image does not matter.
import { range } from '../../../../math/partition.js';
import type { Random } from '../../../../math/random.js';
import { tf } from '../../../engine/tensors.js';
import { viewWidth } from './attention.js';
import type { Pixels } from './networks.js';
import { positionOf, type Scene } from './scene.js';

const PIXELS_AN_OBJECT = 64;
/** In radii, how far pixels scatter around an object. A few lie far out, where it must learn to draw nothing. */
const SPREADS = [0.7, 0.7, 0.7, 1.2, 3];

const pixelCount = ({ objects }: Scene) => PIXELS_AN_OBJECT * objects;
export const exampleWidth = (scene: Scene) =>
  scene.objects * viewWidth(scene) + pixelCount(scene) * (2 + 2 * scene.channels);

/** Of each channel, the background at every pixel, less its mean and in the networks' unit. */
export function backgroundLayers({ background: { data }, channels, strength }: Scene): Float32Array[] {
  return range(channels).map((channel) => {
    const layer = data.filter((_, i) => i % channels === channel);
    const mean = layer.reduce((sum, value) => sum + value, 0) / layer.length;
    return layer.map((value) => (value - mean) / strength);
  });
}

/** Gives a function from frames and their views to rows of `exampleWidth`. */
export function exampleMaker(scene: Scene, random: Random) {
  const { height, width, channels, objects, radius, strength, background } = scene;
  const [view, count, layers] = [viewWidth(scene), pixelCount(scene), backgroundLayers(scene)];
  const near = (centre: number, spread: number, length: number) =>
    Math.max(0, Math.min(length - 1, Math.round((centre + spread * random.normal()) * radius + (length - 1) / 2)));
  return (x: Float32Array, views: Float32Array): Float32Array => {
    const frames = x.length / background.data.length;
    const examples = new Float32Array(frames * exampleWidth(scene));
    for (let frame = 0; frame < frames; frame++) {
      const own = views.subarray(frame * objects * view, (frame + 1) * objects * view);
      examples.set(own, frame * exampleWidth(scene));
      const pixels = examples.subarray(frame * exampleWidth(scene) + own.length);
      for (let i = 0; i < count; i++) {
        const [centre, spread] = [(i % objects) * view, SPREADS[random.index(SPREADS.length)]];
        const [row, column] = [near(own[centre], spread, height), near(own[centre + 1], spread, width)];
        pixels[i] = positionOf(scene, row, height);
        pixels[count + i] = positionOf(scene, column, width);
        for (let channel = 0; channel < channels; channel++) {
          const entry = (row * width + column) * channels + channel;
          pixels[(2 + channel) * count + i] = layers[channel][row * width + column];
          pixels[(2 + channels + channel) * count + i] =
            (x[frame * background.data.length + entry] - background.data[entry]) / strength;
        }
      }
    }
    return examples;
  };
}

/** `wanted` is what the objects together must add to the pixels. */
export function unpackExamples(scene: Scene, examples: tf.Tensor) {
  const [count, { channels }] = [pixelCount(scene), scene];
  const widths = [scene.objects * viewWidth(scene), count, count, channels * count, channels * count];
  const [views, y, x, ...colours] = tf.split(examples, widths, 1);
  const [background, wanted] = colours.map((all) => tf.transpose(tf.reshape(all, [-1, channels, count]), [1, 0, 2]));
  return { views, pixels: { y, x, background } satisfies Pixels, wanted };
}
