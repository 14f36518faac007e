// Chooses among edge budgets by UDR, which needs no truth.
import { groupBy } from '../../math/partition.js';
import type { BudgetChoice, RowSummary } from './summary.js';
import { settingsText } from './sweep-words.js';

/** With 1 where a larger value allows more edges. */
const DIRECTIONS = new Map(Object.entries({ edges: 1, 'edges-time': 1, 'edges-action': 1, penalty: -1 }));
/** A difference in UDR below this is no reason for more edges. */
const TIE = 0.005;
const PASSED_OVER = 'mostly poor fits or fewer edges than latents';

export function chooseBudgets(columns: readonly string[], rows: readonly RowSummary[]): BudgetChoice[] {
  return columns.flatMap((setting, column) => {
    const direction = DIRECTIONS.get(setting);
    if (!direction) return [];
    const others = (list: readonly string[]) => list.toSpliced(column, 1);
    const points = rows
      .map(({ labels }, row) => ({ value: Number(labels[column]), row, eligible: isEligible(rows[row]) }))
      .filter(({ value }) => Number.isFinite(value))
      .sort((a, b) => a.value - b.value);
    const curves = groupBy(points, ({ row }) => settingsText(others(columns), others(rows[row].labels)));
    return [...curves].flatMap(([among, curve]): BudgetChoice[] => {
      const known = curve.filter(({ row }) => rows[row].udr !== null);
      if (known.length < 2) return [];
      const candidates = known.filter(({ eligible }) => eligible).sort((a, b) => direction * (a.value - b.value));
      const highest = Math.max(...candidates.map(({ row }) => rows[row].udr!));
      const best = candidates.find(({ row }) => rows[row].udr! >= highest - TIE);
      const isComplete = curve.every(({ row }) => rows[row].counts.finished === rows[row].counts.planned);
      const choice = best && `${setting} ${rows[best.row].labels[column]}`;
      const verdict = !choice
        ? `UDR chooses no value of ${setting}: each gave ${PASSED_OVER}`
        : candidates.length === 1
          ? `Only ${choice} is left to choose: the other values gave ${PASSED_OVER}`
          : `UDR chooses ${choice}`;
      const reason = `${verdict}${isComplete ? '' : ', in the runs that have finished'}.`;
      return [{ setting, among, points: curve, chosen: best?.value ?? null, reason }];
    });
  });
}

/** Seeds can agree on a bad answer, as when too few edges leave a latent without a parent. */
function isEligible({ counts, scores, runs }: RowSummary): boolean {
  const latents = runs.find((run) => run.latents !== null)?.latents ?? 0;
  return 2 * counts.poor <= counts.finished && (scores.edges?.mean ?? 0) >= latents;
}
