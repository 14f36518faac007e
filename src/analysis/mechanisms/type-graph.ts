// Types D, M and O each relate pairs of Jacobian columns. Their graph, and their independence, follow from that relation.
import { getBit, setBit, zeroBits, type BitMatrix } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { Partition } from '../../math/partition.js';
import type { Verdict } from '../report.js';
import { attempt, proved } from '../verdicts.js';
import { nonzeroEntries } from '../../math/arithmetic/columns.js';
import type { Failure, Survey } from './survey.js';
import type { View } from './view.js';

export type Pair = readonly [number, number];

export interface ColumnRelation {
  /** What is the case if no two latents of different factors are related. */
  readonly claim: string;
  readonly failsByNonzero: boolean;
  /** The related pairs, the smaller latent first, among those that are wanted. */
  pairs<T>(view: View<T>, isWanted: (a: number, b: number) => boolean): Iterable<Pair>;
  /** `witness` will also get the two latents and their factors. */
  failure<T>(survey: Survey, view: View<T>, pair: Pair): Failure;
}

export const SINGLE_FACTOR = proved('There is only one factor.');

export function independence(survey: Survey, relation: ColumnRelation, budget: Budget): Verdict {
  const { factorOf, factors } = survey;
  if (factors.length === 1) return SINGLE_FACTOR;
  const failureAt = <T>(view: View<T>): Failure | undefined => {
    const [pair] = relation.pairs(view, (a, b) => factorOf[a] !== factorOf[b]);
    if (!pair) return undefined;
    const failure = relation.failure(survey, view, pair);
    const witness = {
      latents: survey.latentNames(pair),
      factors: pair.map((latent) => factors[factorOf[latent]].name),
      ...failure.witness,
    };
    return { ...failure, witness };
  };
  return survey.everywhere({ claim: relation.claim, failsByNonzero: relation.failsByNonzero, failureAt }, budget);
}

export interface TypeGraph {
  readonly graph: BitMatrix;
  readonly groups: number[][];
}

/** The union over all points, or `undefined` if that could not be worked out. */
export function relationGraph(survey: Survey, relation: ColumnRelation, budget: Budget): TypeGraph | undefined {
  return graphFrom(survey, (isNew) => survey.each(survey.points, budget, (view) => [...relation.pairs(view, isNew)]));
}

/** `find` gives lists of pairs one after another, and may leave out those that are no longer new. */
export function graphFrom(
  survey: Survey,
  find: (isNew: (a: number, b: number) => boolean) => Iterable<readonly Pair[]>,
): TypeGraph | undefined {
  const size = survey.model.latents.length;
  const graph = zeroBits(size, size);
  const partition = new Partition(size);
  const build = () => {
    for (const pairs of find((a, b) => !getBit(graph, a, b))) {
      for (const [a, b] of pairs) {
        setBit(graph, a, b);
        setBit(graph, b, a);
        partition.join([a, b]);
      }
    }
    return { graph, groups: partition.groups() };
  };
  return attempt<TypeGraph | undefined>(build, () => undefined);
}

export interface Overlaps {
  /** Each column's nonzero rows. */
  readonly supports: readonly (readonly number[])[];
  /** The pairs of columns that have a row in common, with the number of those. */
  readonly shared: readonly (readonly [a: number, b: number, count: number])[];
}

export function overlapsAt<T>(view: View<T>): Overlaps {
  return view.remember('overlaps', () => {
    const supports = view.jacobian().map((column) => nonzeroEntries(view.field, column).rows);
    const earlier = new Map<number, number[]>();
    const counts = new Int32Array(supports.length);
    const shared = supports.flatMap((rows, b) => {
      const met: number[] = [];
      for (const row of rows) {
        if (!earlier.has(row)) earlier.set(row, []);
        const users = earlier.get(row)!;
        view.budget.spend(1 + users.length / 20);
        for (const a of users) if (counts[a]++ === 0) met.push(a);
        users.push(b);
      }
      const pairs = met.sort((x, y) => x - y).map((a) => [a, b, counts[a]] as const);
      for (const a of met) counts[a] = 0;
      return pairs;
    });
    return { supports, shared };
  });
}
