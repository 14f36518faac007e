// Observations in rows and columns: images as they are, and vectors as profiles over their outputs.
import type { Drawn, Example, Scene } from '../../learning/runs/views/views.js';
import { markup, type Content, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { shorten, svgPicture, svgText, widestText } from '../svg.js';
import { slotColour, slotName } from './slot-style.js';

export interface Tile {
  readonly frame: Drawn;
  readonly colour?: string;
  /** Of a vector: another one, drawn as a line over it. */
  readonly against?: Drawn;
}

export interface FrameGrid {
  readonly description: string;
  /** Of one observation. */
  readonly shape: readonly number[];
  readonly rows: readonly { readonly label: string; readonly tiles: readonly Tile[] }[];
  readonly columns: readonly string[];
  /** The most pixels that the picture takes across, and that an image does. */
  readonly width: number;
  readonly largest?: number;
  /** The column before which the encoder jumps. */
  readonly jumpBefore?: number;
}

const GAP = 5;
const JUMP_GAP = 14;
const HEADING = 18;
const PROFILE_HEIGHT = 40;
/** The standard deviations from a profile's middle to its edge. */
const PROFILE_RANGE = 3;
/** Tiles are not made narrower, where columns can be left out. */
const [LEAST_IMAGE, LEAST_PROFILE, LABELS] = [48, 230, 70];

export const isImage = (shape: readonly number[]): boolean => shape.length > 1;

export function columnsThatFit(shape: readonly number[], width: number): number {
  return Math.max(1, Math.floor((width - LABELS) / (GAP + (isImage(shape) ? LEAST_IMAGE : LEAST_PROFILE))));
}

/** A row for the inputs, if there are any, one for what is decoded, and one for each slot. */
export function sceneRows(scenes: readonly (Scene & Partial<Example>)[]): FrameGrid['rows'] {
  const inputs = scenes.flatMap(({ input }) => (input ? { frame: input } : []));
  return [
    ...(inputs.length > 0 ? [{ label: 'input', tiles: inputs }] : []),
    { label: 'decoded', tiles: scenes.map(({ whole, input }) => ({ frame: whole, against: input })) },
    ...scenes[0].slots.map((_, slot) => ({
      label: slotName(slot),
      tiles: scenes.map(({ slots }) => ({ frame: slots[slot], colour: slotColour(slot) })),
    })),
  ];
}

export function frameGrid({ description, shape, rows, columns, width, largest = 80, jumpBefore }: FrameGrid): Markup {
  const labels = rows.map(({ label }) => shorten(label));
  const left = 1 + (labels.some(Boolean) ? widestText(labels) + 8 : 0);
  const top = 1 + (columns.some(Boolean) ? HEADING : 0);
  const room = Math.floor((width - left - (jumpBefore ? JUMP_GAP : 0)) / columns.length) - GAP;
  const zoom = Math.max(16, Math.min(largest, room)) / Math.max(shape[0], shape[1]);
  const [across, down] = isImage(shape) ? [zoom * shape[1], zoom * shape[0]] : [Math.max(60, room), PROFILE_HEIGHT];
  const xOf = (column: number) => left + column * (across + GAP) + (jumpBefore && column >= jumpBefore ? JUMP_GAP : 0);
  const yOf = (row: number) => top + row * (down + GAP);
  const bottom = yOf(rows.length) - GAP;

  const tiles = rows.map(({ tiles }, row) => [
    svgText(left - 8, yOf(row) + down / 2, labels[row], { anchor: 'end', colour: tiles[0].colour }),
    tiles.map(
      (tile, column) =>
        markup`<g transform="translate(${xOf(column)} ${yOf(row)})">${drawTile(tile, across, down)}</g>`,
    ),
  ]);
  const headings = columns.map((text, column) =>
    svgText(xOf(column) + across / 2, 8, text, { anchor: 'middle', colour: COLOURS.muted }),
  );
  const jump =
    jumpBefore !== undefined &&
    markup`<path class="jump" stroke="${COLOURS.bad}" stroke-width="2" stroke-dasharray="5 3"
      d="M${xOf(jumpBefore) - (GAP + JUMP_GAP) / 2} 1V${bottom}"/>`;
  // Some drawing programs know only the older form of `href`.
  const content = markup`<g xmlns:xlink="http://www.w3.org/1999/xlink">${headings}${tiles}${jump}</g>`;
  return svgPicture(xOf(columns.length - 1) + across + 2, bottom + 2, description, content);
}

function drawTile({ frame, colour, against }: Tile, width: number, height: number): Content {
  const size = markup`width="${width}" height="${height}"`;
  if (typeof frame === 'string') {
    return markup`<image ${size} preserveAspectRatio="none" image-rendering="pixelated"
      xlink:href="data:image/png;base64,${frame}"/><rect ${size} fill="none" stroke="${colour ?? COLOURS.line}"
      stroke-width="${colour ? 1.5 : 1}"/>`;
  }
  const middle = height / 2;
  const steps = (values: readonly number[]) =>
    values.map((value, i) => {
      const y = middle * (1 - Math.max(-1, Math.min(1, value / PROFILE_RANGE)));
      return markup`V${y}H${((i + 1) * width) / values.length}`;
    });
  return markup`<rect ${size} rx="3" fill="${COLOURS.surface}"/><path stroke="${COLOURS.line}" d="M0 ${middle}h${width}"/>
    <path fill="${colour ?? COLOURS.muted}" d="M0 ${middle}${steps(frame)}V${middle}z"/>${
      typeof against === 'object' &&
      markup`<path fill="none" stroke="${COLOURS.text}" stroke-width="0.8" d="M0 ${middle}${steps(against)}"/>`
    }`;
}
