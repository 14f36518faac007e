// The cells of a sweep's table, the same for the terminal, a paper and the panel.
import { MEASURES, type Measure, type RowSummary, type SweepSummary } from '../../learning/sweeps/summary.js';
import { DEFAULT_VALUE } from '../../learning/sweeps/sweep-files.js';

export const MEASURE_NAMES: Readonly<Record<Measure, string>> = {
  ...{ edges: 'edges kept', shd: 'SHD', mcc: 'MCC', rCon: 'R_con', r: 'R' },
  ...{ sis: 'SIS', sisStar: 'SIS*', rmse: 'RMSE', contrast: 'contrast' },
};

/** A mean and its deviation, one number, or nothing where there is no value. */
export type Cell = readonly string[];

export interface SummaryTable {
  /** Of the cells. The settings' columns come before them. */
  readonly headings: readonly string[];
  readonly rows: readonly {
    /** Empty where one repeats the row above, as all before it do. */
    readonly labels: readonly string[];
    readonly startsGroup: boolean;
    readonly cells: readonly Cell[];
  }[];
}

export function shownMeasures({ rows }: SweepSummary): Measure[] {
  return MEASURES.filter((measure) => rows.some(({ scores }) => scores[measure]));
}

export function summaryTable(summary: SweepSummary): SummaryTable {
  const { rows, counts } = summary;
  const columns: [string, (row: RowSummary) => Cell][] = shownMeasures(summary).map((measure) => [
    MEASURE_NAMES[measure],
    (row) => spreadCell(row, measure),
  ]);
  if (rows.some(({ udr }) => udr !== null)) columns.push(['UDR', ({ udr }) => (udr === null ? [] : [udr.toFixed(3)])]);
  columns.push([
    'runs',
    ({ counts: { finished, planned } }) => [finished < planned ? `${finished}/${planned}` : `${planned}`],
  ]);
  for (const kind of ['poor', 'failed'] as const) {
    if (counts[kind] > 0) columns.push([kind, (row) => [String(row.counts[kind])]]);
  }
  return {
    headings: columns.map(([heading]) => heading),
    rows: rows.map((row, i) => {
      const firstNew = row.labels.findIndex((label, column) => label !== rows[i - 1]?.labels[column]);
      return {
        labels: row.labels.map((label, column) => (column < firstNew ? '' : label === DEFAULT_VALUE ? '–' : label)),
        startsGroup: i > 0 && firstNew === 0 && row.labels.length > 1,
        cells: columns.map(([, cellOf]) => cellOf(row)),
      };
    }),
  };
}

function spreadCell({ scores }: RowSummary, measure: Measure): Cell {
  const spread = scores[measure];
  if (!spread) return [];
  const values = spread.deviation === null ? [spread.mean] : [spread.mean, spread.deviation];
  return values.map((value) => value.toFixed(decimalsOf(measure, spread.mean)));
}

/** Errors and contrasts are in the data's units, so they get three significant digits. */
function decimalsOf(measure: Measure, value: number): number {
  if (measure === 'edges' || measure === 'shd') return 1;
  if ((measure !== 'rmse' && measure !== 'contrast') || value === 0) return 3;
  return Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(Math.abs(value)))));
}
