// The part of the data that is kept in memory: some rows of some columns, standardised.
import { range } from '../../../math/partition.js';
import { Random } from '../../../math/random.js';
import { sizeOf } from '../../../math/totals.js';
import { InputError } from '../../../model/input-error.js';
import { columnScales, standardise, type ColumnScales } from '../../column-scales.js';
import type { HostTensor } from '../../engine/tensors.js';
import { shuffled } from '../../training/rows.js';
import type { Frames, SlotSettings } from '../slot-estimator.js';

const [FEWEST_SAMPLES, MOST_TRAINED, MOST_HELD_OUT, MOST_SURVEYED] = [100, 32_768, 4096, 4096];
/** Beyond this, a random choice of the columns shows the slots as well as all of them. */
const MOST_COLUMNS = 512;
/** The time of the search for a basis grows with the cube of this. */
const MOST_LATENTS = 48;
const NUMBERS_A_READ = 2 ** 20;

export class Sample {
  readonly observed: number;
  readonly framesARead: number;
  /** The columns that are kept: those that vary, or a random choice of them. */
  readonly columns: readonly number[];
  readonly isPartial: boolean;
  readonly scales: ColumnScales;
  /** The samples to train on, and those that judge the fit, with their rows. */
  readonly trained: { readonly samples: number[]; readonly rows: Float32Array };
  readonly heldOut: Sample['trained'];
  /** The first of the trained samples: enough for means and covariances. */
  readonly surveyed: { readonly samples: number[]; readonly rows: HostTensor };

  constructor(
    readonly data: Frames,
    { seed, latents }: SlotSettings,
  ) {
    if (data.samples < FEWEST_SAMPLES) {
      throw new InputError(`The data hold ${data.samples} samples, and a fit needs at least ${FEWEST_SAMPLES}.`);
    }
    if (latents > MOST_LATENTS) {
      throw new InputError(`The slots hold ${latents} latents, and the contrast takes at most ${MOST_LATENTS}.`);
    }
    this.observed = sizeOf(data.shape);
    this.framesARead = Math.max(32, Math.min(4096, Math.floor(NUMBERS_A_READ / this.observed)));
    const random = new Random(seed);
    const held = Math.min(MOST_HELD_OUT, Math.ceil(data.samples / 10));
    const samples = shuffled(data.samples, Math.min(data.samples, held + MOST_TRAINED), random);
    const varying = this.varyingColumns(samples.slice(0, MOST_SURVEYED));
    if (varying.length < latents) {
      throw new InputError(
        `Only ${varying.length} of the observed columns vary, which cannot hold ${latents} latents. Ask for smaller --slots.`,
      );
    }
    this.isPartial = varying.length > MOST_COLUMNS;
    this.columns = this.isPartial ? shuffled(varying.length, MOST_COLUMNS, random).map((i) => varying[i]) : varying;

    const width = this.columns.length;
    const rows = new Float32Array(samples.length * width);
    for (const { start, frames } of this.read(samples)) rows.set(this.keptOf(frames), start * width);
    this.scales = columnScales(rows, width);
    standardise(rows, this.scales, rows);
    this.heldOut = { samples: samples.slice(0, held), rows: rows.subarray(0, held * width) };
    this.trained = { samples: samples.slice(held), rows: rows.subarray(held * width) };
    const surveyed = this.trained.samples.slice(0, MOST_SURVEYED);
    const first = this.trained.rows.subarray(0, surveyed.length * width);
    this.surveyed = { samples: surveyed, rows: { shape: [surveyed.length, width], data: first } };
  }

  /** Whole frames in the user's units, a few at a time. */
  *read(samples: readonly number[]): Generator<{ start: number; frames: Float32Array }> {
    const count = this.framesARead;
    for (let start = 0; start < samples.length; start += count) {
      yield { start, frames: this.data.read(samples.slice(start, start + count)) };
    }
  }

  /** The kept columns of whole frames. */
  keptOf(frames: Float32Array): Float32Array {
    const { observed, columns } = this;
    if (columns.length === observed) return frames;
    const kept = new Float32Array((frames.length / observed) * columns.length);
    for (let [from, to] = [0, 0]; from < frames.length; from += observed) {
      for (const column of columns) kept[to++] = frames[from + column];
    }
    return kept;
  }

  private varyingColumns(samples: readonly number[]): number[] {
    const { observed } = this;
    const [first, varies] = [this.data.read([samples[0]]), new Uint8Array(observed)];
    for (const { frames } of this.read(samples)) {
      for (let at = 0; at < frames.length; at += observed) {
        for (let i = 0; i < observed; i++) if (frames[at + i] !== first[i]) varies[i] = 1;
      }
    }
    return range(observed).filter((i) => varies[i]);
  }
}
