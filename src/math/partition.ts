/** The numbers below a size, in parts that grow by joining (union-find). */
export class Partition {
  private readonly leaders: Int32Array;
  private parts: number;

  constructor(size: number) {
    this.leaders = Int32Array.from({ length: size }, (_, i) => i);
    this.parts = size;
  }

  get count(): number {
    return this.parts;
  }

  /** The least member of its part. */
  leader(member: number): number {
    const { leaders } = this;
    while (leaders[member] !== member) member = leaders[member] = leaders[leaders[member]];
    return member;
  }

  join(members: readonly number[]): void {
    for (let i = 1; i < members.length; i++) {
      const [a, b] = [this.leader(members[0]), this.leader(members[i])];
      if (a === b) continue;
      this.leaders[Math.max(a, b)] = Math.min(a, b);
      this.parts--;
    }
  }

  /** Each part in increasing order, and the parts in the order of their least members. */
  groups(): number[][] {
    return [...groupBy(this.leaders.keys(), (member) => this.leader(member)).values()];
  }
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Groups the positions of the lists that share a member, directly or through other lists. */
export function groupsSharingMembers<K>(lists: readonly Iterable<K>[]): number[][] {
  const partition = new Partition(lists.length);
  const firstWith = new Map<K, number>();
  lists.forEach((list, position) => {
    for (const member of list) {
      const first = firstWith.get(member);
      if (first === undefined) firstWith.set(member, position);
      else partition.join([first, position]);
    }
  });
  return partition.groups();
}

/** 0, 1, …, count - 1. */
export function range(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}
