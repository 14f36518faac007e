// A figure as a file, for the editor's export and the command line alike. PNG needs a browser, so the panels add it.
import { writeNpy } from '../formats/arrays/npy.js';
import type { FigureData } from './figure.js';
import { matrixCsv, matrixLatex } from './matrix-text.js';

export interface FigureFile {
  readonly label: string;
  readonly description: string;
  readonly extension: string;
  readonly content: () => string | Uint8Array;
}

/** The forms that a figure can be saved in: the picture first, and then its numbers, if it has any. */
export function figureFiles({ svg, matrix }: FigureData): FigureFile[] {
  const picture = { label: 'SVG', description: 'the picture, sharp at any size', extension: 'svg', content: () => svg };
  if (!matrix) return [picture];
  const { rows, columns, values } = matrix;
  return [
    picture,
    {
      label: 'CSV',
      description: 'the numbers, with row and column names',
      extension: 'csv',
      content: () => matrixCsv(matrix),
    },
    {
      label: 'NumPy',
      description: 'the numbers alone, as .npy',
      extension: 'npy',
      content: () => writeNpy({ shape: [rows.length, columns.length], data: Float64Array.from(values.flat()) }),
    },
    {
      label: 'LaTeX',
      description: 'a table that needs no package',
      extension: 'tex',
      content: () => matrixLatex(matrix),
    },
  ];
}
