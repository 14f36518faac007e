import { readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { InputError } from '../model/input-error.js';
import type { CheckFileOptions } from '../workspace/check-file.js';
import { addCheckOptions } from './check-command.js';

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('write the whole analysis as one self-contained HTML page')
    .argument('<file>', 'a model or a graph file')
    .option('--out <page>', 'where to write the page (default: standard output)');
  addCheckOptions(command).action(report);
}

async function report(file: string, options: CheckFileOptions & { readonly out?: string }): Promise<void> {
  const { checkToShow } = await import('./check-to-show.js');
  const { isReportPage, reportPage } = await import('../pictures/analysis/report-page.js');
  const { readPageAssets } = await import('../extension/export/page-assets.js');
  const { out } = options;
  if (out !== undefined && statSync(out, { throwIfNoEntry: false })?.size && !isReportPage(readFileSync(out, 'utf8'))) {
    throw new InputError(`${out} exists and is not a report, so it was left as it is. Name another file.`, 'usage');
  }
  if (/\.(svg|png|pdf|csv|tex)$/i.test(out ?? '')) {
    throw new InputError(`A report is an HTML page. For one picture or table, run 'untangle figure ${file}'.`, 'usage');
  }

  const analysis = await checkToShow(file, options);
  const assets = await readPageAssets(fileURLToPath(new URL('.', import.meta.url)));
  const page = reportPage(analysis, path.basename(file), assets);
  if (out === undefined) process.stdout.write(page);
  else writeFileSync(out, page);
}
