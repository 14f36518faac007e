// The frame of a small plot: two axes with their ticks, and a key at the side.
import { scaleLinear, scaleLog, type ScaleContinuousNumeric } from 'd3-scale';
import { range } from '../../math/partition.js';
import { formatNumber, markup, type Content, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { shorten, svgPicture, svgText } from '../svg.js';

export type Scale = ScaleContinuousNumeric<number, number>;

export interface Axis {
  readonly title: string;
  readonly scale: Scale;
  readonly ticks: readonly number[];
}

/** The edges of the area for data, and where the key begins. */
export const AREA = { left: 62, right: 322, top: 30, bottom: 210, key: 338 };
const [WIDTH, HEIGHT] = [410, 254];
/** Keeps a point on the first or last tick off the frame. */
const INSET = 8;
const MOST_TICKS = 6;

/** Logarithmic where the values span more than a factor of 20. */
export function axisOver(title: string, values: readonly number[]): Axis {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (least > 0 && most > 20 * least) {
    const scale = scaleLog().domain([least, most]).nice();
    const [low, high] = scale.domain().map((end) => Math.round(Math.log10(end)));
    const step = Math.ceil((high - low + 1) / MOST_TICKS);
    return { title, scale, ticks: range(Math.floor((high - low) / step) + 1).map((i) => 10 ** (high - step * i)) };
  }
  const margin = least === most ? Math.abs(least) / 2 || 1 : 0;
  const scale = scaleLinear([least - margin, most + margin], [0, 1]).nice(4);
  return { title, scale, ticks: scale.ticks(4) };
}

/** `draw` gets the two scales, from values to places. The heading makes a saved picture stand on its own. */
export function plot(
  heading: string,
  description: string,
  x: Axis,
  y: Axis,
  draw: (x: Scale, y: Scale) => Content,
): Markup {
  const { left, right, top, bottom } = AREA;
  const toX = x.scale.copy().range([left + INSET, right - INSET]);
  const toY = y.scale.copy().range([bottom - INSET, top + INSET]);
  const grid = [
    ...x.ticks.map((tick) => markup`M${toX(tick)} ${bottom}v4`),
    ...y.ticks.map((tick) => markup`M${left} ${toY(tick)}H${right}`),
  ];
  return svgPicture(WIDTH, HEIGHT, description, [
    svgText(left, 12, shorten(heading, 50), { bold: true }),
    markup`<path d="M${left} ${top}V${bottom}H${right}${grid}" fill="none" stroke="${COLOURS.line}"/>`,
    x.ticks.map((tick) =>
      svgText(toX(tick), bottom + 14, formatNumber(tick), { anchor: 'middle', colour: COLOURS.muted }),
    ),
    y.ticks.map((tick) => svgText(left - 5, toY(tick), formatNumber(tick), { anchor: 'end', colour: COLOURS.muted })),
    svgText((left + right) / 2, bottom + 33, x.title, { anchor: 'middle' }),
    svgText(9, (top + bottom) / 2, y.title, { anchor: 'middle', upright: true }),
    draw(toX, toY),
  ]);
}
