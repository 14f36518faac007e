import { Option, type Command } from 'commander';
import type { GraphOptions } from '../formats/graphs/graph-options.js';
import type { ScoreRequest } from '../workspace/score-files.js';
import { slotSizes } from './arguments.js';
import { addGraphOptions } from './graph-options.js';
import { setOption } from './set-option.js';

export function addDataCommands(program: Command): void {
  const importCommand = program
    .command('import')
    .description('print the model that is equivalent to a graph file')
    .argument('<file>', 'DOT, dagitty, Tetrad text, an edge list or a matrix (CSV, TSV, .npy)')
    .option('--json', 'print the text and the notes on how the file was read as JSON')
    .action(async (file: string, options: GraphOptions & { json?: boolean }) => {
      const { readGraphFile } = await import('../workspace/model-source.js');
      const source = await readGraphFile(file, options);
      process.stdout.write(options.json ? `${JSON.stringify(source)}\n` : source.text);
    });
  addGraphOptions(importCommand);

  const scoreCommand = program
    .command('score')
    .description('score a learned representation against the true latents, or runs against each other')
    .option('--truth <array>', 'the true latents, one sample a row: .npy, file.npz:key, .safetensors or CSV')
    .requiredOption(
      '--learned <array...>',
      "the learned latents or a run's folder, which knows its truth and slots; several give UDR",
    )
    .option('--model <file>', 'a model or graph file, for R_con and the predicted mask')
    .addOption(setOption())
    .option('--learned-time <file>', 'the learned time graph, row = child, for SHD')
    .option('--learned-action <file>', 'the learned action graph, row = child, for SHD')
    .option('--slots <sizes>', "the learned slots' sizes, such as 3,3, for SIS", slotSizes)
    .option('--true-slots <sizes>', "the true slots' sizes (default: the model's factors, or --slots)", slotSizes)
    .option('--interchangeable', 'the true slots are in no fixed order: SIS* in place of SIS')
    .addOption(
      new Option('--correlation <kind>', 'for MCC and UDR').choices(['pearson', 'spearman']).default('pearson'),
    )
    .option('--json', 'print the scores and their matrices as JSON')
    .action(async (options: ScoreRequest & { json?: boolean }) => {
      const { scoreFiles } = await import('../workspace/score-files.js');
      const { withRunDefaults } = await import('../learning/runs/score-request.js');
      const scores = await scoreFiles(await withRunDefaults(options));
      console.log(options.json ? JSON.stringify(scores) : (await import('./score-text.js')).scoreText(scores));
    });
  addGraphOptions(scoreCommand);
}
