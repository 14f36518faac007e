import type { Command } from 'commander';
import { fraction, positiveNumber, wholeNumber } from './arguments.js';
import { addGraphOptions } from './graph-options.js';
import type { CheckArguments } from './run-check.js';
import { setOption } from './set-option.js';

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('say which latents are identifiable, which stay mixed, and why')
    .argument('<file...>', 'models, graph files, or folders of models')
    .option('--json', 'print one JSON array, with a report for each file')
    .option('--sarif [file]', 'write the diagnostics as SARIF, to standard output if no file is named')
    .option('--strict', 'treat a claim that is unknown as an error');
  addCheckOptions(command).action(async (targets: string[], options: CheckArguments) => {
    await (await import('./run-check.js')).runCheck(targets, options);
  });
}

/** The options of every command that checks a file. The parsed options are then a `CheckFileOptions`. */
export function addCheckOptions(command: Command): Command {
  command
    .addOption(setOption())
    .option('--seed <n>', 'the seed of the random points (default: 0)', wholeNumber(0))
    .option(
      '--budget <seconds>',
      'the time for each file, after which verdicts are unknown (default: 10)',
      positiveNumber,
    )
    .option('--tolerance <t>', "count a derivative as zero below this fraction of its column's largest", fraction)
    .option('--orders <n,...>', 'also decide Type H of these orders, such as 4,5', (text) =>
      text.split(',').map(wholeNumber(2)),
    );
  return addGraphOptions(command);
}
