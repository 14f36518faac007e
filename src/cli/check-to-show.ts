import type { Report } from '../analysis/report.js';
import { InputError } from '../model/input-error.js';
import { checkFile, type CheckFileOptions } from '../workspace/check-file.js';
import { reportText } from './check-text.js';

/** The report behind a page or a figure. An unmet claim is told and sets the exit status, but can still be drawn. */
export async function checkToShow(file: string, options: CheckFileOptions): Promise<Report> {
  const checked = await checkFile(file, options);
  if (checked.report.diagnostics.some(({ severity }) => severity === 'error')) {
    console.error(reportText(checked));
    process.exitCode = 1;
  }
  if (checked.report.broken) throw new InputError(`Nothing was drawn, since ${file} could not be checked.`);
  return checked.report;
}
