import { Uri, window } from 'vscode';
import { saveAs } from '../prompts.js';
import type { ExportMessage } from './export-message.js';

/** Asks for a format and a place, starting in `folder`, and saves a figure that a panel sent. */
export async function saveFigure(figure: ExportMessage, folder: Uri): Promise<void> {
  const [svg, ...numbers] = (await import('../../pictures/figure-files.js')).figureFiles(figure);
  const png = {
    label: 'PNG',
    description: 'the picture, on white',
    extension: 'png',
    content: () => Buffer.from(figure.png, 'base64'),
  };
  const file = await window.showQuickPick([svg, png, ...numbers], { title: 'Export as' });
  if (file)
    await saveAs(`Export ${file.label}`, Uri.joinPath(folder, `${figure.name}.${file.extension}`), file.content);
}
