import { add, multiply } from '../taylor/arithmetic.js';
import { axesOf, commonShape, range, tableOf } from '../taylor/layout.js';
import { matrixProduct } from '../taylor/matrix-product.js';
import { constant, demand, showShape, sizeOf, valuesOf, type Tensor } from '../taylor/tensor.js';
import type { Operator } from './operator.js';

type Label = string | number;

/** A tensor with a label for each axis, as in Einstein's notation. */
type Term = readonly [Tensor, readonly Label[]];

export const PRODUCTS: Record<string, Operator> = {
  MatMul: (call) => {
    const [a, b] = [call.x, call.input(1)];
    const stacked = (rank: number) => range(Math.max(0, rank - 2), -1).reverse();
    const [left, right] = [a.shape.length > 1 ? ['i'] : [], b.shape.length > 1 ? ['j'] : []];
    return contract(
      [a, [...stacked(a.shape.length), ...left, 'k']],
      [b, [...stacked(b.shape.length), 'k', ...right]],
      [...stacked(Math.max(a.shape.length, b.shape.length)), ...left, ...right],
    );
  },
  Gemm: (call) => {
    const product = contract(
      [call.x, call.number('transA', 0) ? ['k', 'i'] : ['i', 'k']],
      [call.input(1), call.number('transB', 0) ? ['j', 'k'] : ['k', 'j']],
      ['i', 'j'],
    );
    const [alpha, offset] = [call.number('alpha', 1), call.optionalInput(2)];
    const scaled = alpha === 1 ? product : multiply(product, alpha);
    return offset ? add(scaled, multiply(offset, call.number('beta', 1))) : scaled;
  },
  Einsum: (call) => {
    const [given, asked] = call.text('equation', '').replaceAll(' ', '').replaceAll('...', '.').split('->');
    const labelsOf = (text: string, dots: number) =>
      [...text].flatMap((letter): Label[] => (letter === '.' ? range(dots, -1).reverse() : [letter]));
    const terms = given.split(',').map((text, position): Term => {
      const tensor = call.input(position);
      return [tensor, labelsOf(text, tensor.shape.length - text.length + 1)];
    });
    const all = terms.flatMap(([, labels]) => labels);
    const once = all.filter((label) => typeof label === 'string' && all.indexOf(label) === all.lastIndexOf(label));
    const dots = new Set(all.filter((label) => typeof label === 'number')).size;
    const result = labelsOf(asked ?? `.${once.sort().join('')}`, dots);
    if (terms.length === 1) terms.push([constant([1], []), []]);
    return terms.reduce((left, right, position) => {
      const needed = [...result, ...terms.slice(position + 1).flatMap(([, labels]) => labels)];
      const kept = [...new Set(needed)].filter((label) => left[1].includes(label) || right[1].includes(label));
      return [contract(left, right, kept), kept];
    })[0];
  },
  CumSum: (call) => {
    const axis = call.axis(call.list('axis', 1)[0]);
    const [length, direction] = [call.x.shape[axis], call.number('reverse', 0) ? -1 : 1];
    const gap = call.number('exclusive', 0);
    return mixAlong(call.x, axis, length, (to) => range(length).map((from) => +(direction * (to - from) >= gap)));
  },
};

/** Replaces an axis by `length` weighted sums along it. */
export function mixAlong(x: Tensor, axis: number, length: number, weightsAt: (position: number) => number[]): Tensor {
  const shape = [length, x.shape[axis]];
  sizeOf(shape);
  const labels: Label[] = range(x.shape.length);
  return contract(
    [x, labels],
    [constant(range(length).flatMap(weightsAt), shape), ['to', axis]],
    labels.with(axis, 'to'),
  );
}

/** Multiplies two terms and sums over every label that the result lacks. Axes of length 1 are broadcast. */
function contract(data: Term, weights: Term, result: readonly Label[]): Tensor {
  if (valuesOf(data[0]) && !valuesOf(weights[0])) return contract(weights, data, result);
  const lengthIn = ([{ shape }, labels]: Term, label: Label) => shape[labels.indexOf(label)] ?? 1;
  const mismatch = `shapes ${showShape(data[0].shape)} and ${showShape(weights[0].shape)} do not match`;
  for (const [{ shape }, labels] of [data, weights]) demand(shape.length === labels.length, mismatch);
  const lengthOf = (label: Label) => commonShape([lengthIn(data, label)], [lengthIn(weights, label)])[0];

  const summed = [...new Set([...data[1], ...weights[1]])].filter((label) => !result.includes(label));
  const rows = result.filter((label) => lengthIn(weights, label) === 1);
  const columns = result.filter((label) => !rows.includes(label) && lengthIn(data, label) === 1);
  const groups = result.filter((label) => !rows.includes(label) && !columns.includes(label));
  const shape = result.map(lengthOf);
  const table = (lengths: readonly number[], labels: readonly Label[], order: readonly Label[]) => {
    const axes = axesOf(lengths).filter((axis) => axis.length !== 1);
    const named = labels.filter((_, axis) => lengths[axis] !== 1);
    // A label that occurs twice walks the diagonal.
    const offsetOf = (label: Label, i: number) =>
      axes.reduce((at, axis, k) => at + (named[k] === label ? axis[i] : 0), 0);
    return tableOf(order.map((label) => range(lengthOf(label)).map((i) => offsetOf(label, i))));
  };
  const count = (labels: readonly Label[]) => sizeOf(labels.map(lengthOf));
  return matrixProduct(data[0], weights[0], {
    groups: count(groups),
    rows: count(rows),
    columns: count(columns),
    depth: count(summed),
    dataTable: table(data[0].shape, data[1], [...groups, ...rows, ...summed]),
    weightTable: table(weights[0].shape, weights[1], [...groups, ...columns, ...summed]),
    resultTable: table(shape, result, [...groups, ...rows, ...columns]),
    shape,
  });
}
