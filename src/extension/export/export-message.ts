import type { FigureData } from '../../pictures/figure.js';

/** From a panel: a figure in every form that it has. The host asks which one to save. */
export interface ExportMessage extends FigureData {
  readonly type: 'export';
  readonly name: string;
  /** In base64. */
  readonly png: string;
}
