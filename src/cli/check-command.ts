import type { Command } from 'commander';
import { InputError } from '../model/input-error.js';
import type { CheckedFile, CheckFileOptions } from '../workspace/check-file.js';
import { fraction, positiveNumber, wholeNumber } from './arguments.js';
import { addGraphOptions } from './graph-options.js';

interface Options extends CheckFileOptions {
  readonly json?: boolean;
  readonly sarif?: boolean | string;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('say which latents are identifiable, which stay mixed, and why')
    .argument('<file...>', 'models, graph files, or folders of models')
    .option('--json', 'print one JSON array, with a report for each file')
    .option('--sarif [file]', 'write the diagnostics as SARIF, to standard output if no file is named')
    .option('--strict', 'treat a claim that is unknown as an error');
  addCheckOptions(command).action(check);
}

/** The options of every command that checks a file. The parsed options are then a `CheckFileOptions`. */
export function addCheckOptions(command: Command): Command {
  command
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

async function check(targets: string[], options: Options): Promise<void> {
  if (options.json && options.sarif === true)
    throw new InputError('With --json, --sarif needs a file to write to.', 'usage');
  if (typeof options.sarif === 'string' && !/\.(sarif|json)$/i.test(options.sarif)) {
    throw new InputError(`--sarif would overwrite ${options.sarif}. Name a .sarif file, or put --sarif last.`, 'usage');
  }
  const { checkFile, modelsAt } = await import('../workspace/check-file.js');
  const text = options.json || options.sarif === true ? undefined : await import('./check-text.js');
  const checked: CheckedFile[] = [];
  let unopened = 0;
  for (const file of targets.flatMap(modelsAt)) {
    try {
      checked.push(await checkFile(file, options));
      if (text) console.log(`${checked.length > 1 ? '\n' : ''}${text.reportText(checked.at(-1)!)}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.error(`error: ${error.message}`);
      unopened++;
    }
  }
  const reports = checked.map(({ report }) => report);
  if (options.json) {
    const { publicReport } = await import('../analysis/public-report.js');
    console.log(JSON.stringify(reports.map(publicReport)));
  }
  if (options.sarif)
    await (await import('./sarif.js')).writeSarif(reports, options.sarif === true ? undefined : options.sarif);
  const hasErrors = reports.some(({ diagnostics }) => diagnostics.some(({ severity }) => severity === 'error'));
  process.exitCode = unopened > 0 ? 2 : Number(hasErrors);
}
