import type { Command } from 'commander';
import { positiveNumber, wholeNumber } from './arguments.js';
import { addGraphOptions } from './graph-options.js';
import type { DesignArguments } from './run-design.js';
import { setOption } from './set-option.js';

export function addDesignCommand(program: Command): void {
  const command = program
    .command('design')
    .description('find the fewest new actions that identify the latents')
    .argument('<file>', 'a model or a graph file')
    .option('--target <name...>', 'identify only these latents, arrays or factors')
    .option('--max-targets <count>', 'the most latents that one new action may act on', wholeNumber(1))
    .option('--write', 'insert the new actions into the model file')
    .addOption(setOption().conflicts('write'))
    .option('--json', 'print the design as JSON')
    .option('--budget <seconds>', 'how long to search and check (default: 10)', positiveNumber)
    .option('--seed <number>', 'the seed of the checks', wholeNumber(0));
  addGraphOptions(command).action(async (file: string, options: DesignArguments) => {
    const { runDesign } = await import('./run-design.js');
    await runDesign(file, options);
  });
}
