import type { SweepSummary } from '../../learning/sweeps/summary.js';
import type { Figure } from '../figure.js';
import { budgetFigure } from './budget-figure.js';
import { slotFigures } from './slot-figures.js';

export function sweepFigures(summary: SweepSummary): Figure[] {
  return [
    ...summary.budgets.map((choice, i) => budgetFigure(choice, summary.rows, `udr-${i + 1}`)),
    ...slotFigures(summary).map((figure, i) => ({ ...figure, id: `sis-${i + 1}` })),
  ];
}
