// The definitions, decided by trying everything on small integer matrices. Shares no code with the product.
const subsets = (items, size) =>
  size === 0 ? [[]] : items.flatMap((item, i) => subsets(items.slice(i + 1), size - 1).map((rest) => [item, ...rest]));
const without = (row, j) => row.toSpliced(j, 1);
const determinant = (m) =>
  m.length === 0
    ? 1
    : m[0].reduce((sum, x, j) => sum + (-1) ** j * x * determinant(m.slice(1).map((row) => without(row, j))), 0);

export const apply = (matrix, v) => matrix.map((row) => row.reduce((sum, x, j) => sum + x * v[j], 0));
export const weight = (matrix, v) => apply(matrix, v).filter((x) => Math.abs(x) > 1e-7).length;
export const columns = (matrix, chosen) => matrix.map((row) => chosen.map((j) => row[j]));

export function rank(rows) {
  const first = rows.find((row) => row.some((x) => Math.abs(x) > 1e-7));
  if (!first) return 0;
  const j = first.map(Math.abs).indexOf(Math.max(...first.map(Math.abs)));
  return (
    1 + rank(rows.filter((row) => row !== first).map((row) => row.map((x, k) => x - (row[j] / first[j]) * first[k])))
  );
}

/** Every direction that some size - 1 independent rows annihilate, lightest first. */
function rays(matrix) {
  const size = matrix[0].length;
  const all = subsets(matrix, size - 1).map((rows) =>
    matrix[0].map((_, j) => (-1) ** j * determinant(rows.map((row) => without(row, j)))),
  );
  const nonzero = all.filter((v) => v.some((x) => x !== 0));
  return [...new Map(nonzero.map((v) => [v.map((x) => x / v.find((y) => y !== 0)).join(), v])).values()].sort(
    (a, b) => weight(matrix, a) - weight(matrix, b),
  );
}

/** The least weight of a basis that extends `start` from the candidates, which greed finds in any matroid. */
function completed(matrix, start, candidates) {
  const basis = [...start];
  for (const v of candidates) if (basis.length < v.length && rank([...basis, v]) > basis.length) basis.push(v);
  return basis.reduce((sum, v) => sum + weight(matrix, v), 0);
}

export function sparsityCounts(matrix, factors) {
  const all = rays(matrix);
  const isMixed = (v) => factors.filter((latents) => latents.some((j) => v[j] !== 0)).length > 1;
  // The lightest mixed vector of a flat may be no ray, but then it is as light as a generic sum of two rays.
  const sums = subsets(all, 2).map(([a, b]) => a.map((x, j) => x + 1009 * b[j]));
  const lightestWith = (v) => completed(matrix, [v], all);
  return {
    rhoPlus: factors.reduce(
      (sum, latents) => sum + completed(columns(matrix, latents), [], rays(columns(matrix, latents))),
      0,
    ),
    rhoMinus: Math.min(...[...all, ...sums].filter(isMixed).map(lightestWith)),
  };
}

const bipartitions = (items) =>
  Array.from({ length: 2 ** (items.length - 1) - 1 }, (_, k) =>
    [0, 1].map((side) => items.filter((_, i) => (((k + 1) >> i) & 1) === side)),
  );

/** Some division of the nonzero rows into two groups has ranks that add up. */
export function isReducibleD(matrix) {
  const rows = matrix.filter((row) => row.some((x) => x !== 0));
  return matrix[0].length > 1 && bipartitions(rows).some(([a, b]) => rank(a) + rank(b) === rank(rows));
}

/** Some basis of rays divides into two spaces between which there is a sparsity gap. */
export function isReducibleS(matrix) {
  const all = rays(matrix);
  const size = matrix[0].length;
  const least = completed(matrix, [], all);
  const lightest = subsets(all, size).filter(
    (basis) => basis.reduce((sum, v) => sum + weight(matrix, v), 0) === least && rank(basis) === size,
  );
  const liesIn = (v, part) => rank([...part, v]) === part.length;
  return bipartitions(lightest[0]).some((parts) => lightest.flat().every((v) => parts.some((part) => liesIn(v, part))));
}
