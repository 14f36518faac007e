// What the axes of observations mean to the methods that learn slots.
import { formatShape } from '../../formats/arrays/numeric-array.js';
import { imageOf, imageOfShape, MOST_CHANNELS, type ImageLayout } from '../../model/image.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import type { NamedArray } from './data-files.js';
import { wrongShape } from './value-checks.js';

export interface FrameLayout {
  /** [samples], or [samples, steps], where each step is a frame of its own. */
  readonly frameShape: readonly number[];
  readonly observed: number;
  readonly image?: ImageLayout;
}

/** A smaller table of numbers, such as 20 outputs for each of 5 slots, is not taken for an image unless it must be. */
export const LEAST_SIDE = 8;

export function imageOfModel(model: Model | undefined): ImageLayout | undefined {
  const image = model?.generator && imageOf(model.generator);
  return image && Math.min(image.height, image.width) >= LEAST_SIDE ? image : undefined;
}

/** `flatImage` is the image that a flat observation of its size stands for. `z` can show that `x` holds sequences. */
export function frameLayout(
  x: Pick<NamedArray, 'name' | 'shape'>,
  z?: NamedArray,
  flatImage?: ImageLayout,
): FrameLayout {
  const { shape } = x;
  const expected = '[samples, observed] or [samples, height, width, channels]';
  if (shape.length < 2 || shape.length > 4 || shape.includes(0)) {
    throw wrongShape(x, expected, shape.length > 4 ? 'Put the frames of videos on the first axis.' : 'Save it so.');
  }
  const fits = flatImage && flatImage.height * flatImage.width * flatImage.channels === shape.at(-1);
  const flat = { frameShape: shape.slice(0, -1), observed: shape.at(-1)!, image: fits ? flatImage : undefined };
  if (shape.length === 2) return flat;
  if (shape.length === 3) {
    if (fits || shape[1] === 1 || (z?.shape.length === 3 && z.shape[1] === shape[1])) return flat;
    if (Math.min(shape[1], shape[2]) < LEAST_SIDE) {
      const [samples, rows, columns] = shape;
      const reshaped = (...lengths: number[]) => `reshape it to ${formatShape(lengths)}`;
      throw new InputError(
        `${x.name} has the shape ${formatShape(shape)}, which is ambiguous. For sequences, ${reshaped(samples * rows, columns)}; ` +
          `for one observation a sample, ${reshaped(samples, rows * columns)}; for images, ${reshaped(...shape, 1)}.`,
      );
    }
  }
  const image = imageOfShape(shape.slice(1));
  if (!image) {
    const hint = `Neither the second axis nor the last can be the channels, of which there are at most ${MOST_CHANNELS}.`;
    throw wrongShape(x, expected, `${hint} Put the frames of videos on the first axis, or flatten each observation.`);
  }
  return { frameShape: [shape[0]], observed: image.height * image.width * image.channels, image };
}

/** [height, width, channels], as estimators get an image. */
export function imageShape({ height, width, channels }: ImageLayout): number[] {
  return [height, width, channels];
}
