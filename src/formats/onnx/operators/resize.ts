import { range, take } from '../taylor/layout.js';
import { demand } from '../taylor/tensor.js';
import type { Call, Operator } from './operator.js';
import { mixAlong } from './products.js';

/** Where a position of the result lies in the input. */
const COORDINATES: Record<string, (at: number, scale: number, from: number, to: number) => number> = {
  half_pixel: (at, scale) => (at + 0.5) / scale - 0.5,
  pytorch_half_pixel: (at, scale, _, to) => (to > 1 ? (at + 0.5) / scale - 0.5 : 0),
  align_corners: (at, _, from, to) => (to > 1 ? (at * (from - 1)) / (to - 1) : 0),
  asymmetric: (at, scale) => at / scale,
  tf_half_pixel_for_nn: (at, scale) => (at + 0.5) / scale,
};

/** The margin keeps a coordinate that is whole, or halfway, from falling to the wrong side by rounding. */
const NEAREST: Record<string, (x: number) => number> = {
  floor: (x) => Math.floor(x + 1e-9),
  ceil: (x) => Math.ceil(x - 1e-9),
  round_prefer_floor: (x) => Math.ceil(x - 0.5 - 1e-9),
  round_prefer_ceil: (x) => Math.floor(x + 0.5 + 1e-9),
};

/** The weight of a neighbour at this distance. */
const KERNELS: Record<string, (distance: number, a: number) => number> = {
  nearest: () => 1,
  linear: (d) => Math.max(0, 1 - d),
  cubic: (d, a) => (d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? a * (((d - 5) * d + 8) * d - 4) : 0),
};

const resize: Operator = (call) => {
  const isEarly = call.opset < 11;
  const kernel = choice(call, 'mode', 'nearest', KERNELS);
  const locate = choice(call, 'coordinate_transformation_mode', isEarly ? 'asymmetric' : 'half_pixel', COORDINATES);
  const round = choice(call, 'nearest_mode', isEarly ? 'floor' : 'round_prefer_floor', NEAREST);
  choice(call, 'keep_aspect_ratio_policy', 'stretch', { stretch: true });
  const [scales, sizes] = [call.optionalList('scales', isEarly ? 1 : 2), call.optionalList('sizes', 3)];
  const axes = call.optionalList('axes')?.map((axis) => call.axis(axis)) ?? range(call.x.shape.length);
  const given = sizes?.length ? sizes : scales;
  demand(given?.length === axes.length, 'its sizes do not match its input');

  return axes.reduce((x, axis, k) => {
    const from = x.shape[axis];
    const [to, scale] = given === sizes ? [given[k], given[k] / from] : [Math.floor(from * given[k] + 1e-4), given[k]];
    if (to === from && scale === 1) return x;
    const centres = range(to).map((at) => locate(at, scale, from, to));
    const clamp = (index: number) => Math.max(0, Math.min(from - 1, index));
    if (kernel === KERNELS.nearest) return take(x, new Map([[axis, centres.map(round).map(clamp)]]));
    const stretch = call.number('antialias', 0) ? Math.max(1, 1 / scale) : 1;
    const reach = Math.ceil(2 * stretch);
    return mixAlong(x, axis, to, (at) => {
      const weights = new Array<number>(from).fill(0);
      for (const index of range(2 * reach, 1, Math.floor(centres[at]) + 1 - reach)) {
        if (index !== clamp(index) && call.number('exclude_outside', 0)) continue;
        weights[clamp(index)] += kernel(Math.abs(index - centres[at]) / stretch, call.number('cubic_coeff_a', -0.75));
      }
      const total = weights.reduce((a, b) => a + b);
      return weights.map((weight) => weight / total);
    });
  }, call.x);
};

export const RESIZING: Record<string, Operator> = { Resize: resize, Upsample: resize };

function choice<T>(call: Call, name: string, fallback: string, known: Record<string, T>): T {
  const value = call.text(name, fallback);
  demand(Object.hasOwn(known, value), `its ${name} '${value}' is not supported`);
  return known[value];
}
