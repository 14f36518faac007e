// Whether a family of functions is linearly independent. Knows nothing of which family a condition asks about.
import { readableDirection, type Arithmetic } from '../../math/arithmetic/arithmetic.js';
import { invertiblePart, nullSpace } from '../../math/arithmetic/elimination.js';
import { certifiesFullRank } from '../../math/arithmetic/rank-certificate.js';
import type { Budget } from '../../math/budget.js';
import { range } from '../../math/partition.js';
import { ifEvaluable, type Point } from '../../model/evaluator.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Probe } from '../probe.js';
import { Undecidable } from '../verdicts.js';
import type { Workbench } from '../workbench.js';

/** One row of the family's matrix: the values of `nodes` at a point, less those at `from` if given. */
export interface Reading {
  readonly nodes: readonly NodeId[];
  readonly point: Point;
  readonly from?: Point;
}

export interface Family {
  readonly size: number;
  readonly probe: Probe;
  /** May leave out what it has given before, for a point that adds nothing. */
  readonly readingsAt: (point: Point) => Reading[];
}

/** Weights under which the functions added up to zero wherever they were read. */
export interface Dependency {
  readonly weights: readonly number[];
  readonly points: number;
  /** Whether those were all the points there are, and no rounding was involved. */
  readonly proved: boolean;
}

/** Wide points separate sines of close frequencies; narrow ones see what saturates. */
const SPREADS = [1, 10, 1, 3, 10, 0.3];
const FRESH_POINTS = 120;

/** A dependency, or `undefined` where the readings prove that there is none. */
export function findDependency(
  bench: Workbench,
  { size, probe, readingsAt }: Family,
  budget: Budget,
): Dependency | undefined {
  const { ladder } = bench;
  const read = <T>(field: Arithmetic<T>, { nodes, point, from }: Reading): T[] => {
    const valuesAt = (where: Point) => nodes.map((node) => bench.evaluate(field, where).value(node));
    const [values, subtracted] = [valuesAt(point), from && valuesAt(from)];
    return subtracted ? values.map((value, i) => field.add(value, field.negate(subtracted[i]))) : values;
  };
  const readings: Reading[] = [];
  const rows: unknown[][] = [];
  /** Adds the readings that doubles can make, and gives the part that is certainly invertible unless it is full. */
  const survey = (points: readonly Point[]) =>
    ladder.inDoubles(budget, (field: Arithmetic<unknown>) => {
      for (const reading of points.flatMap(readingsAt)) {
        const row = ifEvaluable(() => read(field, reading));
        if (!row) continue;
        rows.push(row);
        readings.push(reading);
      }
      if (rows.length > 0 && certifiesFullRank(field, rows, budget)) return undefined;
      const part = invertiblePart(field, rows);
      return part.pivots.length === size ? undefined : part;
    });

  const first = probe.points(size + 3 + (size >> 1), budget, SPREADS);
  if (!survey(first)) return undefined;
  const settings = probe.settings(budget);
  const isExhaustive = probe.isFinite && settings !== undefined;
  const fresh = isExhaustive
    ? settings
    : [...probe.points(FRESH_POINTS, budget, SPREADS), ...(settings ?? probe.corners(budget))];
  const more = [...fresh, ...probe.regions([...first, ...fresh], 4 * size + 32, budget)];
  const part = survey(more);
  if (!part) return undefined;
  if (readings.length === 0 && !isExhaustive)
    throw new Undecidable('The mechanisms could not be evaluated at any point.');

  // More digits are slow, so they go to the readings that mattered and a few more.
  const among = (members: readonly number[]): Dependency | undefined => {
    const some = readings.slice(0, isExhaustive ? Infinity : members.length + 12);
    const chosen = [...new Set([...part.sources.map((i) => readings[i]), ...some])];
    const { result, proved } = ladder.decide(budget, (field) => {
      const matrix = chosen.map((reading) => read(field, { ...reading, nodes: members.map((j) => reading.nodes[j]) }));
      const [vector] = nullSpace(field, matrix, members.length);
      return vector && readableDirection(field, vector);
    });
    const points = more.length + (isExhaustive ? 0 : first.length);
    return (
      result && {
        weights: range(size).map((j) => result[members.indexOf(j)] ?? 0),
        points,
        proved: proved && isExhaustive,
      }
    );
  };
  // Where the rank seems far from full, one function more than it usually shows a dependency.
  const spare = range(size).find((j) => !part.pivots.includes(j))!;
  const few = 2 * part.pivots.length < size - 2 ? among([...part.pivots, spare].sort((a, b) => a - b)) : undefined;
  return few ?? among(range(size));
}

/** The changes of some functions when one of the given variables, positions in the probe's points, moves alone. */
export function changesFamily(
  probe: Probe,
  nodes: readonly NodeId[],
  positions: readonly number[],
  budget: Budget,
): Family {
  const seen = new Set<string>();
  const readingsAt = (point: Point) =>
    positions.flatMap((position) => {
      const moves = probe.moves(point, position, budget);
      // All moves of a finite action span the same space from whichever of its values they start.
      const key = `${position} ${[point, ...moves]
        .map(({ values }) => values[position])
        .sort()
        .join()} ${point.values.with(position, 0).join()}`;
      if (seen.has(key)) return [];
      seen.add(key);
      return moves.map((from) => ({ nodes, point, from }));
    });
  return { size: nodes.length, probe, readingsAt };
}
