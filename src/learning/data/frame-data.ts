// Data sets for learning slots, whose frames are read from an array or rendered from a model as they are needed.
import { formatShape } from '../../formats/arrays/numeric-array.js';
import { MEBIBYTE } from '../../formats/byte-source.js';
import { range } from '../../math/partition.js';
import { sizeOf } from '../../math/totals.js';
import type { Model } from '../../model/model.js';
import { arrayInMemory, type OpenArray } from '../../workspace/read-array.js';
import { observer } from '../simulation/observe.js';
import type { Frames } from '../slots/slot-estimator.js';
import type { NamedArray } from './data-files.js';
import type { DataSet } from './data-set.js';
import { imageShape, type FrameLayout } from './frame-layout.js';
import { allTheSame, Fingerprint, requireEnough, requireFinite, singlePrecision, wrongShape } from './value-checks.js';

export interface FrameData extends DataSet<Frames> {
  /** How the observations were changed for the estimator, in sentences. */
  readonly notes: readonly string[];
}

const NUMBERS_AT_ONCE = MEBIBYTE;
/** Rendered frames follow from the latents and the model, so a few show whether a file that it loads has changed. */
const SURVEYED_FRAMES = 64;

export function storedFrames(x: OpenArray, z: NamedArray | undefined, layout: FrameLayout): FrameData {
  const { frameShape, observed, image } = layout;
  requireEnough(x, sizeOf(frameShape));
  const truth = z && truthOf(z, frameShape, `That is to match ${x.name}, ${formatShape(x.shape)}.`);
  const { fingerprint, areLevels } = survey(x, layout);
  const read = (samples: ArrayLike<number>) => {
    const frames = new Float32Array(samples.length * observed);
    for (let from = 0, to = 1; from < samples.length; from = to++) {
      while (to < samples.length && samples[to] === samples[to - 1] + 1) to++;
      frames.set(x.elements(samples[from] * observed, (to - from) * observed), from * observed);
    }
    if (image && areLevels) for (let i = 0; i < frames.length; i++) frames[i] *= 1 / 255;
    return frames;
  };
  const notes = image && areLevels ? ['The networks take and give pixels from 0 to 1: bytes divided by 255.'] : [];
  return frameData(layout, read, fingerprint, truth, notes);
}

export function renderedFrames(model: Model, seed: number, z: NamedArray, layout: FrameLayout): FrameData {
  const { frameShape, observed } = layout;
  const [name, width, observe] = ['The simulated x', model.latents.length, observer(model, seed)];
  requireEnough({ name }, sizeOf(frameShape));
  const truth = truthOf(z, frameShape, 'That is how the run began.');
  const read = (samples: ArrayLike<number>) => {
    const latents = new Float32Array(samples.length * width);
    return observe(
      latents.map((_, at) => truth.data[samples[Math.floor(at / width)] * width + (at % width)]),
      samples,
    );
  };
  const first = { name, shape: [SURVEYED_FRAMES, observed], data: read(range(SURVEYED_FRAMES)) };
  const { fingerprint } = survey(arrayInMemory(first), { ...layout, frameShape: [SURVEYED_FRAMES] });
  return frameData(layout, read, fingerprint, truth, []);
}

function frameData(
  { frameShape, observed, image }: FrameLayout,
  read: Frames['read'],
  fingerprint: string,
  truth: DataSet<Frames>['truth'],
  notes: string[],
): FrameData {
  const isTurned = image?.channelsFirst && image.channels > 1;
  return {
    input: {
      samples: sizeOf(frameShape),
      shape: image ? imageShape(image) : [observed],
      read: isTurned ? (samples) => channelsLast(read(samples), observed, image.channels) : read,
    },
    truth,
    frameShape,
    fingerprints: { x: fingerprint, ...(truth && { z: new Fingerprint().add(truth.data).text() }) },
    notes: isTurned ? ['The channels come first in the data. The networks take and give them last.', ...notes] : notes,
  };
}

/** Checks and hashes every value, a piece at a time. Bytes are levels of 255 unless they are all 0 or 1. */
function survey(x: OpenArray, { frameShape, observed, image }: FrameLayout) {
  const frames = sizeOf(frameShape);
  const pieces = Math.min(frames, Math.ceil((frames * observed) / NUMBERS_AT_ONCE));
  const [fingerprint, first] = [new Fingerprint([frames, observed]), new Float32Array(x.elements(0, observed))];
  let [varies, areLevels] = [false, false];
  for (let k = 0; k < pieces; k++) {
    const [from, to] = [k, k + 1].map((end) => Math.floor((end * frames) / pieces) * observed);
    const piece = { name: x.name, shape: x.shape, data: x.elements(from, to - from) };
    requireFinite(piece, from, image !== undefined);
    // The pixels of an image share one scale.
    const values = piece.data.BYTES_PER_ELEMENT < 4 ? piece.data : singlePrecision(piece, image ? 1 : observed);
    varies ||= values.some((value, i) => value !== first[i % observed]);
    areLevels ||= values instanceof Uint8Array && values.some((value) => value > 1);
    fingerprint.add(values);
  }
  if (!varies) throw allTheSame(x);
  return { fingerprint: fingerprint.text(), areLevels };
}

/** The truth may also have an axis of slots, as in [samples, slots, size]. */
function truthOf(z: NamedArray, frameShape: readonly number[], hint: string) {
  const [leading, rest] = [z.shape.slice(0, frameShape.length), z.shape.slice(frameShape.length)];
  if (leading.join() !== frameShape.join() || rest.length < 1 || rest.length > 2) {
    throw wrongShape(z, `[${frameShape.join(', ')}, latents]`, hint);
  }
  requireFinite(z);
  return { shape: [sizeOf(frameShape), sizeOf(rest)], data: z.data, columnNames: z.columnNames };
}

export function channelsLast(frames: Float32Array, observed: number, channels: number): Float32Array {
  const [turned, pixels] = [new Float32Array(frames.length), observed / channels];
  for (let start = 0, from = 0; start < frames.length; start += observed) {
    for (let channel = 0; channel < channels; channel++) {
      for (let pixel = 0; pixel < pixels; pixel++) turned[start + pixel * channels + channel] = frames[from++];
    }
  }
  return turned;
}
