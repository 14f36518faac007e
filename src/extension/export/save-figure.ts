import { Uri, window } from 'vscode';
import type { MatrixTable } from '../../pictures/matrix-text.js';
import { saveAs } from '../prompts.js';
import type { ExportMessage } from './export-message.js';

interface Format {
  readonly label: string;
  readonly description: string;
  readonly extension: string;
  readonly content: () => Promise<string | Uint8Array>;
}

/** Asks for a format and a place, starting in `folder`, and saves a figure that a panel sent. */
export async function saveFigure({ name, svg, png, matrix }: ExportMessage, folder: Uri): Promise<void> {
  const formats: Format[] = [
    { label: 'SVG', description: 'the picture, sharp at any size', extension: 'svg', content: ready(svg) },
    {
      label: 'PNG',
      description: 'the picture, on white',
      extension: 'png',
      content: ready(Buffer.from(png, 'base64')),
    },
    ...(matrix ? matrixFormats(matrix) : []),
  ];
  const format = await window.showQuickPick(formats, { title: 'Export as' });
  if (format)
    await saveAs(`Export ${format.label}`, Uri.joinPath(folder, `${name}.${format.extension}`), format.content);
}

const ready = (content: string | Uint8Array) => () => Promise.resolve(content);

function matrixFormats(matrix: MatrixTable): Format[] {
  const text = () => import('../../pictures/matrix-text.js');
  return [
    {
      label: 'CSV',
      description: 'the numbers, with row and column names',
      extension: 'csv',
      content: async () => (await text()).matrixCsv(matrix),
    },
    {
      label: 'NumPy',
      description: 'the numbers alone, as .npy',
      extension: 'npy',
      async content() {
        const { writeNpy } = await import('../../formats/arrays/npy.js');
        const shape = [matrix.rows.length, matrix.columns.length];
        return writeNpy({ shape, data: Float64Array.from(matrix.values.flat()) });
      },
    },
    {
      label: 'LaTeX',
      description: 'a table that needs no package',
      extension: 'tex',
      content: async () => (await text()).matrixLatex(matrix),
    },
  ];
}
