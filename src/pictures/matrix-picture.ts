import { cellGrid, gridPaths, largestMagnitude, type MatrixValues } from './cell-grid.js';
import { formatNumber, markup, type Content, type Markup } from './markup.js';
import { COLOURS } from './palette.js';
import { shorten, svgPicture, svgText, textWidth, widestText } from './svg.js';

export interface NamedMatrix {
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** Bits are drawn as filled and empty cells, numbers as a heat map. */
  readonly values: MatrixValues;
}

export interface MatrixPicture extends NamedMatrix {
  /** What a screen reader says. */
  readonly description: string;
  readonly rowTitle?: string;
  readonly columnTitle?: string;
  /** Of ones and positive numbers; negative ones are amber. A patch asks once, with its first cell and its size. */
  readonly colour?: string | ((row: number, column: number, patch: { rows: number; columns: number }) => string);
  /** The most pixels that the cells take across. */
  readonly width?: number;
  /** The magnitude that a heat map draws in full colour; by default the largest. */
  readonly largest?: number;
  /** The rows and columns before which a line is drawn, such as the first of each block. */
  readonly rowBreaks?: readonly number[];
  readonly columnBreaks?: readonly number[];
  /** A name for the rows from each of `rowBreaks` on, where the first break is 0. */
  readonly rowGroups?: readonly string[];
  /** Column names to leave room for, so that the rows line up with those of a neighbouring picture. */
  readonly roomFor?: readonly string[];
  readonly marks?: readonly CellMark[];
}

/** An `outline` points a cell out, and a `cross` says that it is wrong. */
export interface CellMark {
  readonly row: number;
  readonly column: number;
  readonly shape: 'outline' | 'cross';
}

/** The cells take at most this many pixels each way, and each drawn cell at least `LEAST_PATCH`. */
const EXTENT = 360;
const LEAST_PATCH = 3;
const LINE_HEIGHT = 12;
const TITLE_HEIGHT = 18;
const NUMBER_SIZE = 9;

export function matrixPicture(matrix: MatrixPicture): Markup {
  const { rows, columns, values, rowTitle, columnTitle } = matrix;
  const numbers = 'words' in values ? undefined : values;
  const [cellWidth, cellHeight] = cellSize(
    rows.length,
    columns.length,
    numbers ? 34 : rows.length > 6 ? 18 : 22,
    matrix.width,
  );
  const [width, height] = [cellWidth * columns.length, cellHeight * rows.length];

  const rowLabels = labelsThatFit(rows, cellHeight);
  const columnLabels = labelsThatFit(columns, cellWidth);
  const longestColumn = widestText(columnLabels.map((label) => label.text));
  const upright = longestColumn > cellWidth - 2;
  const room = widestText(labelsThatFit(matrix.roomFor ?? [], cellWidth).map((label) => label.text));
  const left = (rowTitle ? TITLE_HEIGHT : 0) + widestText(rowLabels.map((label) => label.text)) + 8;
  const top = (columnTitle ? TITLE_HEIGHT : 0) + Math.max(room, upright ? longestColumn : LINE_HEIGHT) + 8;
  // A title longer than its side is moved along, not cut.
  const [rowTitleLength, columnTitleLength] = [textWidth(rowTitle ?? ''), textWidth(columnTitle ?? '')];
  const titleX = Math.max(columnTitleLength / 2, left + width / 2);
  const titleY = Math.max(rowTitleLength / 2, top + height - Math.max(height, rowTitleLength) / 2);

  const groups = groupLabels(matrix, cellHeight);
  const right = groups.length > 0 ? widestText(groups.map((label) => label.text)) + 8 : 0;

  const largest = matrix.largest ?? ((numbers && largestMagnitude(numbers)) || 1);
  const title = { anchor: 'middle', colour: COLOURS.muted } as const;
  return svgPicture(
    Math.max(left + width + right, titleX + columnTitleLength / 2) + 4,
    Math.max(top + height, titleY + rowTitleLength / 2) + 6,
    matrix.description,
    [
      rowTitle && svgText(7, titleY, rowTitle, { ...title, upright: true }),
      columnTitle && svgText(titleX, 7, columnTitle, title),
      markup`<g class="matrix" transform="translate(${Math.round(left)} ${Math.round(top)})">${[
        rowLabels.map(({ text, at }) => svgText(-6, at, text, { anchor: 'end' })),
        groups.map(({ text, at }) => svgText(width + 8, at, text, { colour: COLOURS.muted })),
        columnLabels.map(({ text, at }) =>
          upright ? svgText(at, -6, text, { upright }) : svgText(at, -10, text, { anchor: 'middle' }),
        ),
        markup`<rect class="cells" width="${width}" height="${height}" fill="${COLOURS.surface}"/>`,
        filledCells(matrix, width, height, largest),
        lines(matrix, cellWidth, cellHeight),
        numbers &&
          cellWidth >= 28 &&
          cellHeight >= 14 &&
          cellNumbers(numbers, cellWidth, cellHeight, largest, matrix.largest === 1),
        matrix.marks?.map((mark) => cellMark(mark, cellWidth, cellHeight)),
      ]}</g>`,
    ],
  );
}

