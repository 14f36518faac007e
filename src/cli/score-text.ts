import { matchedView, type Cell } from '../scores/matched-view.js';
import { scoreLines } from '../scores/score-lines.js';
import type { RunsScores, Scores } from '../scores/scores.js';
import { colours, OUTCOME_COLOURS, paragraph, printable } from './terminal.js';

/** Wider matrices would wrap in a terminal, and longer lists would push the verdict off the screen. */
const MAX_COLUMNS = 16;
const MAX_ROWS = 32;

/** The verdict, the scores, and the matrix behind each. */
export function scoreText(scores: Scores | RunsScores): string {
  const paragraphs = [
    [paragraph('', scores.summary, OUTCOME_COLOURS[scores.outcome])],
    table(
      scoreLines(scores).map(({ name, value, meaning }) => [name, value, meaning]),
      [0, 2],
    ),
    ...('agreement' in scores ? runsParagraphs(scores) : oneRunParagraphs(scores)),
    scores.notes.map((note) => paragraph(colours.dim('note: '), note)),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function oneRunParagraphs(scores: Scores): string[][] {
  const { rows, columns, correlations, mixing, mask, matches, violations } = matchedView(scores);
  const { slots } = scores;
  const plain = (matrix: readonly (readonly number[])[], best: readonly Cell[]) => (row: number, column: number) =>
    has(best, row, column) ? `[${twoDecimals(matrix[row][column])}]` : `${twoDecimals(matrix[row][column])} `;
  const fitted = (row: number, column: number) => {
    const weight = twoDecimals(mixing[row][column]);
    return mask?.[row][column] ? `[${weight}]` : `${weight}${has(violations, row, column) ? '!' : ' '}`;
  };
  const key = mask ? ' ([ ]: the mask allows it; !: it does not)' : '';
  return [
    latentTable(scores),
    grid('Correlations ([ ]: matched)', rows, columns, plain(correlations, matches)),
    grid(`Fitted mixing${key}`, rows, columns, fitted),
    slots
      ? grid(
          'R² of each true slot from each learned slot ([ ]: matched)',
          slots.names,
          slots.r2[0].map((_, j) => `slot ${j + 1}`),
          plain(
            slots.r2,
            slots.matching.map((slot, row) => ({ row, column: slot - 1 })),
          ),
        )
      : [],
  ];
}

function latentTable({ latents, learnedNames, permutation, rCon }: Scores): string[] {
  const rows = latents.map((latent, i) => {
    const match = permutation[i] === null ? '-' : learnedNames[permutation[i] - 1];
    return { latent, cells: [latent.name, match, ...[latent.correlation, latent.rCon, latent.r].map(threeDecimals)] };
  });
  const isLong = rows.length > MAX_ROWS;
  if (isLong)
    rows.sort((a, b) => (a.latent.rCon ?? a.latent.correlation ?? 0) - (b.latent.rCon ?? b.latent.correlation ?? 0));
  const cells = [['true', 'learned', '|corr|', 'R_con', 'R'], ...rows.slice(0, MAX_ROWS).map((row) => row.cells)];
  const title = isLong ? `The ${MAX_ROWS} worst of ${rows.length} latents` : 'By latent';
  return [colours.bold(title), ...table(rCon === null ? cells.map((row) => row.toSpliced(3, 1)) : cells, [0, 1])];
}

function runsParagraphs({ agreement, runs }: RunsScores): string[][] {
  const numbers = agreement.runs.map((_, i) => String(i + 1));
  const names = agreement.runs.map((name, i) => `${i + 1} ${name}`);
  const lines = runs?.map((run) => new Map(scoreLines(run).map(({ name, value }) => [name, value]))) ?? [];
  const headings = [...new Set(lines.flatMap((line) => [...line.keys()]))];
  const rows = lines.map((line, i) => [names[i], ...headings.map((heading) => line.get(heading) ?? '-')]);
  return [
    grid(
      'MCC of each run with each',
      names,
      numbers,
      (row, column) => `${twoDecimals(agreement.matrix[row][column])} `,
    ),
    runs ? [colours.bold('Against the truth'), ...table([['', ...headings], ...rows], [0])] : [],
  ];
}

function grid(
  title: string,
  rows: readonly string[],
  columns: readonly string[],
  cell: (row: number, column: number) => string,
): string[] {
  if (columns.length > MAX_COLUMNS || rows.length > MAX_ROWS) {
    return [
      colours.dim(
        `${title.replace(/ \(.*/, '')}: ${rows.length} × ${columns.length}, too large to print. --json has it.`,
      ),
    ];
  }
  const cells = [
    ['', ...columns.map((name) => `${name} `)],
    ...rows.map((name, i) => [name, ...columns.map((_, j) => cell(i, j))]),
  ];
  const lines = table(cells, [0], columns.length > 10 ? ' ' : '  ').map((line) =>
    line.replace(/\S+!/g, (text) => colours.red(text)),
  );
  return [colours.bold(title), ...lines];
}

/** Columns are aligned to the right, except those listed. */
function table(rows: readonly (readonly string[])[], toLeft: readonly number[], gap = '  '): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const padded = (cell: string, column: number) =>
    toLeft.includes(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => printable(`  ${row.map(padded).join(gap)}`.trimEnd()));
}

function has(cells: readonly Cell[], row: number, column: number): boolean {
  return cells.some((cell) => cell.row === row && cell.column === column);
}

/** A dot for what rounds to zero lets the pattern show. */
function twoDecimals(value: number): string {
  return Math.abs(value) < 0.005 ? '·' : value.toFixed(2);
}

function threeDecimals(value: number | null): string {
  return value?.toFixed(3) ?? '-';
}
