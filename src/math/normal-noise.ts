// Normal numbers in bulk, by Marsaglia and Tsang's ziggurat: several times quicker than `Random.normal`.
import type { Random } from './random.js';

const LAYERS = 256;
/** Where the tail begins, and the area of each layer under exp(-x²/2). */
const TAIL = 3.654152885361009;
const AREA = 0.00492867323399;

const density = (x: number) => Math.exp(-0.5 * x * x);
/** The width of each layer, from the bottom, where the tail counts as part of a rectangle. */
const WIDTHS = new Float64Array(LAYERS + 1);
WIDTHS.set([AREA / density(TAIL), TAIL]);
for (let i = 2; i < LAYERS; i++) WIDTHS[i] = Math.sqrt(-2 * Math.log(AREA / WIDTHS[i - 1] + density(WIDTHS[i - 1])));
const HEIGHTS = WIDTHS.map(density);
const bits = new Int32Array(1024);

/** Adds independent noise of this standard deviation to the values from `from` to before `to`. */
export function addNormalNoise(
  values: Float32Array,
  from: number,
  to: number,
  deviation: number,
  random: Random,
): void {
  for (; from < to; from += bits.length) {
    const count = Math.min(bits.length, to - from);
    random.fillBits(bits, count);
    for (let i = 0; i < count; i++) {
      const layer = bits[i] & (LAYERS - 1);
      const x = ((bits[i] >> 8) + 0.5) * 2 ** -23 * WIDTHS[layer];
      values[from + i] += deviation * (Math.abs(x) < WIDTHS[layer + 1] ? x : atEdge(x, layer, random));
    }
  }
}

/** About one draw in seventy lies where its layer reaches past the curve. */
function atEdge(x: number, layer: number, random: Random): number {
  if (layer > 0) return random.uniform(HEIGHTS[layer], HEIGHTS[layer + 1]) < density(x) ? x : random.normal();
  for (;;) {
    const beyond = -Math.log(random.uniform()) / TAIL;
    if (-2 * Math.log(random.uniform()) > beyond * beyond) return Math.sign(x) * (TAIL + beyond);
  }
}
