import { counted } from '../analysis/wording.js';
import type { RunsScores, Scores } from './scores.js';

export interface ScoreLine {
  readonly name: string;
  readonly value: string;
  readonly meaning: string;
}

/** Each score that was worked out, as a table shows it. */
export function scoreLines(scores: Scores | RunsScores): ScoreLine[] {
  const line = (name: string, value: number, meaning: string) => ({ name, value: value.toFixed(3), meaning });
  if ('agreement' in scores) {
    const { median, mean, runs } = scores.agreement;
    const pairs = counted((runs.length * (runs.length - 1)) / 2, 'pair');
    return [line('UDR', median, `median MCC over ${pairs} of runs (mean ${mean.toFixed(3)})`)];
  }
  const { mcc, rCon, r, slots, graphErrors: errors } = scores;
  const method = scores.correlation === 'pearson' ? 'Pearson' : 'Spearman';
  return [
    line('MCC', mcc, `each true latent from its one matched column (${method})`),
    rCon !== null && line('R_con', rCon, 'each from the columns that the mask allows'),
    line('R', r, 'each from all learned columns'),
    errors && {
      name: 'SHD',
      value: String(scores.shd),
      meaning: `${counted(errors.missing, 'edge')} missing from the learned graph, ${errors.extra} extra`,
    },
    slots &&
      line(
        slots.variant,
        slots.score,
        `R² ${slots.matched.toFixed(3)} from the matched slot, ${slots.leaked.toFixed(3)} from the best other${slots.baseline === null ? '' : ` (${slots.baseline.toFixed(3)} in the truth itself)`}`,
      ),
  ].flatMap((each) => each || []);
}
