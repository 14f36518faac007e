import type { Generator } from './model.js';

/** How a flat observation forms an image. */
export interface ImageLayout {
  readonly height: number;
  readonly width: number;
  readonly channels: number;
  readonly channelsFirst: boolean;
}

export const MOST_CHANNELS = 4;

export function imageOf({ arrays }: Generator): ImageLayout | null {
  const shape = arrays[0].shape.filter((length) => length > 1);
  if (arrays.length === 1) return imageOfShape(shape);
  // Several arrays of one size, such as red, green and blue, are the channels of one image.
  const areAlike = arrays.every((array) => array.shape.join() === arrays[0].shape.join());
  if (!areAlike || shape.length !== 2 || arrays.length > MOST_CHANNELS) return null;
  return { height: shape[0], width: shape[1], channels: arrays.length, channelsFirst: true };
}

/** The channels are the last axis if that is short enough, and else the first. */
export function imageOfShape(shape: readonly number[]): ImageLayout | null {
  if (shape.length < 2 || shape.length > 3) return null;
  const [first, second, third = 1] = shape;
  if (third <= MOST_CHANNELS) return { height: first, width: second, channels: third, channelsFirst: false };
  return first <= MOST_CHANNELS ? { height: second, width: third, channels: first, channelsFirst: true } : null;
}
