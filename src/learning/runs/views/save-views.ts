// Once a slot run has ended, works out all that its panel shows without running a network.
import path from 'node:path';
import { range } from '../../../math/partition.js';
import { sizeOf, sum } from '../../../math/totals.js';
import type { Model } from '../../../model/model.js';
import { consecutiveSlots } from '../../../scores/slot-scores.js';
import { writeWhole } from '../../../workspace/write-whole.js';
import { columnScales } from '../../column-scales.js';
import type { Networks } from '../../estimator.js';
import type { Frames } from '../../slots/slot-estimator.js';
import { RUN_FILES } from '../run-files.js';
import { Painter, scaleOf } from './draw-frames.js';
import { findSwap, offCentre, traverseForSwap, type Autoencoder } from './find-swap.js';
import { OpenNetworks, split } from './networks.js';
import { openSlotDecoder } from './slot-decoder.js';
import { learnedSource, trueSource } from './sources.js';
import { lineThrough, stepsAcross, type Encode, type Source } from './traversals.js';
import type { Example, SavedViews, Traversal, Views } from './views.js';

export interface ViewedFit {
  readonly frames: Frames;
  readonly slots: readonly number[];
  /** Of every sample. */
  readonly latents: Float32Array;
  readonly networks: Networks;
  /** Only if the data was simulated from it. */
  readonly model?: Model;
}

const EXAMPLES = 6;
const REFERENCE_SAMPLES = 15;
const STRIP_STEPS = 7;
/** For the scales of the observations, and of the latents. */
const [FRAMES_READ, LATENTS_READ] = [48, 2000];

/** The run matters more than its pictures, so a failure is only recorded, for the panel to show. */
export async function saveViews(folder: string, fit: ViewedFit): Promise<void> {
  const open = new OpenNetworks(sizeOf(fit.frames.shape));
  const saved: SavedViews = await viewsOf(fit, open)
    .finally(() => open.release())
    .catch((error: Error) => ({ failure: error.message }));
  try {
    writeWhole(path.join(folder, RUN_FILES.views), JSON.stringify(saved));
  } catch {
    // The panel says that the file is missing.
  }
}

async function viewsOf({ frames, slots, latents, networks, model }: ViewedFit, open: OpenNetworks): Promise<Views> {
  const [{ shape, samples }, width] = [frames, sum(slots)];
  // Spread over the data, which may be sorted.
  const some = (most: number) =>
    range(Math.min(most, samples)).map((i, _, all) => Math.floor((i * samples) / all.length));
  const latentsOf = (sample: number) => [...latents.subarray(sample * width, (sample + 1) * width)];
  const [points, reference] = [some(LATENTS_READ).map(latentsOf), some(REFERENCE_SAMPLES).map(latentsOf)];
  const { means, deviations } = columnScales(points.flat(), width);

  const encoder = await open.open(networks.encoder);
  const encode: Encode = async (inputs) =>
    (await encoder(inputs)).map((z) => Array.from(z, (value, i) => (value - means[i]) / deviations[i]));
  const { parts } = networks;
  const decoder = await openSlotDecoder(open, parts ? { parts } : { decoder: networks.decoder }, slots, reference);
  const scale = scaleOf(frames.read(some(FRAMES_READ)), shape);
  const painter = new Painter(shape, scale, decoder.background);
  async function example(frame: ArrayLike<number>): Promise<Example> {
    const [z] = await encoder([frame]);
    return { input: painter.frame(frame), latents: [...z], ...painter.scene(await decoder.scene(z)) };
  }

  const examples: Example[] = [];
  for (const frame of split(frames.read(some(EXAMPLES)), EXAMPLES)) examples.push(await example(frame));
  const learned = learnedSource(points, decoder.decode);
  const strips = [];
  for (const latent of learned.names.keys()) {
    const line = stepsAcross(learned.ranges[latent], STRIP_STEPS).map((z) => examples[0].latents.with(latent, z));
    strips.push((await decoder.decode(line)).map(painter.frame));
  }

  const source = model?.generator ? trueSource(model) : learned;
  const autoencoder: Autoencoder = {
    slots: consecutiveSlots(slots),
    encode,
    sceneOf: async (frame) => decoder.scene((await encoder([frame]))[0]),
  };
  const moved = source === learned ? 'learned' : 'true';
  const along = await encoderViews(source, autoencoder, example);
  return { shape, slots, scale, reference, ranges: learned.ranges, examples, strips, moved, ...along };
}

async function encoderViews(
  source: Source,
  autoencoder: Autoencoder,
  example: (frame: ArrayLike<number>) => Promise<Example>,
): Promise<Pick<Views, 'traversals' | 'swap'>> {
  const found = await findSwap(source, autoencoder);
  const start = found?.start ?? source.starts[0];
  const traversals: Traversal[] = [];
  for (const latent of source.names.keys()) {
    traversals.push(
      latent === found?.latent ? found.traversal : await traverseForSwap(source, autoencoder, start, latent),
    );
  }
  const offsets = traversals.map(offCentre);
  const clearest = offsets.indexOf(Math.min(...offsets));
  const { swap, encoded } = traversals[clearest];
  if (!swap) return { traversals };

  // Both ends, both sides of the jump, and the points halfway between.
  const [first, last] = [encoded.findIndex(Boolean), encoded.findLastIndex(Boolean)];
  const steps = new Set([
    first,
    (first + swap.before) >> 1,
    swap.before,
    swap.after,
    (swap.after + last + 1) >> 1,
    last,
  ]);
  const line = lineThrough(source, start, clearest);
  const examples = [];
  for (const step of steps) {
    if (encoded[step]) examples.push({ step, ...(await example((await source.observe([line[step]]))[0])) });
  }
  return { traversals, swap: { traversal: clearest, examples } };
}
