/** One term of Leibniz's rule: the positions of two derivatives, and how often their product occurs. */
export interface Split {
  readonly left: number;
  readonly right: number;
  readonly count: number;
}

/** Sorted lists of input indices, with every list that lies within one of them. Shorter ones first, so `[]` is at 0. */
export class Partials {
  readonly lists: readonly (readonly number[])[];
  private readonly positions: Map<string, number>;
  private readonly productTerms: Split[][] = [];
  private readonly chainTerms: Split[][] = [];

  constructor(requested: readonly (readonly number[])[]) {
    const all = new Map([[], ...requested].map((list) => [list.join(), list]));
    for (const list of all.values()) {
      for (const shorter of list.map((_, at) => list.toSpliced(at, 1))) all.set(shorter.join(), shorter);
    }
    this.lists = [...all.values()].sort((a, b) => a.length - b.length);
    this.positions = new Map(this.lists.map((list, position) => [list.join(), position]));
  }

  get order(): number {
    return this.lists.at(-1)!.length;
  }

  positionOf(list: readonly number[]): number {
    return this.positions.get(list.join())!;
  }

  /** The derivative of a b at this position is the sum of `count * a[left] * b[right]`. */
  productRule(position: number): readonly Split[] {
    return (this.productTerms[position] ??= this.splits([], this.lists[position]));
  }

  /** The derivative of f(x) at this position is the sum of `count * x[left] * f'(x)[right]`. */
  chainRule(position: number): readonly Split[] {
    const list = this.lists[position];
    return (this.chainTerms[position] ??= this.splits(list.slice(0, 1), list.slice(1)));
  }

  private splits(alwaysLeft: readonly number[], shared: readonly number[]): Split[] {
    let ways = [{ left: alwaysLeft, right: [] as readonly number[], count: 1 }];
    for (const index of new Set(shared)) {
      const copies = shared.filter((other) => other === index);
      ways = ways.flatMap(({ left, right, count }) =>
        Array.from({ length: copies.length + 1 }, (_, taken) => {
          if (taken > 0) count = (count * (copies.length - taken + 1)) / taken;
          return { left: [...left, ...copies.slice(0, taken)], right: [...right, ...copies.slice(taken)], count };
        }),
      );
    }
    return ways.map(({ left, right, count }) => ({
      left: this.positionOf(left),
      right: this.positionOf(right),
      count,
    }));
  }
}
