// What the encoder returns along each traversal: a small chart for each latent that moves.
import { learnedNames } from '../../learning/runs/run-words.js';
import type { Traversal, Views } from '../../learning/runs/views/views.js';
import { formatNumber, markup, type Content, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { shorten, svgPicture, svgText, textWidth } from '../svg.js';
import { slotColour, slotMembers } from './slot-style.js';

const [LEAST_WIDTH, MOST_WIDTH] = [120, 300];
const HEIGHT = 104;
const [LEFT, GAP, BELOW, KEY_LINE] = [24, 14, 38, 17];
const DASHES = ['none', '6 3', '1.5 3', '8 3 1.5 3'];
/** In standard deviations. An encoder can return anything for an observation unlike those that it was trained on. */
const [LEAST_LIMIT, MOST_LIMIT] = [2, 5];
/** A line that moves less is drawn faintly. */
const RESTING = 0.2;

export function traversalCurves({ traversals, slots }: Views, width: number, description: string): Markup {
  const fit = Math.max(1, Math.floor((width - LEFT + GAP) / (LEAST_WIDTH + GAP)));
  // A row for each slot, where that fits.
  const columns = Math.min(fit, traversals.length, Math.max(3, slots[0]));
  const across = Math.min(MOST_WIDTH, Math.floor((width - LEFT + GAP - 2) / columns) - GAP);
  const total = LEFT + columns * (across + GAP) - GAP;
  const reach = traversals.flatMap(({ encoded }) => encoded.map((z) => Math.max(0, ...(z ?? []).map(Math.abs))));
  const limit = Math.min(MOST_LIMIT, 1.08 * Math.max(LEAST_LIMIT, ...reach));
  const styles = slotMembers(slots).map(
    ({ slot, place }) => markup`stroke="${slotColour(slot)}" stroke-dasharray="${DASHES[place % DASHES.length]}"`,
  );
  const { content: key, height: top } = legend(styles, total);
  const charts = traversals.map((traversal, i) => {
    const [x, y] = [LEFT + (i % columns) * (across + GAP), top + Math.floor(i / columns) * (HEIGHT + BELOW)];
    const look = { width: across, limit, styles, hasAxis: i % columns === 0 };
    return markup`<g transform="translate(${x} ${y})">${chart(traversal, look)}</g>`;
  });
  const height = top + Math.ceil(traversals.length / columns) * (HEIGHT + BELOW) - 16;
  return svgPicture(total + 2, height, description, [key, charts]);
}

interface Look {
  readonly width: number;
  readonly limit: number;
  /** Of each learned latent's line. */
  readonly styles: readonly Markup[];
  readonly hasAxis: boolean;
}

function chart({ name, values, encoded, swap }: Traversal, { width, limit, styles, hasAxis }: Look): Content {
  const xOf = (step: number) => Math.max(0, Math.min(width, (step * width) / (values.length - 1)));
  const yOf = (value: number) => (HEIGHT / 2) * (1 - Math.max(-1, Math.min(1, value / limit)));
  const band = (from: number, to: number) => markup`M${xOf(from)} 0H${xOf(to)}V${HEIGHT}H${xOf(from)}z`;
  const small = { colour: COLOURS.muted, size: 10 };
  const ticks = [-LEAST_LIMIT, 0, LEAST_LIMIT];
  const forbidden = encoded.flatMap((z, step) => (z ? [] : band(step - 1, step + 1)));
  const line = (latent: number) =>
    encoded.map((z, step) => z && markup`${encoded[step - 1] ? 'L' : 'M'}${xOf(step)} ${yOf(z[latent])}`);
  const weight = (latent: number) => {
    const heights = encoded.flatMap((z) => z?.[latent] ?? []);
    const rests = Math.max(...heights) - Math.min(...heights) < RESTING;
    return rests ? markup`stroke-width="1" stroke-opacity="0.55"` : markup`stroke-width="1.8"`;
  };
  return [
    forbidden.length > 0 && markup`<path fill="${COLOURS.line}" fill-opacity="0.5" d="${forbidden}"/>`,
    markup`<path stroke="${COLOURS.surface}" d="${ticks.map((tick) => markup`M0 ${yOf(tick)}h${width}`)}"/>`,
    swap && markup`<path class="jump" fill="${COLOURS.bad}" fill-opacity="0.16" d="${band(swap.before, swap.after)}"/>`,
    markup`<g fill="none" stroke-linejoin="round">${styles.map(
      (style, latent) => markup`<path ${style} ${weight(latent)} d="${line(latent)}"/>`,
    )}</g><rect width="${width}" height="${HEIGHT}" fill="none" stroke="${swap ? COLOURS.bad : COLOURS.line}"/>`,
    swap &&
      svgText(Math.max(14, Math.min(width - 14, xOf((swap.before + swap.after) / 2))), -7, 'swap', {
        ...small,
        anchor: 'middle',
        colour: COLOURS.bad,
      }),
    hasAxis && ticks.map((tick) => svgText(-5, yOf(tick), formatNumber(tick), { ...small, anchor: 'end' })),
    svgText(0, HEIGHT + 11, formatNumber(values[0], 2), small),
    svgText(width, HEIGHT + 11, formatNumber(values[values.length - 1], 2), { ...small, anchor: 'end' }),
    svgText(width / 2, HEIGHT + 11, shorten(name, Math.max(9, Math.floor(width / 7) - 10)), { anchor: 'middle' }),
  ];
}

function legend(styles: readonly Markup[], width: number): { content: Content; height: number } {
  const names = learnedNames(styles.length);
  const entry = 38 + textWidth(names[names.length - 1]);
  const columns = Math.max(1, Math.floor((width - LEFT + 10) / entry));
  const content = styles.map((style, i) => {
    const [x, y] = [LEFT + (i % columns) * entry, 7 + Math.floor(i / columns) * KEY_LINE];
    return [markup`<path ${style} stroke-width="1.6" d="M${x} ${y}h22"/>`, svgText(x + 26, y, names[i])];
  });
  return { content, height: Math.ceil(styles.length / columns) * KEY_LINE + 12 };
}
