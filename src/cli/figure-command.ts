import type { Command } from 'commander';
import { addCheckOptions } from './check-command.js';
import type { FigureArguments } from './run-figure.js';

export function addFigureCommand(program: Command): void {
  const command = program
    .command('figure')
    .description('save a figure of a model, a run or a sweep, as a picture or as numbers')
    .argument('<source>', 'a model, a graph file, or the folder of a run or a sweep')
    .argument('[name]', 'which figure; without it, they are listed')
    .option('--out <file>', 'an .svg, or for a matrix a .csv, .npy or .tex (default: SVG on standard output)')
    .option('--overwrite', 'replace the file if it exists');
  addCheckOptions(command).action(async (source: string, name: string | undefined, options: FigureArguments) => {
    await (await import('./run-figure.js')).runFigure(source, name, options);
  });
}
