import { Summariser } from '../learning/sweeps/summarise.js';
import type { SweepSummary } from '../learning/sweeps/summary.js';
import { memberPaths } from '../learning/sweeps/sweep-folder.js';
import type { TableFormat } from '../pictures/sweep/table-formats.js';
import { remarksOf, tableText } from '../pictures/sweep/table-text.js';
import { paragraph } from './terminal.js';

const MOST_FAILURES = 10;

export async function printSummary(folder: string, format: TableFormat): Promise<SweepSummary> {
  const summary = await new Summariser(folder).summary();
  process.stdout.write(tableText(summary, format));
  // Beside a table for a program, they must not go unseen either.
  const say = format === 'text' ? console.log : console.error;
  for (const remark of remarksOf(summary)) say(paragraph('', remark));
  const failed = summary.rows.flatMap(({ runs }) => runs.filter(({ failure }) => failure));
  for (const { name, failure } of failed.slice(0, MOST_FAILURES)) {
    say(paragraph(`${failure!.kind}: `, `${failure!.cause} See ${memberPaths(folder, name).log}`));
  }
  if (failed.length > MOST_FAILURES) say(`The other ${failed.length - MOST_FAILURES} failures are in --json.`);
  return summary;
}
