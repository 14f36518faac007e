// Observations to what a panel can show without knowing their units.
import { encode } from 'fast-png';
import { rounded } from '../../../analysis/wording.js';
import { range } from '../../../math/partition.js';
import { columnScales } from '../../column-scales.js';
import type { Drawn, Range, Scale, Scene } from './views.js';

/** Beyond these, evenly spaced outputs or pixels stand for the rest. */
const MOST_OUTPUTS = 240;
const MOST_PIXELS = 128;

/** From some frames of the data, one after another. */
export function scaleOf(frames: Float32Array, shape: readonly number[]): Scale {
  if (shape.length === 1) {
    const { deviations } = columnScales(frames, shape[0]);
    const outputs = evenlySpaced(shape[0], MOST_OUTPUTS);
    return { outputs, deviations: outputs.map((output) => deviations[output]) };
  }
  let [low, high] = [Infinity, -Infinity];
  for (const value of frames) [low, high] = [Math.min(low, value), Math.max(high, value)];
  // Pictures from 0 to 1 keep their own colours, even with some noise on top.
  return low > -0.25 && high > 0.25 && high < 1.25 ? { low: 0, high: 1 } : { low, high };
}

export class Painter {
  constructor(
    private readonly shape: readonly number[],
    private readonly scale: Scale,
    private readonly background: Float32Array,
  ) {}

  readonly frame = (frame: ArrayLike<number>): Drawn => {
    const { scale, background } = this;
    if ('low' in scale) return png(frame, this.shape, scale);
    return scale.outputs.map((output, i) => rounded((frame[output] - background[output]) / scale.deviations[i], 3));
  };

  scene({ whole, slots }: Scene<Float32Array>): Scene {
    return { whole: this.frame(whole), slots: slots.map(this.frame) };
  }
}

/** The first three channels are red, green and blue. One is grey, and two are red and green. */
function png(frame: ArrayLike<number>, [height, width, channels]: readonly number[], { low, high }: Range): string {
  const [rows, columns] = [evenlySpaced(height, MOST_PIXELS), evenlySpaced(width, MOST_PIXELS)];
  const [drawn, read] = [channels === 1 ? 1 : 3, Math.min(channels, 3)];
  const data = new Uint8ClampedArray(rows.length * columns.length * drawn);
  let at = 0;
  for (const row of rows) {
    for (const column of columns) {
      const pixel = (row * width + column) * channels;
      for (let i = 0; i < read; i++) data[at + i] = (255 * (frame[pixel + i] - low)) / (high - low);
      at += drawn;
    }
  }
  const image = { width: columns.length, height: rows.length, channels: drawn, data };
  return Buffer.from(encode(image, { zlib: { level: 1 } })).toString('base64');
}

function evenlySpaced(count: number, most: number): number[] {
  const kept = Math.min(count, most);
  return range(kept).map((i) => Math.floor((i * count) / kept));
}
