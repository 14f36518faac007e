import type { Interaction } from '../../analysis/report.js';
import { cellGrid, gridPaths, largestMagnitude } from '../cell-grid.js';
import { markup, type Markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { shorten, svgPicture, svgText } from '../svg.js';

const TILE = 128;
const GAP = 14;
const LABEL_HEIGHT = 20;
const TILES_ACROSS = 4;
/** A larger image is drawn in patches. */
const MOST_PIXELS = 64;

type ImageShape = NonNullable<Interaction['image']>;

/** Where in the image each factor acts, each on a scale of its own. */
export function influenceImages(
  names: readonly string[],
  influence: Interaction['influence'],
  shape: ImageShape,
): Markup {
  const scale = TILE / Math.max(shape.height, shape.width);
  const [width, height] = [shape.width * scale, shape.height * scale];
  const tiles = names.map((name, factor) => {
    const pixels = overChannels(influence[factor], shape);
    const [rows, columns] = [Math.min(MOST_PIXELS, shape.height), Math.min(MOST_PIXELS, shape.width)];
    const grid = cellGrid(pixels, rows, columns, largestMagnitude(pixels) || 1);
    const x = 1 + (factor % TILES_ACROSS) * (TILE + GAP);
    const y = LABEL_HEIGHT + Math.floor(factor / TILES_ACROSS) * (height + LABEL_HEIGHT + GAP);
    return markup`<g class="node" data-names="${JSON.stringify([name])}" transform="translate(${x} ${y})">
      ${svgText(width / 2, -11, shorten(name), { anchor: 'middle' })}
      <rect width="${width}" height="${height}" fill="${COLOURS.surface}" stroke="${COLOURS.line}"/>
      <g transform="scale(${width / columns} ${height / rows})" shape-rendering="crispEdges">
      ${gridPaths(grid, () => COLOURS.blue)}</g></g>`;
  });
  return svgPicture(
    Math.min(TILES_ACROSS, names.length) * (TILE + GAP) - GAP + 2,
    Math.ceil(names.length / TILES_ACROSS) * (height + LABEL_HEIGHT + GAP) - GAP + 2,
    'The influence of each factor on the image',
    tiles,
  );
}

/** Each pixel's norm over its channels. */
function overChannels(outputs: readonly number[], { height, width, channels, channelsFirst }: ImageShape) {
  return Array.from({ length: height }, (_, row) =>
    Float64Array.from({ length: width }, (_, column) => {
      const pixel = row * width + column;
      let squares = 0;
      for (let channel = 0; channel < channels; channel++) {
        squares += outputs[channelsFirst ? channel * height * width + pixel : pixel * channels + channel] ** 2;
      }
      return Math.sqrt(squares);
    }),
  );
}
