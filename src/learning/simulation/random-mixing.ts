// The benchmark's mixing (Lachapelle and Lacoste-Julien 2022, appendix B.1): a random injective network.
import { range } from '../../math/partition.js';
import type { Random } from '../../math/random.js';
import { addMultiple, dot } from '../../scores/products.js';
import { columnScales, standardise } from '../column-scales.js';

const HIDDEN_LAYERS = 3;
const SLOPE = 0.2;
/** Frames that go through the network together. */
const BLOCK = 4;

/** Weights with orthogonal columns, as a product of reflections, which is drawn in quadratic time (Stewart, 1980). */
interface Layer {
  /** One for each input: the k-th moves the coordinates from k on, and has length √2. */
  readonly mirrors: readonly Float64Array[];
  readonly gain: number;
  readonly slope: number;
}

/** Mixes each frame of `z` into `width` standardised coordinates. */
export function randomMixing(z: Float32Array, latents: number, width: number, random: Random): Float32Array {
  const layers = range(HIDDEN_LAYERS + 1).map((k) =>
    drawLayer(k === 0 ? latents : width, width, k < HIDDEN_LAYERS ? SLOPE : 1, random),
  );
  const frames = z.length / latents;
  const x = new Float32Array(frames * width);
  // Multiplying the reflections out costs as much as applying them to `width` frames.
  (frames < width ? mixByReflections : mixByMatrices)(layers, z, latents, x, width);
  return standardise(x, columnScales(x, width), x);
}

function drawLayer(inputs: number, outputs: number, slope: number, random: Random): Layer {
  const mirrors = range(inputs).map((k) => {
    const mirror = new Float64Array(outputs - k).map(() => random.normal());
    mirror[0] += Math.sign(mirror[0]) * Math.sqrt(dot(mirror, mirror));
    const scale = Math.sqrt(2 / dot(mirror, mirror));
    return mirror.map((entry) => scale * entry);
  });
  return { mirrors, gain: Math.sqrt(2 / (1 + SLOPE ** 2)) * Math.sqrt(2 / (inputs + outputs)), slope };
}

function reflect(mirrors: readonly Float64Array[], vector: Float64Array): Float64Array {
  for (let k = mirrors.length - 1; k >= 0; k--) {
    const moved = vector.subarray(k);
    addMultiple(moved, -dot(mirrors[k], moved), mirrors[k]);
  }
  return vector;
}

function mixByReflections(layers: Layer[], z: Float32Array, latents: number, x: Float32Array, width: number): void {
  for (let frame = 0; frame * width < x.length; frame++) {
    let values = new Float64Array(width);
    values.set(z.subarray(frame * latents, (frame + 1) * latents));
    for (const { mirrors, gain, slope } of layers) {
      values = reflect(mirrors, values).map((value) => gain * Math.max(value, slope * value));
    }
    x.set(values, frame * width);
  }
}

function mixByMatrices(layers: Layer[], z: Float32Array, latents: number, x: Float32Array, width: number): void {
  const [matrices, frames] = [layers.map((layer) => matrixOf(layer, width)), z.length / latents];
  const buffers = [0, 1].map(() => new Float64Array(BLOCK * (width + 1)));
  const [start, end] = [buffers[0], buffers[layers.length % 2]];
  for (let first = 0; first < frames; first += BLOCK) {
    const count = Math.min(BLOCK, frames - first);
    for (let f = 0, at = first * latents; f < count; f++)
      for (let i = 0; i < latents; i++) start[BLOCK * i + f] = z[at++];
    for (let k = 0; k < layers.length; k++) {
      applyLayer(matrices[k], layers[k].mirrors.length, buffers[k & 1], buffers[~k & 1], layers[k].slope);
    }
    for (let f = 0, at = first * width; f < count; f++) for (let i = 0; i < width; i++) x[at++] = end[BLOCK * i + f];
  }
}

/** [pairs of outputs, inputs, 2], with an output of zeros if that makes their number even. */
function matrixOf({ mirrors, gain }: Layer, outputs: number): Float64Array {
  const inputs = mirrors.length;
  const matrix = new Float64Array((outputs + (outputs % 2)) * inputs);
  for (let i = 0; i < inputs; i++) {
    const column = reflect(mirrors.slice(0, i + 1), new Float64Array(outputs).with(i, gain));
    column.forEach((weight, row) => (matrix[(row - (row % 2)) * inputs + 2 * i + (row % 2)] = weight));
  }
  return matrix;
}

/** Two units of four frames at a time, so that eight sums stay in registers and each load serves several of them. */
// prettier-ignore
function applyLayer(weights: Float64Array, inputs: number, input: Float64Array, output: Float64Array, slope: number) {
  // The leaky ReLU without a branch, which would be mispredicted half the time.
  const linear = (1 + slope) / 2, kink = (1 - slope) / 2, end = (BLOCK * inputs) | 0;
  for (let w = 0, out = 0; w < weights.length; out = (out + 2 * BLOCK) | 0) {
    let p0 = 0, p1 = 0, p2 = 0, p3 = 0, q0 = 0, q1 = 0, q2 = 0, q3 = 0;
    for (let at = 0; at < end; at = (at + BLOCK) | 0, w = (w + 2) | 0) {
      const u = weights[w], v = weights[(w + 1) | 0];
      const h0 = input[at], h1 = input[(at + 1) | 0], h2 = input[(at + 2) | 0], h3 = input[(at + 3) | 0];
      p0 += u * h0; p1 += u * h1; p2 += u * h2; p3 += u * h3;
      q0 += v * h0; q1 += v * h1; q2 += v * h2; q3 += v * h3;
    }
    output[out] = linear * p0 + kink * Math.abs(p0);
    output[out + 1] = linear * p1 + kink * Math.abs(p1);
    output[out + 2] = linear * p2 + kink * Math.abs(p2);
    output[out + 3] = linear * p3 + kink * Math.abs(p3);
    output[out + 4] = linear * q0 + kink * Math.abs(q0);
    output[out + 5] = linear * q1 + kink * Math.abs(q1);
    output[out + 6] = linear * q2 + kink * Math.abs(q2);
    output[out + 7] = linear * q3 + kink * Math.abs(q3);
  }
}
