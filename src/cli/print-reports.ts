// `--json`, written in pieces: the three matrices of 10,000 latents would take gigabytes as arrays or as one string.
import { publicReportWith } from '../analysis/public-report.js';
import type { Report } from '../analysis/report.js';
import { onesInRow, type BitMatrix } from '../math/bit-matrix.js';
import { range } from '../math/partition.js';

const PIECE = 2 ** 20;

export async function printReports(reports: readonly Report[]): Promise<void> {
  const write = (text: string) => new Promise((resolve) => process.stdout.write(text, resolve));
  let pending = '';
  for (const part of listed('[]', reports, (report) => jsonOf(publicReportWith(report, rowsOf)))) {
    if ((pending += part).length < PIECE) continue;
    await write(pending);
    pending = '';
  }
  await write(`${pending}\n`);
}

/** An iterator among an object's values gives its own JSON. */
function jsonOf(value: unknown): Iterable<string> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [JSON.stringify(value)];
  if (Symbol.iterator in value) return value as Iterable<string>;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return listed('{}', members, function* ([key, member]) {
    yield `${JSON.stringify(key)}:`;
    yield* jsonOf(member);
  });
}

function rowsOf(matrix: BitMatrix): Iterable<string> {
  const text = Buffer.alloc(Math.max(0, 2 * matrix.columns - 1));
  return listed('[]', range(matrix.rows), (row) => {
    text.fill('0,');
    for (const column of onesInRow(matrix, row)) text[2 * column]++;
    return [`[${text.toString('latin1')}]`];
  });
}

function* listed<Item>(brackets: string, items: Iterable<Item>, partsOf: (item: Item) => Iterable<string>) {
  let separator = '';
  yield brackets[0];
  for (const item of items) {
    yield separator;
    yield* partsOf(item);
    separator = ',';
  }
  yield brackets[1];
}
