import { Option, type Command } from 'commander';
import { TABLE_FORMATS, type TableFormat } from '../pictures/sweep/table-formats.js';
import { wholeNumber } from './arguments.js';
import { explainedIfFull } from './full-disk.js';
import type { SweepOptions } from './sweep-action.js';

/** After `train`, whose options are the settings of a sweep file. */
export function addSweepCommands(program: Command): void {
  const train = program.commands.find((command) => command.name() === 'train')!;
  const onSlurm = (flags: string, description: string) => new Option(flags, description).helpGroup('On a cluster:');
  const sweep = program
    .command('sweep')
    .description('train a grid of settings and seeds, or go on with one, and print its table')
    .argument('<file>', 'a .sweep.yaml file: options of train, each with one value or a list')
    .option('--out <folder>', 'where the runs go; those that it already holds are not repeated')
    .option('--dry-run', 'check the file and list its runs, without training')
    .option('--jobs <count>', 'the most runs at once (default: one for each core; on Slurm, no limit)', wholeNumber(1))
    .option('--retry', 'start every failed run afresh, also one that diverged')
    .addOption(onSlurm('--slurm', 'submit the runs as a job array'))
    .addOption(onSlurm('--wait', 'stay until the tasks have ended, and print the table'))
    .addOption(onSlurm('--partition <name>', 'where the tasks run'))
    .addOption(onSlurm('--time <limit>', 'for each run, such as 30 or 2:00:00'))
    .addOption(onSlurm('--memory <size>', 'for each run, such as 4G'))
    .addOption(
      onSlurm('--sbatch <option>', 'any other option, as in --sbatch=--account=lab (repeatable)').argParser(
        (option: string, earlier: string[] = []) => [...earlier, option],
      ),
    )
    .action(async (file: string, options: SweepOptions) => {
      await (await import('./sweep-action.js')).sweepAction(file, options, train).catch((error: unknown) => {
        throw explainedIfFull(error, options.out!, 'start the sweep again.');
      });
    });
  const summary = program
    .command('summary')
    .description("print a sweep's table, also while it runs")
    .argument('<folder>', 'the --out of a sweep')
    .action(async (folder: string, { format }: { format: TableFormat }) => {
      await (await import('./sweep-summary.js')).printSummary(folder, format);
    });
  for (const command of [sweep, summary]) {
    command
      .addOption(new Option('--format <name>', 'of the table').choices(Object.keys(TABLE_FORMATS)).default('text'))
      .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }));
  }

  program
    .command('sweep-task', { hidden: true })
    .description('what each task of sweep --slurm runs')
    .argument('<folder>')
    .argument('<array>')
    .action(async (folder: string, array: string) => {
      await (await import('./sweep-training.js')).taskAction(folder, array);
    });
}
