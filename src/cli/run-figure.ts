import { existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listed } from '../analysis/wording.js';
import { holdsSweep } from '../learning/sweeps/sweep-folder.js';
import { InputError } from '../model/input-error.js';
import { figureFiles } from '../pictures/figure-files.js';
import { figureData, type Figure } from '../pictures/figure.js';
import { plainText } from '../pictures/markup.js';
import type { CheckFileOptions } from '../workspace/check-file.js';
import { printable } from './terminal.js';

export interface FigureArguments extends CheckFileOptions {
  readonly out?: string;
  readonly overwrite?: boolean;
}

export async function runFigure(source: string, name: string | undefined, options: FigureArguments): Promise<void> {
  const { out } = options;
  if (out !== undefined && existsSync(out) && !options.overwrite) {
    throw new InputError(`This would replace ${out}. Choose another --out, or add --overwrite.`, 'usage');
  }
  const isFolder = statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const figures = isFolder
    ? await (holdsSweep(source) ? sweepFigures : runFigures)(source)
    : await modelFigures(source, options);
  if (figures.length === 0) throw new InputError(`${source} has nothing to draw yet.`);
  if (name === undefined && out === undefined) return console.log(listing(figures));

  const figure = figures.find(({ id }) => id === name);
  if (!figure) throw new InputError(`Name one of the figures of ${source}:\n${listing(figures)}`, 'usage');
  const files = figureFiles(figureData(figure));
  if (out === undefined) return void process.stdout.write(files[0].content());
  const file = files.find(({ extension }) => `.${extension}` === path.extname(out).toLowerCase());
  if (!file) {
    const extensions = listed(files.map(({ extension }) => `.${extension}`));
    throw new InputError(`${name} can be saved as ${extensions} only. The editor also exports PNG.`, 'usage');
  }
  writeFileSync(out, file.content());
}

async function modelFigures(file: string, options: CheckFileOptions): Promise<Figure[]> {
  const { analysisPage } = await import('../pictures/analysis/analysis-page.js');
  const { checkToShow } = await import('./check-to-show.js');
  return [...analysisPage({ report: await checkToShow(file, options) }, { byBlock: false }).figures.values()];
}

async function runFigures(folder: string): Promise<Figure[]> {
  const { readRun, readViews } = await import('../learning/runs/read-run.js');
  const { runPage } = await import('../pictures/training/run-page.js');
  const { sections } = runPage({ folder, name: folder, state: readRun(folder), curves: [], views: readViews(folder) });
  return sections.flatMap(({ figures }) => figures);
}

async function sweepFigures(folder: string): Promise<Figure[]> {
  const { Summariser } = await import('../learning/sweeps/summarise.js');
  return (await import('../pictures/sweep/sweep-figures.js')).sweepFigures(await new Summariser(folder).summary());
}

function listing(figures: readonly Figure[]): string {
  const width = Math.max(...figures.map(({ id }) => id.length));
  return figures
    .map(({ id, title, caption }) => printable(`${id.padEnd(width)}  ${plainText(title || caption)}`))
    .join('\n');
}
