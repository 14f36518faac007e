// The benchmark's mixing (Lachapelle and Lacoste-Julien 2022, appendix B.1): a random injective network.
import type { Random } from '../../math/random.js';
import { columnScales, standardise } from '../column-scales.js';

const HIDDEN_LAYERS = 3;
const SLOPE = 0.2;
/** Frames that go through the network together. */
const BLOCK = 4;

/** Mixes each frame of `z` into `width` standardised coordinates. */
export function randomMixing(z: Float32Array, latents: number, width: number, random: Random): Float32Array {
  const layers = Array.from({ length: HIDDEN_LAYERS + 1 }, (_, k) => weights(k === 0 ? latents : width, width, random));
  const frames = z.length / latents;
  const x = new Float32Array(frames * width);
  let [input, output] = [0, 1].map(() => new Float64Array(BLOCK * (width + 1)));
  for (let first = 0; first < frames; first += BLOCK) {
    const count = Math.min(BLOCK, frames - first);
    for (let f = 0; f < count; f++)
      for (let i = 0; i < latents; i++) input[BLOCK * i + f] = z[(first + f) * latents + i];
    for (let k = 0; k <= HIDDEN_LAYERS; k++) {
      applyLayer(layers[k], k === 0 ? latents : width, input, output, k < HIDDEN_LAYERS ? SLOPE : 1);
      [input, output] = [output, input];
    }
    for (let f = 0; f < count; f++) for (let i = 0; i < width; i++) x[(first + f) * width + i] = input[BLOCK * i + f];
  }
  return standardise(x, columnScales(x, width), x);
}

/** [outputs, inputs] with orthogonal columns, and a row of zeros if that makes the number of rows even. */
function weights(inputs: number, outputs: number, random: Random): Float64Array {
  const gaussian = Array.from({ length: inputs }, () => new Float64Array(outputs));
  for (let row = 0; row < outputs; row++) for (const column of gaussian) column[row] = random.normal();
  const gain = Math.sqrt(2 / (1 + SLOPE ** 2)) * Math.sqrt(2 / (inputs + outputs));
  const padded = new Float64Array((outputs + (outputs % 2)) * inputs);
  orthonormalised(gaussian).forEach((column, i) =>
    column.forEach((value, row) => (padded[row * inputs + i] = gain * value)),
  );
  return padded;
}

/** The Q of a Householder QR, which uses up `columns`. ml-matrix walks across rows, and takes minutes when wide. */
function orthonormalised(columns: Float64Array[]): Float64Array[] {
  const reflect = (k: number, target: Float64Array) => {
    const mirror = columns[k];
    let product = 0;
    for (let i = k; i < mirror.length; i++) product += mirror[i] * target[i];
    const step = product / mirror[k];
    for (let i = k; i < mirror.length; i++) target[i] -= step * mirror[i];
  };
  return columns.map((column, j) => {
    for (let k = 0; k < j; k++) reflect(k, column);
    const length = Math.sign(column[j]) * Math.hypot(...column.subarray(j));
    for (let i = j; i < column.length; i++) column[i] = column[i] / length + Number(i === j);
    const axis = column.map((_, i) => Number(i === j));
    for (let k = j; k >= 0; k--) reflect(k, axis);
    return axis;
  });
}

/** Two units of four frames at a time, so that eight sums stay in registers and each load serves several of them. */
function applyLayer(weights: Float64Array, inputs: number, input: Float64Array, output: Float64Array, slope: number) {
  // The leaky ReLU without a branch, which would be mispredicted half the time.
  const [linear, kink] = [(1 + slope) / 2, (1 - slope) / 2];
  for (let row = 0, out = 0; row < weights.length; row += 2 * inputs, out += 2 * BLOCK) {
    // prettier-ignore
    let p0 = 0, p1 = 0, p2 = 0, p3 = 0, q0 = 0, q1 = 0, q2 = 0, q3 = 0;
    for (let i = 0; i < inputs; i++) {
      // prettier-ignore
      const u = weights[row + i], v = weights[row + inputs + i],
        h0 = input[4 * i], h1 = input[4 * i + 1], h2 = input[4 * i + 2], h3 = input[4 * i + 3];
      p0 += u * h0;
      p1 += u * h1;
      p2 += u * h2;
      p3 += u * h3;
      q0 += v * h0;
      q1 += v * h1;
      q2 += v * h2;
      q3 += v * h3;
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
