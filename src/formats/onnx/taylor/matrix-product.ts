// Matrix products, convolutions and transposed convolutions are one step, which differ only in their tables.
import { multiply, sum } from './arithmetic.js';
import { gather, scatter } from './layout.js';
import { step, valuesOf, sizeOf, type Context, type Tensor } from './tensor.js';
import { unlessZero, zeros, type Jet, type Vector } from './vector.js';

/** In each group, every row of the data is multiplied with every column of the weights, along `depth` entries. */
export interface Product {
  readonly groups: number;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  /** [group, row, depth]: the entry of the data, or -1 for zero. */
  readonly dataTable: Int32Array;
  /** [group, column, depth]: the entry of the weights. */
  readonly weightTable: Int32Array;
  /** [group, row, column]: the entry of the result that the product is added to, or -1 for none. */
  readonly resultTable: Int32Array;
  readonly shape: readonly number[];
}

/** Rows multiplied at once. They may come from different derivatives, so a dense layer fills a panel too. */
const PANEL = 4;

export function matrixProduct(data: Tensor, weights: Tensor, { weightTable, ...product }: Product): Tensor {
  const { groups, rows, columns, depth, dataTable, resultTable, shape } = product;
  const arranged = gather(weights, weightTable, [groups, 1, columns, depth]);
  const matrix = valuesOf(arranged);
  if (!matrix) {
    const terms = multiply(gather(data, dataTable, [groups, rows, 1, depth]), arranged);
    return scatter(sum(terms, [3]), resultTable, shape);
  }
  const squares = squaresOf(matrix, depth);
  const run = ([jet]: readonly Jet[], { spend }: Context) => multiplyJet(jet, matrix, squares, product, spend);
  return { ...step([data], shape, run), integer: false };
}

/**
 * Variances pass through the squared weights. Where all weights are of like size, each column's mean square does as
 * well at almost no cost; where some are zero or tiny, every one counts, or exact zeros and faint paths would be lost.
 */
type Squares = { readonly means: Float64Array } | { readonly each: Float64Array };

function squaresOf(matrix: Float64Array, depth: number): Squares {
  const means = new Float64Array(matrix.length / depth || 0);
  for (let column = 0; column < means.length; column++) {
    let least = Infinity;
    for (let at = column * depth; at < (column + 1) * depth; at++) {
      least = Math.min(least, matrix[at] * matrix[at]);
      means[column] += (matrix[at] * matrix[at]) / depth;
    }
    if (least < 1e-15 * means[column]) return { each: matrix.map((weight) => weight * weight) };
  }
  return { means };
}

function multiplyJet(
  jet: Jet,
  matrix: Float64Array,
  squares: Squares,
  { groups, rows, columns, depth, dataTable, resultTable, shape }: Omit<Product, 'weightTable'>,
  spend: Context['spend'],
): Jet {
  const results = jet.map((vector) => vector && zeros(sizeOf(shape)));
  const panel = zeros(PANEL * depth);
  const products = zeros(PANEL * (columns + 1));
  let waiting: { result: Vector; start: number; variance: number }[] = [];

  function flush(group: number): void {
    spend(PANEL * columns * depth);
    const first = group * columns;
    multiplyPanel(panel.values, matrix, first, columns, depth, products.values);
    if ('each' in squares) multiplyPanel(panel.variances, squares.each, first, columns, depth, products.variances);
    const means = 'means' in squares ? squares.means : undefined;
    waiting.forEach(({ result: { values, variances }, start, variance }, lane) => {
      for (let column = 0, at = lane; column < columns; column++, at += PANEL) {
        const to = resultTable[start + column];
        if (to < 0) continue;
        const product = products.values[at];
        const total = (values[to] += product);
        const inherited = means ? variance * means[first + column] : products.variances[at];
        variances[to] += inherited + depth * product * product + total * total;
      }
    });
    waiting = [];
  }

  for (let group = 0; group < groups; group++) {
    jet.forEach((vector, position) => {
      for (let row = group * rows; vector && row < (group + 1) * rows; row++) {
        spend(depth);
        const variance = loadRow(vector, dataTable, row * depth, panel, waiting.length);
        if (variance === undefined) continue;
        if (waiting.push({ result: results[position]!, start: row * columns, variance }) === PANEL) flush(group);
      }
    });
    if (waiting.length > 0) flush(group);
  }
  return results.map(unlessZero);
}

/** Copies a row into one lane of the panel. Gives its total variance, or nothing if it is exactly zero. */
function loadRow(from: Vector, table: Int32Array, start: number, panel: Vector, lane: number): number | undefined {
  const depth = panel.values.length / PANEL;
  const [values, variances, panelValues, panelVariances] = [from.values, from.variances, panel.values, panel.variances];
  let total = 0;
  let magnitude = 0;
  for (let k = 0, to = lane; k < depth; k++, to += PANEL) {
    const at = table[start + k];
    const value = at < 0 ? 0 : values[at];
    // Each term also takes its share of the rounding of the running sum.
    const variance = at < 0 ? 0 : variances[at] + depth * value * value;
    panelValues[to] = value;
    panelVariances[to] = variance;
    total += variance;
    magnitude += Math.abs(value);
  }
  return total === 0 && magnitude === 0 ? undefined : total;
}

/** Four rows by two columns at a time, so that the eight sums stay in registers. */
// prettier-ignore
function multiplyPanel(
  panel: Float64Array, matrix: Float64Array, first: number, columns: number, depth: number, into: Float64Array,
): void {
  for (let column = 0; column < columns; column += 2) {
    let left = (first + column) * depth;
    let right = column + 1 < columns ? left + depth : left;
    let a0 = 0, a1 = 0, a2 = 0, a3 = 0, b0 = 0, b1 = 0, b2 = 0, b3 = 0;
    for (let at = 0; at < panel.length; at = (at + 4) | 0, left = (left + 1) | 0, right = (right + 1) | 0) {
      const a = matrix[left], b = matrix[right];
      const x0 = panel[at], x1 = panel[(at + 1) | 0], x2 = panel[(at + 2) | 0], x3 = panel[(at + 3) | 0];
      a0 += a * x0; a1 += a * x1; a2 += a * x2; a3 += a * x3;
      b0 += b * x0; b1 += b * x1; b2 += b * x2; b3 += b * x3;
    }
    const to = 4 * column;
    into[to] = a0; into[to + 1] = a1; into[to + 2] = a2; into[to + 3] = a3;
    into[to + 4] = b0; into[to + 5] = b1; into[to + 6] = b2; into[to + 7] = b3;
  }
}