/** Whether a side with so many cells is drawn in patches, so that no single cell can be pointed at. */
export function isCondensed(cells: number): boolean {
  return cells > EXTENT / LEAST_PATCH;
}

/** Square cells, unless one side is so much the longer that the other could not be read. */
function cellSize(rows: number, columns: number, largest: number, width = EXTENT): [number, number] {
  const fit = (count: number, extent = EXTENT) => {
    const size = Math.min(largest, extent / count);
    return size < LEAST_PATCH ? size : Math.floor(size);
  };
  const square = Math.min(fit(rows), fit(columns, width));
  if (square >= LINE_HEIGHT) return [square, square];
  return [Math.min(fit(columns, width), 18), Math.min(fit(rows), 18)];
}

function labelsThatFit(names: readonly string[], cell: number): { text: string; at: number }[] {
  const step = cell >= LINE_HEIGHT ? 1 : Math.ceil((2 * LINE_HEIGHT) / cell);
  return Array.from({ length: Math.ceil(names.length / step) }, (_, k) => ({
    text: shorten(names[k * step], 24),
    at: (k * step + 0.5) * cell,
  }));
}

function groupLabels({ rows, rowBreaks = [], rowGroups }: MatrixPicture, cell: number) {
  if (!rowGroups) return [];
  return rowBreaks.flatMap((start, group) => {
    const end = rowBreaks[group + 1] ?? rows.length;
    return (end - start) * cell >= LINE_HEIGHT
      ? [{ text: shorten(rowGroups[group]), at: ((start + end) / 2) * cell }]
      : [];
  });
}

function filledCells(matrix: MatrixPicture, width: number, height: number, largest: number): Content {
  const { rows, columns, colour = COLOURS.blue } = matrix;
  if (rows.length === 0 || columns.length === 0) return null;
  const patches = (names: readonly string[], extent: number) =>
    Math.min(names.length, Math.round(extent / LEAST_PATCH));
  const grid = cellGrid(matrix.values, patches(rows, height), patches(columns, width), largest);
  const firstRow = (patch: number) => Math.ceil((patch * rows.length) / grid.rows);
  const firstColumn = (patch: number) => Math.ceil((patch * columns.length) / grid.columns);
  const paths = gridPaths(grid, (row, column, shade) => {
    if (shade < 0) return COLOURS.mixed;
    if (typeof colour === 'string') return colour;
    const [top, left] = [firstRow(row), firstColumn(column)];
    return colour(top, left, { rows: firstRow(row + 1) - top, columns: firstColumn(column + 1) - left });
  });
  return markup`<g transform="scale(${width / grid.columns} ${height / grid.rows})">${paths}</g>`;
}

