import { bitsToRows } from '../math/bit-matrix.js';
import { icon, type IconName } from './icons.js';
import { markup, type Content, type Markup } from './markup.js';
import type { NamedMatrix } from './matrix-picture.js';
import type { MatrixTable } from './matrix-text.js';

/** A picture with what a page shows around it. */
export interface Figure {
  /** Unique in its page, and the name that a saved file is offered under. */
  readonly id: string;
  readonly title: Content;
  /** How to read the picture. */
  readonly caption?: Content;
  readonly picture: Markup;
  /** The numbers behind the picture, to save as CSV, .npy or LaTeX. */
  readonly matrix?: NamedMatrix;
  readonly zoomable?: boolean;
}

/** What can be saved of a figure, as plain data. */
export interface FigureData {
  readonly svg: string;
  readonly matrix?: MatrixTable;
}

export function figureData({ picture, matrix }: Figure): FigureData {
  const table = matrix && {
    rows: matrix.rows,
    columns: matrix.columns,
    values: 'words' in matrix.values ? bitsToRows(matrix.values) : matrix.values.map((row) => Array.from(row)),
  };
  return { svg: picture.text, matrix: table };
}

export function figureMarkup({ id, title, caption, picture, zoomable }: Figure): Markup {
  const button = (command: IconName, label: string) =>
    markup`<vscode-button appearance="icon" id="${id}-${command}" data-command="${command}" title="${label}"
      aria-label="${label}">${icon(command)}</vscode-button>`;
  const zoom = zoomable && [button('zoomOut', 'Zoom out'), button('zoomIn', 'Zoom in'), button('fit', 'Fit')];
  return markup`<figure id="${id}"${zoomable && markup` class="zoomable"`}>
    <header><h3>${title}</h3><span class="tools">${zoom}${button('save', 'Export…')}</span></header>
    <div class="canvas">${picture}</div>${caption && markup`<figcaption>${caption}</figcaption>`}
  </figure>`;
}
