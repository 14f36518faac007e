// The search for a vector that mixes factors and is nearly as light as the unmixed basis vector that it could replace.
// Searching all latents at once is hopeless, so sets of factors are cleared by lower bounds first.
import type { Arithmetic } from '../../../math/arithmetic/arithmetic.js';
import { annihilatedBy, identity, invertiblePart, type Matrix } from '../../../math/arithmetic/elimination.js';
import type { Budget } from '../../../math/budget.js';
import { groupBy, groupsSharingMembers } from '../../../math/partition.js';
import { leastWeight, type LightestBasis } from './lightest-basis.js';
import { searchMinimal, type Effort } from './minimal-vectors.js';

/** A factor's columns of the Jacobian. */
export interface FactorBlock<T> {
  /** The nonzero rows, by output. */
  readonly rows: ReadonlyMap<number, readonly T[]>;
  readonly basis: LightestBasis<T>;
}

export interface MixedVector<T> {
  /** Its part in each factor that it touches. */
  readonly parts: readonly { readonly factor: number; readonly vector: readonly T[] }[];
  readonly weight: number;
  /** The heaviest basis vector that it needs, and so can replace. */
  readonly replaces: { readonly factor: number; readonly position: number; readonly weight: number };
}

/** Beyond this many sets of one size, one search of each connected whole is the lesser evil. */
const MOST_SETS = 300;

export class MixedVectors<T> {
  private readonly factorsAt = new Map<number, number[]>();
  private readonly neighbours: Set<number>[];
  private readonly leastWeights = new Map<string, number>();

  constructor(
    private readonly field: Arithmetic<T>,
    private readonly blocks: readonly FactorBlock<T>[],
    private readonly budget: Budget,
    private readonly effort?: Effort,
  ) {
    blocks.forEach(({ rows }, factor) => {
      for (const row of rows.keys()) this.factorsAt.set(row, [...(this.factorsAt.get(row) ?? []), factor]);
    });
    this.neighbours = blocks.map(({ rows }, factor) => {
      budget.spend(rows.size * 10);
      return new Set([...rows.keys()].flatMap((row) => this.factorsAt.get(row)!).filter((other) => other !== factor));
    });
  }

  /** The factors, grouped by sharing outputs directly or through others. */
  get wholes(): number[][] {
    return groupsSharingMembers(this.blocks.map(({ rows }) => rows.keys()));
  }

  /**
   * The minimal mixed vector of at most `mostFactors` factors that least outweighs what it replaces, if it does so by
   * no more than `slack`. The search stops at the first that is no heavier.
   */
  closest(slack: number, mostFactors = Infinity): MixedVector<T> | undefined {
    let best: MixedVector<T> | undefined;
    const allowed = () => (best ? best.weight - best.replaces.weight - 1 : slack);
    const heaviest = this.top([...this.blocks.keys()]);
    const search = (set: readonly number[]) => (best = this.search(set, allowed()) ?? best);
    const isWithinReach = (set: readonly number[]) =>
      set.reduce((sum, factor) => sum + this.ownWeight(factor, this.neighbours[factor]), 0) <= heaviest + allowed();

    let sets = [...this.blocks.keys()].map((factor) => [factor]);
    for (let size = 2; size <= mostFactors && sets.length > 0 && allowed() >= 0; size++) {
      if (size > 2 && sets.length > MOST_SETS + this.blocks.length) {
        for (const whole of this.wholes) if (whole.length >= size && allowed() >= 0) search(whole);
        break;
      }
      const grown = sets.flatMap((set) => {
        this.budget.spend(100 * set.length);
        const others = new Set(
          set.flatMap((factor) => [...this.neighbours[factor]]).filter((other) => !set.includes(other)),
        );
        return [...others].map((other) => [...set, other].sort((a, b) => a - b));
      });
      sets = [...groupBy(grown, (set) => set.join()).values()].map(([set]) => set).filter(isWithinReach);
      for (const set of sets) if (allowed() >= 0 && !this.outweighs(set, this.top(set) + allowed())) search(set);
    }
    return best;
  }

  /** The rows of these factors side by side, shared ones first, where cancellations are. */
  matrixOf(set: readonly number[], rows = this.rowsOf(set)): T[][] {
    const { blocks, field } = this;
    return rows.map((row) =>
      set.flatMap((factor) => blocks[factor].rows.get(row) ?? blocks[factor].basis.weights.map(() => field.zero)),
    );
  }

