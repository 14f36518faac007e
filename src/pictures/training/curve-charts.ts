// Which curves go into which chart. The panel draws them.
import { capitalised } from '../../analysis/wording.js';
import { slotsOf } from '../../learning/methods.js';
import type { CurvePoint, RunState } from '../../learning/runs/run-files.js';
import { scoreNamesOf } from '../../learning/runs/run-words.js';
import { slotScoresOf, type ShownRun } from './shown-run.js';

export interface Chart {
  readonly title: string;
  readonly series: readonly Series[];
  /** For terms that are positive, and fall by orders of magnitude. */
  readonly isLogarithmic?: boolean;
}

export interface Series {
  readonly label: string;
  /** Which of the panel's line styles it gets. */
  readonly style: number;
  readonly steps: readonly number[];
  /** Null where a stage does not have this curve. */
  readonly values: readonly (number | null)[];
}

const CHART_OF: Readonly<Record<string, string>> = { edges: 'Edges', budget: 'Edges', multiplier: 'Multiplier' };
const [LOSS, SCORES] = ['Loss terms', 'Scores against the truth'];

export function runCharts(run: ShownRun): Chart[] {
  const all = curvesOf(run);
  return [LOSS, 'Edges', 'Multiplier', SCORES].flatMap((title) => {
    const series = all.filter(({ chart }) => chart === title).map((curve, style) => ({ ...curve, style }));
    const isLogarithmic = title === LOSS && learnsSlots(run);
    return series.length > 0 ? { title, series, isLogarithmic } : [];
  });
}

/** A chart for each curve that several runs have, with a line for each run. */
export function comparisonCharts(runs: readonly ShownRun[]): Chart[] {
  const all = runs.flatMap((run, style) => curvesOf(run).map((curve) => ({ ...curve, name: run.name, style })));
  const labels = new Set(
    all.toSorted((a, b) => +(b.chart === SCORES) - +(a.chart === SCORES)).map(({ label }) => label),
  );
  return [...labels].flatMap((label) => {
    const series = all.filter((curve) => curve.label === label).map((curve) => ({ ...curve, label: curve.name }));
    const isLogarithmic = series[0].chart === LOSS && runs.every(learnsSlots);
    return series.length > 1 && label !== 'budget' ? { title: capitalised(label), series, isLogarithmic } : [];
  });
}

const learnsSlots = ({ state }: ShownRun) => state !== undefined && slotsOf(state.record.settings) !== undefined;

/** SIS is slow, so it is taken seldom, and its curve would end well before the run did. */
function finalPoint(points: readonly CurvePoint[], state: RunState | undefined): CurvePoint[] {
  const slots = state?.result && slotScoresOf(state);
  return slots ? points.slice(-1).map((point) => ({ ...point, scores: { sis: slots.score } })) : [];
}

function curvesOf({ curves: points, state }: ShownRun) {
  // A chart takes one value a step.
  const distinct = (list: readonly CurvePoint[]) => list.filter(({ step }, i) => step !== list[i + 1]?.step);
  const measured = distinct(points.filter(({ values }) => Object.keys(values).length > 0));
  const scored = distinct([...points, ...finalPoint(points, state)].filter(({ scores }) => scores));
  const curve = (
    chart: string,
    label: string,
    from: CurvePoint[],
    read: (point: CurvePoint) => number | undefined,
  ) => ({
    chart,
    label,
    steps: from.map(({ step }) => step),
    values: from.map((point) => read(point) ?? null),
  });
  const names = new Set(points.flatMap(({ values }) => Object.keys(values)));
  return [
    ...[...names].map((name) =>
      curve(CHART_OF[name] ?? LOSS, name === 'kl' ? 'KL' : name, measured, (p) => p.values[name]),
    ),
    ...Object.entries(state ? scoreNamesOf(state.record) : {})
      .filter(([key]) => scored.some(({ scores }) => key in scores!))
      .map(([key, label]) => curve(SCORES, label, scored, (point) => point.scores![key])),
  ];
}
