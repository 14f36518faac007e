// From the size of each effect to a graph.
import { range } from '../../../math/partition.js';
import { mean, medianOf } from '../../../math/totals.js';
import type { EdgeCount, Graphs, LearnedGraph, SparsitySettings } from '../../estimator.js';

export interface Selection {
  readonly graph: LearnedGraph & { readonly edgeCount: EdgeCount };
  /** The graph with the doubtful edges too. Training without a true edge would bend the latents to hide it. */
  readonly candidates: Graphs;
  /** The weakest kept edge over the strongest dropped one. */
  readonly gap: number;
  /** The largest effect that was dropped, as a share of the largest of all. */
  readonly dropped: number;
}

type Budgets = Pick<SparsitySettings, 'edges' | 'edgesTime' | 'edgesAction'>;

export const entriesOf = ({ time, action }: Graphs): number[] => [...time, ...action].flat();
export const countEdges = (graphs: Graphs): number => entriesOf(graphs).filter(Boolean).length;

/** Kept and dropped edges lie well apart from this ratio on. */
const CLEAR_GAP = 2.5;
/** A dropped effect above this share of the largest is no mere error of the networks, whatever the gap. */
const LARGEST_DROPPED = 0.15;
/** Against the largest effect, what lies below this is the networks' own error, however good the fit. */
const RESOLUTION = 0.01;
/** A cause whose effects all lie below so many times the resolution has none. */
const IDLE = 4;
/** An effect so many times its background is beyond doubt, and one this many times it is a candidate. */
const [CERTAIN, DOUBTFUL] = [6, 2];

/** Keeps the edges that stand out most from their background: as many as the budgets say, or all above a gap. */
export function selectEdges(effects: Graphs, timed: boolean, { edges, edgesTime, edgesAction }: Budgets): Selection {
  const latents = timed ? effects.time.length : 0;
  const scores = overBackground(effects.time.map((row, i) => [...row.slice(0, latents), ...effects.action[i]]));
  const [time, action] = [scores.map((row) => row.slice(0, latents)), scores.map((row) => row.slice(latents))];
  const all = cut(scores.flat(), edges);
  const cutOf = (part: number[][], count?: number) =>
    count === undefined || edges !== undefined ? all : cut(part.flat(), count);
  const cuts = { time: cutOf(time, edgesTime), action: cutOf(action, edgesAction) };
  const each = (map: (score: number, threshold: number) => number): Graphs => ({
    time: timed
      ? time.map((row) => row.map((score) => map(score, cuts.time.threshold)))
      : effects.time.map((row) => row.map(() => 0)),
    action: action.map((row) => row.map((score) => map(score, cuts.action.threshold))),
  });

  const graph = each((score, threshold) => +(score > threshold));
  const parts = [
    ...(timed ? [{ ...cuts.time, count: edgesTime }] : []),
    ...(action[0].length > 0 ? [{ ...cuts.action, count: edgesAction }] : []),
  ];
  const gap = Math.min(...parts.map((part) => part.gap));
  const given = edges !== undefined || parts.every(({ count }) => count !== undefined);
  const kept = countEdges(graph);
  const [sizes, present] = [entriesOf(effects), entriesOf(graph)];
  const dropped = Math.max(0, ...sizes.filter((_, i) => !present[i])) / Math.max(1e-9, ...sizes);
  const reason =
    kept === scores.flat().length
      ? `All ${kept} possible edges are kept.`
      : `The weakest of the ${kept} kept edges stands out ${gap.toFixed(1)} times as much as any dropped one, ` +
        `and no dropped effect is above ${Math.ceil(100 * dropped)}% of the largest.`;
  return {
    gap,
    dropped,
    candidates: each((score, threshold) => +(score > (given ? Math.min(threshold, DOUBTFUL) : DOUBTFUL))),
    graph: {
      ...graph,
      strengths: each((score, threshold) => 1 / (1 + (threshold / score) ** 3)),
      edgeCount: { source: given ? 'given' : 'data', clear: gap >= CLEAR_GAP && dropped <= LARGEST_DROPPED, reason },
    },
  };
}

/**
 * Each effect over what an absent edge would show in its place. That differs between rows and between columns, and is
 * estimated from the effects that make the weaker of two clusters.
 */
function overBackground(effects: number[][]): number[][] {
  const floor = Math.max(RESOLUTION * Math.max(...effects.flat()), 1e-9);
  const logs = effects.map((row) => row.map((effect) => Math.log(Math.hypot(effect, floor))));
  // The networks' errors grow with a cause's effects, so one that has none says nothing about the others' background.
  const telling = range(logs[0].length).filter((j) => effects.some((row) => row[j] > IDLE * floor));
  const sorted = logs.flatMap((row) => (telling.length > 0 ? telling.map((j) => row[j]) : row)).sort((a, b) => a - b);
  const split = splitInTwo(sorted);
  const absent = (values: number[]) => values.filter((value) => value <= split);
  const level = medianOf(absent(sorted));
  // Two votes for the common level keep a row with few absent edges from setting its own.
  const offset = (values: number[]) => medianOf([...values, 0, 0]);
  const rows = logs.map((row) => offset(absent(row).map((value) => value - level)));
  const columns = range(logs[0].length).map((j) =>
    offset(logs.flatMap((row, i) => absent([row[j]]).map((value) => value - level - rows[i]))),
  );
  return logs.map((row, i) => row.map((value, j) => Math.exp(value - level - rows[i] - columns[j])));
}

/** The top of the lower cluster, when rising values are split into the two tightest (Otsu's method). */
function splitInTwo(sorted: number[]): number {
  const centre = mean(sorted);
  let below = 0;
  const separations = sorted
    .slice(0, -1)
    .map((value, i) => (below += value - centre) ** 2 / ((i + 1) * (sorted.length - i - 1)));
  return sorted[Math.max(0, separations.indexOf(Math.max(...separations)))];
}

/** Cuts after the `count` highest scores, or else at the widest gap that leaves no certain edge out. */
function cut(scores: number[], count?: number): { threshold: number; gap: number } {
  // The background itself closes the list at one end, and a certain edge at the other.
  const falling = scores.toSorted((a, b) => b - a);
  const above = (kept: number) => falling[kept - 1] ?? Math.max(CERTAIN, 2 * falling[0]);
  const below = (kept: number) => falling[kept] ?? Math.min(1, falling[kept - 1] / 1.01);
  const widths = falling.map((_, i) => Math.min(CERTAIN, above(i + 1)) / Math.max(1, below(i + 1)));
  const kept = Math.min(scores.length, count ?? widths.indexOf(Math.max(...widths)) + 1);
  return { threshold: Math.sqrt(above(kept) * below(kept)), gap: above(kept) / below(kept) };
}
