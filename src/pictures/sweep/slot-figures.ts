// SIS against what can be seen without the truth: the reconstruction error and the contrast.
import { scaleLinear } from 'd3-scale';
import type { RunSummary, SweepSummary } from '../../learning/sweeps/summary.js';
import { runTitle, settingsText } from '../../learning/sweeps/sweep-words.js';
import { groupBy, range } from '../../math/partition.js';
import { sum } from '../../math/totals.js';
import type { Figure } from '../figure.js';
import { formatNumber, markup, type Content } from '../markup.js';
import { COLOURS } from '../palette.js';
import { svgText } from '../svg.js';
import { AREA, axisOver, plot, type Axis } from './plot.js';
import { MEASURE_NAMES } from './summary-table.js';

interface Point {
  readonly run: RunSummary;
  readonly title: string;
  readonly group: string;
  readonly score: 'sis' | 'sisStar';
}

/** Its lightness rises all the way, so that it reads in grey and with any colour vision. */
const colourOf = scaleLinear([0, 0.5, 1], ['#4b1d7a', '#21918c', '#fde725']).clamp(true);
const KEY_STEPS = 20;
const ERROR = 'reconstruction error (RMSE)';

/** One figure for each value of the first setting that varies, all on the same axes. */
export function slotFigures({ columns, rows }: SweepSummary): Omit<Figure, 'id'>[] {
  const points = rows.flatMap(({ labels, runs }) =>
    runs.flatMap((run): Point[] => {
      const score = (['sis', 'sisStar'] as const).find((name) => run.scores[name] !== undefined);
      if (!score || run.scores.rmse === undefined) return [];
      const title = runTitle(columns, labels, run.seed);
      return [{ run, score, title, group: settingsText(columns.slice(0, 1), labels) }];
    }),
  );
  if (points.length === 0) return [];
  const errors = axisOver(ERROR, points.map(errorOf));
  const groups = [
    ...groupBy(points, ({ run, group, score }) => [group, score, 'contrast' in run.scores].join()).values(),
  ];
  const contrasts = groups.map(relativeContrasts);
  const all = contrasts.flatMap((each) => each ?? []);
  return groups.map((group, i) =>
    contrasts[i]
      ? contrastFigure(group, contrasts[i], errors, axisOver('contrast ÷ its mean', all))
      : errorFigure(group, errors),
  );
}

/** The least contrast that can be reached grows with the overlap, so each group is divided by its own mean. */
function relativeContrasts(group: readonly Point[]): number[] | undefined {
  const contrasts = group.flatMap(({ run }) => run.scores.contrast ?? []);
  const mean = sum(contrasts) / contrasts.length || 1;
  return contrasts.length > 0 ? contrasts.map((contrast) => contrast / mean) : undefined;
}

function contrastFigure(group: readonly Point[], contrasts: readonly number[], x: Axis, y: Axis): Omit<Figure, 'id'> {
  const name = MEASURE_NAMES[group[0].score];
  const title = `${name} over reconstruction error and contrast`;
  return {
    title: titled(title, group),
    caption: `A point for each run. Where the lower left is yellow, the two losses tell good runs without the truth.`,
    picture: plot(group[0].group, title, x, y, (toX, toY) => [
      group.map((point, i) => dot(point, toX(errorOf(point)), toY(contrasts[i]), colourOf(scoreOf(point)))),
      colourKey(name),
    ]),
    matrix: {
      rows: group.map((point) => point.title),
      columns: ['RMSE', 'contrast', name],
      values: group.map((point) => [errorOf(point), point.run.scores.contrast!, scoreOf(point)]),
    },
  };
}

function errorFigure(group: readonly Point[], x: Axis): Omit<Figure, 'id'> {
  const name = MEASURE_NAMES[group[0].score];
  const title = `${name} against reconstruction error`;
  const y = axisOver(name, [0, 1, ...group.map(scoreOf)]);
  return {
    title: titled(title, group),
    caption: 'A point for each run.',
    picture: plot(group[0].group, title, x, y, (toX, toY) =>
      group.map((point) => dot(point, toX(errorOf(point)), toY(scoreOf(point)), COLOURS.blue)),
    ),
    matrix: {
      rows: group.map((point) => point.title),
      columns: ['RMSE', name],
      values: group.map((point) => [errorOf(point), scoreOf(point)]),
    },
  };
}

function dot(point: Point, x: number, y: number, colour: string): Content {
  return markup`<circle cx="${x}" cy="${y}" r="4.5" fill="${colour}" stroke="${COLOURS.muted}" stroke-width="0.8"
    data-command="openRun" data-run="${point.run.name}"><title>
    ${`${point.title}: ${MEASURE_NAMES[point.score]} ${scoreOf(point).toFixed(3)}`}</title></circle>`;
}

function colourKey(name: string): Content {
  const heightOf = scaleLinear([0, 1], [AREA.bottom - 8, AREA.top + 22]);
  const step = (heightOf(0) - heightOf(1)) / KEY_STEPS;
  return [
    svgText(AREA.key, AREA.top + 6, name),
    range(KEY_STEPS).map(
      (i) => markup`<rect x="${AREA.key}" y="${heightOf((i + 1) / KEY_STEPS)}" width="12" height="${step + 0.5}"
        fill="${colourOf((i + 0.5) / KEY_STEPS)}"/>`,
    ),
    [0, 0.5, 1].map((value) => svgText(AREA.key + 17, heightOf(value), formatNumber(value), { colour: COLOURS.muted })),
  ];
}

const errorOf = ({ run }: Point) => run.scores.rmse!;
const scoreOf = ({ run, score }: Point) => run.scores[score]!;
const titled = (title: string, [{ group }]: readonly Point[]) => (group ? `${title}: ${group}` : title);
