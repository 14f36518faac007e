// A sweep's table as a file or for the terminal. Users' labels stay text in each form.
import type { SweepSummary } from '../../learning/sweeps/summary.js';
import { countsText } from '../../learning/sweeps/sweep-words.js';
import { csvText, latexName } from '../matrix-text.js';
import { MEASURE_NAMES, shownMeasures, summaryTable } from './summary-table.js';
import type { TableFormat } from './table-formats.js';

export function tableText(summary: SweepSummary, format: TableFormat): string {
  return { text: plainTable, csv: csvTable, latex: latexTable, json: jsonTable }[format](summary);
}

/** The sentences that belong under the table. */
export function remarksOf({ counts, budgets, notes }: SweepSummary): string[] {
  const choices = budgets.map(({ among, reason }) => (among ? `With ${among}: ${reason}` : reason));
  return [countsText(counts), ...choices, ...notes];
}

/** Columns from `firstNumeric` on are aligned to the right. */
export function alignedText(lines: readonly (readonly string[])[], firstNumeric = Infinity): string {
  const cells = lines.map((line) => line.map((cell) => cell.replace(/\p{Cc}/gu, ' ')));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((line) => line[column].length)));
  const padded = (cell: string, column: number) => cell[column < firstNumeric ? 'padEnd' : 'padStart'](widths[column]);
  return cells.map((line) => line.map(padded).join('  ').trimEnd()).join('\n');
}

function plainTable(summary: SweepSummary): string {
  const { headings, rows } = summaryTable(summary);
  const lines = rows.map(({ labels, cells }) => [...labels, ...cells.map((cell) => cell.join(' ± ') || '–')]);
  return `${alignedText([[...summary.columns, ...headings], ...lines], summary.columns.length)}\n`;
}

function csvTable(summary: SweepSummary): string {
  const measures = shownMeasures(summary);
  const counted = ['planned', 'finished', 'poor', 'failed'] as const;
  const scoreNames = measures.flatMap((measure) => [`${MEASURE_NAMES[measure]} mean`, `${MEASURE_NAMES[measure]} sd`]);
  return csvText([
    [...summary.columns, ...scoreNames, 'UDR', ...counted],
    ...summary.rows.map(({ labels, scores, udr, counts }) => [
      // As text, a negative number would be guarded like a formula.
      ...labels.map((label) => (/^-[\d.]+(e-?\d+)?$/.test(label) && Number(label) < 0 ? Number(label) : label)),
      ...measures.flatMap((measure) => [scores[measure]?.mean ?? null, scores[measure]?.deviation ?? null]),
      udr,
      ...counted.map((kind) => counts[kind]),
    ]),
  ]);
}

const LATEX_HEADINGS: Readonly<Record<string, string>> = { R_con: '$R_\\mathrm{con}$', R: '$R$', 'SIS*': 'SIS$^*$' };

function latexTable(summary: SweepSummary): string {
  const { headings, rows } = summaryTable(summary);
  const line = (cells: readonly string[]) => `  ${cells.join(' & ')} \\\\`;
  const label = (text: string) => (text === '–' ? '--' : text && latexName(text));
  return [
    `\\begin{tabular}{${'l'.repeat(summary.columns.length)}${'r'.repeat(headings.length)}}`,
    '  \\hline',
    line([...summary.columns.map(latexName), ...headings.map((heading) => LATEX_HEADINGS[heading] ?? heading)]),
    ...rows.flatMap(({ labels, startsGroup, cells }, i) => [
      ...(startsGroup || i === 0 ? ['  \\hline'] : []),
      line([...labels.map(label), ...cells.map((cell) => (cell.length > 0 ? `$${cell.join(' \\pm ')}$` : '--'))]),
    ]),
    '  \\hline',
    '\\end{tabular}\n',
  ].join('\n');
}

function jsonTable(summary: SweepSummary): string {
  return `${JSON.stringify(summary)}\n`;
}
