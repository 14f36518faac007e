import type { BudgetChoice, RowSummary } from '../../learning/sweeps/summary.js';
import type { Figure } from '../figure.js';
import { markup } from '../markup.js';
import { COLOURS } from '../palette.js';
import { svgText } from '../svg.js';
import { AREA, axisOver, plot } from './plot.js';

const CURVES = [
  { name: 'UDR', colour: COLOURS.blue, dashes: 'none', of: (row: RowSummary) => row.udr },
  { name: 'MCC', colour: COLOURS.mixed, dashes: '5 3', of: (row: RowSummary) => row.scores.mcc?.mean },
  { name: 'R_con', colour: COLOURS.good, dashes: '1.5 3', of: (row: RowSummary) => row.scores.rCon?.mean },
];

/** UDR against the edge budget, with the scores that it stands in for where the truth is known. */
export function budgetFigure(choice: BudgetChoice, rows: readonly RowSummary[], id: string): Figure {
  const { setting, among, chosen, reason } = choice;
  const points = choice.points.filter(({ row }) => rows[row].udr !== null);
  const curves = CURVES.filter(({ of }) => points.every(({ row }) => typeof of(rows[row]) === 'number')).map(
    (curve) => ({
      ...curve,
      values: points.map(({ row }) => curve.of(rows[row])!),
    }),
  );
  const budgets = points.map(({ value }) => value);
  const x = axisOver(setting, budgets);
  const y = axisOver(curves.length > 1 ? 'score' : 'UDR', [1, 0.9, ...curves.flatMap(({ values }) => values)]);
  const title = setting === 'penalty' ? 'UDR against the cost of an edge' : 'UDR against the edge budget';
  const ticks = x.ticks.filter((tick) => setting === 'penalty' || Number.isInteger(tick));
  const picture = plot(among, `${title}. ${reason}`, { ...x, ticks }, y, (toX, toY) => [
    curves
      .map(({ name, colour, dashes, values }, place) => {
        const line = values.map((value, i) => markup`${i === 0 ? 'M' : 'L'}${toX(budgets[i])} ${toY(value)}`);
        const height = AREA.top + 8 + 18 * place;
        return markup`<path d="${line}M${AREA.key - 4} ${height}h20" fill="none" stroke="${colour}" stroke-width="1.8"
          stroke-dasharray="${dashes}"/>${svgText(AREA.key + 22, height, name)}`;
      })
      .reverse(),
    points.map(({ value, eligible }, i) => {
      const at = markup`cx="${toX(value)}" cy="${toY(curves[0].values[i])}" stroke="${COLOURS.blue}" stroke-width="1.5"`;
      return markup`${value === chosen && markup`<circle ${at} r="7.5" fill="none"/>`}
        <circle ${at} r="3.5" fill="${eligible ? COLOURS.blue : COLOURS.paper}"><title>
        ${`${setting} ${value}: UDR ${curves[0].values[i].toFixed(3)}`}</title></circle>`;
    }),
  ]);
  const hollow = points.some(({ eligible }) => !eligible) && points.filter(({ eligible }) => eligible).length > 1;
  return {
    ...{ id, picture, title: among ? `${title}: ${among}` : title },
    caption: `${reason}${hollow ? ' Hollow points had mostly poor fits, or fewer edges than latents.' : ''}`,
    matrix: {
      rows: budgets.map((value) => `${setting} ${value}`),
      columns: curves.map(({ name }) => name),
      values: points.map((_, i) => curves.map(({ values }) => values[i])),
    },
  };
}
