import type { ExportMessage } from '../../src/extension/export/export-message.js';
import { figureData, type Figure } from '../../src/pictures/figure.js';
import { COLOURS } from '../../src/pictures/palette.js';

/** About 300 dots an inch at the size on screen. */
const PNG_SCALE = 3;

/** Makes the export button of every figure work. A figure is saved as first drawn: no theme, zoom or highlight. */
export function enableExport(findFigure: (id: string) => Figure | undefined, post: (message: ExportMessage) => void) {
  document.addEventListener('click', (event) => {
    const id = (event.target as Element).closest('[data-command="save"]')?.closest('figure')?.id;
    const figure = id && findFigure(id);
    if (figure) void exportMessage(figure).then(post);
  });
}

async function exportMessage(figure: Figure): Promise<ExportMessage> {
  return { type: 'export', name: figure.id, ...figureData(figure), png: await rasterise(figure.picture.text) };
}

async function rasterise(svg: string): Promise<string> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = document.createElement('canvas');
  canvas.width = PNG_SCALE * image.width;
  canvas.height = PNG_SCALE * image.height;
  const context = canvas.getContext('2d')!;
  context.fillStyle = COLOURS.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/png').split(',')[1];
}
