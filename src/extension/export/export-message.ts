import type { MatrixTable } from '../../pictures/matrix-text.js';

/** From a panel: a figure in every form that it has. The host asks which one to save. */
export interface ExportMessage {
  readonly type: 'export';
  readonly name: string;
  readonly svg: string;
  /** In base64. */
  readonly png: string;
  readonly matrix?: MatrixTable;
}