  private rowsOf(set: readonly number[]): number[] {
    const touching = (row: number) => this.factorsAt.get(row)!.filter((factor) => set.includes(factor)).length;
    const rows = [...new Set(set.flatMap((factor) => [...this.blocks[factor].rows.keys()]))].map((row) => [
      row,
      touching(row),
    ]);
    return rows.sort((a, b) => b[1] - a[1]).map(([row]) => row);
  }

  private top(set: readonly number[]): number {
    return set.reduce((top, factor) => Math.max(top, ...this.blocks[factor].basis.weights), 0);
  }

  private search(set: readonly number[], slack: number): MixedVector<T> | undefined {
    let best: MixedVector<T> | undefined;
    const top = this.top(set);
    const search = {
      limit: top + slack,
      visit: (weight: number, direction: () => readonly T[]) => {
        const found = this.asMixed(set, direction(), weight);
        const margin = found ? weight - found.replaces.weight : Infinity;
        if (top + margin > search.limit) return;
        best = found;
        search.limit = margin <= 0 ? -1 : top + margin - 1;
      },
    };
    searchMinimal(this.field, this.matrixOf(set), search, this.effort);
    return best;
  }

  private asMixed(set: readonly number[], direction: readonly T[], weight: number): MixedVector<T> | undefined {
    let offset = 0;
    const parts = set
      .map((factor) => ({
        factor,
        vector: direction.slice(offset, (offset += this.blocks[factor].basis.weights.length)),
      }))
      .filter(({ vector }) => vector.some((entry) => this.field.sign(entry) !== 0));
    if (parts.length < 2) return undefined;
    const needed = parts.map(({ factor, vector }) => {
      const { basis } = this.blocks[factor];
      const position = basis.needs(vector).at(-1) ?? 0;
      return { factor, position, weight: basis.weights[position] };
    });
    return { parts, weight, replaces: needed.reduce((a, b) => (b.weight > a.weight ? b : a)) };
  }

  /** Whether every vector that touches all of these factors, and no others, provably weighs more than the limit. */
  private outweighs(set: readonly number[], limit: number): boolean {
    const { field } = this;
    let bound = set.reduce((sum, factor) => sum + this.ownWeight(factor, new Set(set)), 0);
    if (bound > limit) return true;
    const touching = (row: number) => this.factorsAt.get(row)!.filter((factor) => set.includes(factor));
    const shared = [...groupBy(this.rowsOf(set), (row) => touching(row).join()).values()]
      .filter(([row]) => touching(row).length > 1)
      .map((rows) => this.matrixOf(touching(rows[0]), rows))
      .map((matrix) => ({ matrix, least: disjointBases(field, matrix) }));
    bound += shared.reduce((sum, { least }) => sum + least, 0);
    for (const { matrix, least } of shared) {
      if (bound <= limit && least > 0)
        bound += leastWeight(field, matrix, least + limit + 1 - bound, this.effort) - least;
    }
    return bound > limit;
  }

  /** The least weight of a factor's nonzero vectors on those of its rows that none of the `others` touches. */
  private ownWeight(factor: number, others: ReadonlySet<number>): number {
    const rivals = [...this.neighbours[factor]].filter((other) => others.has(other));
    const key = `${factor}:${rivals.join()}`;
    if (!this.leastWeights.has(key)) {
      const { rows, basis } = this.blocks[factor];
      const isOwn = (row: number) => this.factorsAt.get(row)!.every((other) => other === factor || !others.has(other));
      const own = [...rows].filter(([row]) => isOwn(row)).map(([, entries]) => entries);
      const hasFullRank = invertiblePart(this.field, own).sources.length === basis.weights.length;
      this.leastWeights.set(key, hasFullRank ? leastWeight(this.field, own, own.length, this.effort) : 0);
    }
    return this.leastWeights.get(key)!;
  }
}

/** How many disjoint sets of rows with full rank a greedy pass finds. No nonzero vector vanishes on all of one set. */
function disjointBases<T>(field: Arithmetic<T>, rows: Matrix<T>): number {
  let [count, unseen] = [0, identity(field, rows[0].length)];
  for (const row of rows) {
    unseen = annihilatedBy(field, unseen, row) ?? unseen;
    if (unseen.length > 0) continue;
    count++;
    unseen = identity(field, row.length);
  }
  return count;
}
