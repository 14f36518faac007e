import { bitsFromRows } from '../../math/bit-matrix.js';
import type { Agreement } from '../../scores/agreement.js';
import { matchedView, type Cell } from '../../scores/matched-view.js';
import type { RunsScores, Scores } from '../../scores/scores.js';
import type { SlotScores } from '../../scores/slot-scores.js';
import type { Figure } from '../figure.js';
import { matrixPicture, type CellMark, type MatrixPicture } from '../matrix-picture.js';

/** The matrix behind each number: correlations, the fitted mixing beside the predicted mask, slots, and runs. */
export function scoreFigures(scores: Scores | RunsScores): Figure[] {
  if ('agreement' in scores) return [agreementFigure(scores.agreement)];
  const { rows, columns, correlations, mixing, mask, matches, violations } = matchedView(scores);
  const axes = { rows, columns, rowTitle: 'true', columnTitle: 'learned, in matched order' };
  const crosses = marked(violations, 'cross');
  const crossNote = violations.length > 0 ? ' Crosses mark weights that the mask rules out.' : '';
  return [
    figure('correlations', 'Correlations', 'MCC is the mean size of the outlined matches.', {
      ...axes,
      values: correlations,
      marks: marked(matches, 'outline'),
    }),
    figure('mixing', 'Fitted mixing', `Each true latent as a sum of standardised learned columns.${crossNote}`, {
      ...axes,
      values: mixing,
      marks: crosses,
    }),
    mask &&
      figure('predicted-mask', 'Predicted mask', 'Where the graph allows mixing. R_con uses only the filled cells.', {
        ...axes,
        values: bitsFromRows(mask),
        marks: crosses,
      }),
    scores.slots && slotFigure(scores.slots),
  ].flatMap((each) => each ?? []);
}

export function slotFigure({ variant, names, r2, matching, baseline }: SlotScores): Figure {
  const allowance = baseline
    ? ` Ordering the objects gives even the truth ${baseline.toFixed(2)} there, which it allows for.`
    : '';
  const matches = matching.map((slot, row) => ({ row, column: slot - 1 }));
  return figure(
    'slots',
    'Slot against slot',
    `Held-out R². ${variant} sets each outlined match against the best other in its row.${allowance}`,
    {
      rows: names,
      columns: r2[0].map((_, j) => `slot ${j + 1}`),
      rowTitle: 'true',
      columnTitle: 'learned',
      values: r2,
      marks: marked(matches, 'outline'),
    },
  );
}

function agreementFigure({ runs, matrix }: Agreement): Figure {
  const rows = runs.map((_, i) => `run ${i + 1}`);
  const key = runs.map((name, i) => `${i + 1}: ${name}`).join(', ');
  return figure('agreement', 'Run against run', `MCC of each pair; UDR is their median. ${key}.`, {
    rows,
    columns: rows,
    values: matrix,
  });
}

function figure(id: string, title: string, caption: string, matrix: Omit<MatrixPicture, 'description'>): Figure {
  const { rows, columns, values } = matrix;
  const picture = matrixPicture({ ...matrix, largest: 1, description: `${title}. ${caption}` });
  return { id, title, caption, picture, matrix: { rows, columns, values } };
}

function marked(cells: readonly Cell[], shape: CellMark['shape']): CellMark[] {
  return cells.map((cell) => ({ ...cell, shape }));
}
