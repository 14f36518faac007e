import { InputError } from '../model/input-error.js';
import { checkFile, modelsAt, type CheckedFile, type CheckFileOptions } from '../workspace/check-file.js';
import { reportText } from './check-text.js';
import { printReports } from './print-reports.js';
import { writeSarif } from './sarif.js';

export interface CheckArguments extends CheckFileOptions {
  readonly json?: boolean;
  readonly sarif?: boolean | string;
}

export async function runCheck(targets: string[], options: CheckArguments): Promise<void> {
  if (options.json && options.sarif === true)
    throw new InputError('With --json, --sarif needs a file to write to.', 'usage');
  if (typeof options.sarif === 'string' && !/\.(sarif|json)$/i.test(options.sarif)) {
    throw new InputError(`--sarif would overwrite ${options.sarif}. Name a .sarif file, or put --sarif last.`, 'usage');
  }
  const printsText = !options.json && options.sarif !== true;
  const checked: CheckedFile[] = [];
  let unopened = 0;
  for (const file of targets.flatMap(modelsAt)) {
    try {
      checked.push(await checkFile(file, options));
      if (printsText) console.log(`${checked.length > 1 ? '\n' : ''}${reportText(checked.at(-1)!)}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.error(`error: ${error.message}`);
      unopened++;
    }
  }
  const reports = checked.map(({ report }) => report);
  if (options.json) await printReports(reports);
  if (options.sarif) writeSarif(reports, options.sarif === true ? undefined : options.sarif);
  const hasErrors = reports.some(({ diagnostics }) => diagnostics.some(({ severity }) => severity === 'error'));
  process.exitCode = unopened > 0 ? 2 : Number(hasErrors);
}
