// What a few frames tell before any training: the background, and how large and how strong the objects are.
import { range } from '../../../../math/partition.js';
import { sum } from '../../../../math/totals.js';
import { hostTensor, type HostTensor } from '../../../engine/tensors.js';

export interface Scene {
  readonly height: number;
  readonly width: number;
  readonly channels: number;
  readonly objects: number;
  /** The median frame, flat. */
  readonly background: HostTensor;
  /** By how much an object's pixel typically differs from the background. The networks count in this unit. */
  readonly strength: number;
  /** In that unit, the largest difference that may be noise. */
  readonly noise: number;
  /** In pixels, of a disc with an average object's area. Positions count in this unit, from the image's centre. */
  readonly radius: number;
}

/** A pixel belongs wholly to an object once it stands this far above the noise. */
export const FAINT = 0.15;
const NOISE_IN_MEDIANS = 4;

/** Nothing, where the frames are not mostly of objects that stand out from a fixed background. */
export function surveyScene(x: Float32Array, shape: readonly number[], objects: number): Scene | undefined {
  const [height, width, channels] = shape;
  const observed = height * width * channels;
  const column = new Float32Array(x.length / observed);
  const background = hostTensor([observed], (entry) => median(column.map((_, frame) => x[frame * observed + entry])));
  const differences = new Float64Array(x.length / channels).map((_, pixel) => {
    let squares = 0;
    for (let i = pixel * channels; i < (pixel + 1) * channels; i++) {
      squares += (x[i] - background.data[i % observed]) ** 2;
    }
    return Math.sqrt(squares / channels);
  });
  const total = (term: (difference: number) => number) =>
    differences.reduce((subtotal, each) => subtotal + term(each), 0);
  const floor = NOISE_IN_MEDIANS * median(differences);
  const excess = (difference: number) => Math.max(0, difference - floor);
  const strength = total((each) => each * excess(each)) / total(excess);
  const pattern = (isCounted: (difference: number) => boolean) =>
    sum(
      range(column.length).map((frame) => {
        const counted = (i: number) => isCounted(differences[Math.floor(i / channels)]);
        const image = background.data.map((usual, i) =>
          counted(frame * observed + i) ? x[frame * observed + i] - usual : 0,
        );
        return patternEnergy({ width, channels }, image);
      }),
    );
  if (!(pattern((each) => each > floor) > pattern((each) => each <= floor) && strength > 0)) return undefined;
  const area = total((each) => Math.min(1, excess(each) / (FAINT * strength))) / column.length / objects;
  const radius = Math.max(1, Math.sqrt(area / Math.PI));
  return { height, width, channels, objects, background, strength, noise: floor / strength, radius };
}

/** The products of neighbouring pixels: a sum of squares for anything smooth, and about zero for noise. */
export function patternEnergy({ width, channels }: Pick<Scene, 'width' | 'channels'>, image: Float32Array): number {
  const line = width * channels;
  let total = 0;
  for (let i = 0; i < image.length; i++) {
    total += image[i] * ((i % line >= channels ? image[i - channels] : 0) + (i >= line ? image[i - line] : 0));
  }
  return total / 2;
}

const median = (values: Float32Array | Float64Array) => values.toSorted()[values.length >> 1];

/** The position of a row or column of pixels. */
export const positionOf = ({ radius }: Scene, index: number, length: number) => (index - (length - 1) / 2) / radius;