/** Gaps between the cells, the breaks, and the frame. */
function lines(matrix: MatrixPicture, cellWidth: number, cellHeight: number): Markup {
  const [width, height] = [cellWidth * matrix.columns.length, cellHeight * matrix.rows.length];
  const across = (rows: readonly number[]) => rows.map((row) => markup`M0 ${row * cellHeight}h${width}`);
  const down = (columns: readonly number[]) => columns.map((column) => markup`M${column * cellWidth} 0v${height}`);
  const gaps = (names: readonly string[], cell: number) => (cell >= 7 ? [...names.keys()].slice(1) : []);
  // Breaks so close that they would hide the cells are left out.
  const breaks = (at: readonly number[] = [], extent: number) => (at.length * 8 <= extent ? at.filter(Boolean) : []);
  const dividers = [...across(breaks(matrix.rowBreaks, height)), ...down(breaks(matrix.columnBreaks, width))];
  const path = (colour: string, thickness: number, strokes: Markup[]) =>
    strokes.length > 0 && markup`<path stroke="${colour}" stroke-width="${thickness}" d="${strokes}"/>`;
  return markup`${[
    path(COLOURS.paper, Math.min(cellWidth, cellHeight) >= 16 ? 2 : 1, [
      ...across(gaps(matrix.rows, cellHeight)),
      ...down(gaps(matrix.columns, cellWidth)),
    ]),
    path(COLOURS.paper, Math.min(cellWidth, cellHeight) >= 16 ? 4 : 1, dividers),
    path(COLOURS.text, 1.2, dividers),
  ]}<rect x="-0.5" y="-0.5" width="${width + 1}" height="${height + 1}" fill="none" stroke="${COLOURS.line}"/>`;
}

function cellNumbers(
  values: readonly ArrayLike<number>[],
  width: number,
  height: number,
  largest: number,
  onUnitScale: boolean,
): Content {
  // On a fixed scale, such as that of correlations, two decimals say all that matters.
  const twoDecimals = (value: number) => (Math.abs(value) < 0.005 ? '≈0' : value.toFixed(2).replace('-', '−'));
  return values.map((entries, row) =>
    Array.from(entries, (value, column) => {
      const isDark = Math.abs(value) > 0.7 * largest;
      const colour = value === 0 ? COLOURS.muted : isDark ? COLOURS.paper : COLOURS.text;
      const text = onUnitScale && !Number.isInteger(value) ? twoDecimals(value) : formatNumber(value, 2);
      const size = Math.min(NUMBER_SIZE, (width - 3) / (0.61 * text.length));
      const options = { anchor: 'middle', colour, size } as const;
      return svgText((column + 0.5) * width, (row + 0.5) * height, text, options);
    }),
  );
}

/** Drawn twice, first wider in the colour of the paper, so that it shows on any cell. */
function cellMark({ row, column, shape }: CellMark, cellWidth: number, cellHeight: number): Markup {
  const [width, height] = [Math.max(4, cellWidth - 2), Math.max(4, cellHeight - 2)];
  const [x, y] = [(column + 0.5) * cellWidth - width / 2, (row + 0.5) * cellHeight - height / 2];
  // In a large cell the cross keeps to a corner, clear of the number.
  const [across, down] = width >= 26 ? [8, 8] : [width, height];
  const cross = shape === 'cross' && markup`l${across} ${down}m0 ${-down}l${-across} ${down}`;
  const path = markup`M${x} ${y}h${width}v${height}h${-width}z${cross}`;
  const colour = shape === 'cross' ? COLOURS.bad : COLOURS.text;
  return markup`<g class="mark" fill="none"><path stroke="${COLOURS.paper}" stroke-width="3.5" d="${path}"/>
    <path stroke="${colour}" stroke-width="1.5" d="${path}"/></g>`;
}
