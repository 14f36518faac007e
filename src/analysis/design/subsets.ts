// Sets of one size in colexicographic order: {0,1}, {0,2}, {1,2}, {0,3}, … By the Kruskal–Katona theorem, the first m
// sets in this order have fewer subsets than any other m, and those subsets again come first in their own order.

export function binomial(n: number, k: number): number {
  if (k > n) return 0;
  let result = 1;
  for (let i = 1; i <= Math.min(k, n - k); i++) result = (result * (n - i + 1)) / i;
  return result;
}

/** The set of this size that has `rank` others before it, largest element first. */
export function subsetAt(rank: number, size: number): number[] {
  const elements: number[] = [];
  for (let k = size; k > 0; k--) {
    let element = k === 1 ? rank : k - 1;
    while (binomial(element + 1, k) <= rank) element++;
    elements.push(element);
    rank -= binomial(element, k);
  }
  return elements;
}

const shadows: number[][] = [];

/** How many sets one element smaller lie within the first `count` sets of this size. */
export function shadow(count: number, size: number): number {
  return ((shadows[size] ??= [])[count] ??= subsetAt(count, size).reduce(
    (sum, element, position) => (element < size - position ? sum : sum + binomial(element, size - position - 1)),
    0,
  ));
}
