// What each TensorFlow.js kernel records. To support another operation, add its kernel here and a case to the tests.
import { sizeOf } from '../../math/totals.js';
import { scalarOf, type Attributes, type ElementType, type Graph, type Node } from './graph.js';
import { tf, type Shape } from './tensors.js';

/**
 * A tensor under trace. Its node may be smaller than `shape`, and is then broadcast only if an operation needs it:
 * TensorFlow.js's gradients multiply by full tensors of ones, which thereby cost nothing.
 */
export interface Value {
  readonly node: Node;
  readonly shape: Shape;
}

/** `inputs` go by TensorFlow.js's names, or by position where it passes a list. */
type Kernel = (graph: Graph, inputs: Record<string, Value>, attributes: never) => Value | Value[];

export const inFull = (graph: Graph, { node, shape }: Value): Node => graph.expand(node, shape);
const whole = (node: Node): Value => ({ node, shape: node.shape });
const broadcast = (shapes: Shape[]) =>
  shapes.reduce((a, b) => tf.backend_util.assertAndGetBroadcastShape([...a], [...b]));
const axesOf = (axis: number | number[], shape: Shape) => tf.util.parseAxisParam(axis, [...shape]);
const number = (graph: Graph, value: number) => whole(graph.scalar(value));

function elementwise(graph: Graph, op: string, values: Value[], attributes?: Attributes, type?: ElementType): Value {
  const nodes = values.map((value) => value.node);
  const node = graph.add(op, nodes, broadcast(nodes.map(({ shape }) => shape)), attributes, type);
  return { node, shape: broadcast(values.map(({ shape }) => shape)) };
}

const unary =
  (op: string, type?: ElementType): Kernel =>
  (graph, { x }) =>
    elementwise(graph, op, [x], {}, type);
const binary =
  (op: string, type?: ElementType): Kernel =>
  (graph, { a, b }) =>
    elementwise(graph, op, [a, b], {}, type);

function arithmetic(op: 'Add' | 'Sub' | 'Mul' | 'Div'): Kernel {
  const neutral = op === 'Add' || op === 'Sub' ? 0 : 1;
  const commutes = op === 'Add' || op === 'Mul';
  return (graph, { a, b }) => {
    const shape = broadcast([a.shape, b.shape]);
    if (scalarOf(b.node) === neutral) return { node: a.node, shape };
    if (commutes && scalarOf(a.node) === neutral) return { node: b.node, shape };
    return elementwise(graph, op, [a, b]);
  };
}

const clip = (graph: Graph, x: Value, low: number, high: number) =>
  elementwise(graph, 'Clip', [x, number(graph, low), number(graph, high)]);

/** 1 where x is positive, else alpha. ONNX Runtime's `Where` is several times slower than this arithmetic. */
function step(graph: Graph, x: Value, alpha: number): Value {
  if (alpha >= 0 && alpha <= 1) return clip(graph, elementwise(graph, 'Mul', [x, number(graph, 1e38)]), alpha, 1);
  const positive = elementwise(graph, 'Greater', [x, number(graph, 0)], {}, 'bool');
  return elementwise(graph, 'Where', [positive, number(graph, 1), number(graph, alpha)], {}, 'float32');
}

const leakyRelu = (graph: Graph, x: Value, alpha: number) =>
  elementwise(graph, 'LeakyRelu', [x], { alpha: Math.fround(alpha) });

const select: Kernel = (graph, { condition, t, e }) => {
  // The gradient of a leaky ReLU: where(x > 0, dy, dy * alpha).
  const [x, threshold] = condition.node.inputs;
  const alpha = e.node.op === 'Mul' && e.node.inputs[0] === t.node ? scalarOf(e.node.inputs[1]) : undefined;
  if (condition.node.op === 'Greater' && scalarOf(threshold) === 0 && x.type === 'float32' && alpha !== undefined) {
    // The activation has the sign of x. Reading it instead lets ONNX Runtime fuse it with the product before.
    const signed = alpha > 0 ? leakyRelu(graph, whole(x), alpha) : whole(x);
    return elementwise(graph, 'Mul', [t, step(graph, signed, alpha)]);
  }
  return elementwise(graph, 'Where', [condition, t, e], {}, t.node.type);
};

function transpose(graph: Graph, node: Node, perm: Shape): Node {
  const shape = perm.map((axis) => node.shape[axis]);
  const moved = perm.filter((axis) => node.shape[axis] > 1);
  if (moved.every((axis, i) => i === 0 || axis > moved[i - 1])) return graph.reshape(node, shape);
  return graph.add('Transpose', [node], shape, { perm });
}

const matMul: Kernel = (graph, inputs, { transposeA, transposeB }: tf.BatchMatMulAttrs) => {
  const [a, b] = [inFull(graph, inputs.a), inFull(graph, inputs.b)];
  const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [innerOfB, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (inner !== innerOfB) throw new Error(`matMul: shapes [${a.shape.join()}] and [${b.shape.join()}] do not match.`);
  const shape = [...broadcast([a.shape.slice(0, -2), b.shape.slice(0, -2)]), rows, columns];
  if (shape.length === 2 && (transposeA || transposeB)) {
    return whole(graph.add('Gemm', [a, b], shape, { transA: +transposeA, transB: +transposeB }));
  }
  // ONNX Runtime folds these transposes, and a bias or a scale that follows, into the product.
  const turned = (node: Node) => {
    const axes = node.shape.map((_, axis) => axis);
    return transpose(graph, node, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
  };
  return whole(graph.add('MatMul', [transposeA ? turned(a) : a, transposeB ? turned(b) : b], shape));
};

const reduce =
  (op: string): Kernel =>
  (graph, { x }, { axis, keepDims }: tf.SumAttrs) => {
    const axes = axesOf(axis, x.shape);
    const kept = x.shape.map((length, i) => (axes.includes(i) ? 1 : length));
    const node = inFull(graph, x);
    const reduced = sizeOf(kept) === sizeOf(x.shape) ? node : graph.add(op, [node], kept, { axes });
    return whole(graph.reshape(reduced, keepDims ? kept : x.shape.filter((_, i) => !axes.includes(i))));
  };

function slice(graph: Graph, x: Value, begin: Shape, shape: Shape): Value {
  const axes = shape.flatMap((length, axis) => (length < x.shape[axis] ? [axis] : []));
  if (axes.length === 0) return x;
  const [starts, ends] = [axes.map((axis) => begin[axis]), axes.map((axis) => begin[axis] + shape[axis])];
  return whole(graph.add('Slice', [inFull(graph, x)], shape, { starts, ends, axes }));
}

function split(graph: Graph, x: Value, axis: number, lengths: Shape): Value[] {
  let start = 0;
  return lengths.map((length) => {
    const begin = x.shape.map((_, i) => (i === axis ? start : 0));
    start += length;
    return slice(graph, x, begin, x.shape.with(axis, length));
  });
}

function concat(graph: Graph, values: Value[], axis: number): Value {
  const nodes = values.filter(({ shape }) => shape[axis] > 0).map((value) => inFull(graph, value));
  const length = nodes.reduce((sum, { shape }) => sum + shape[axis], 0);
  return whole(graph.add('Concat', nodes, values[0].shape.with(axis, length), { axis }));
}

function reshape(graph: Graph, x: Value, shape: Shape): Value {
  if (sizeOf(x.node.shape) === 1) return { node: graph.reshape(x.node, []), shape };
  return whole(graph.reshape(inFull(graph, x), shape));
}

const withAxis = (shape: Shape, axis: number) => shape.toSpliced(axis < 0 ? axis + shape.length + 1 : axis, 0, 1);

const tile: Kernel = (graph, { x }, { reps }: tf.TileAttrs) => {
  const shape = x.shape.map((length, axis) => length * reps[axis]);
  if (reps.every((times, axis) => times === 1 || x.shape[axis] === 1)) return { node: x.node, shape };
  return whole(graph.add('Tile', [inFull(graph, x)], shape, { repeats: reps }));
};

// A concatenation, because ONNX Runtime's `Pad` is slower, and its optimiser moves one into other operators.
const pad: Kernel = (graph, { x }, { paddings, constantValue }: tf.PadV2Attrs) =>
  paddings.reduce((inner, [before, after], axis) => {
    if (before + after === 0) return inner;
    const margin = (length: number) => ({ node: graph.scalar(constantValue), shape: inner.shape.with(axis, length) });
    return concat(graph, [margin(before), inner, margin(after)], axis);
  }, x);

const SAME_NAME = 'Abs Cos Erf Exp Floor Log Neg Reciprocal Relu Sigmoid Sign Sin Softplus Sqrt Tanh'.split(' ');

export const KERNELS: Readonly<Record<string, Kernel>> = {
  ...Object.fromEntries(SAME_NAME.map((op) => [op, unary(op)])),
  Square: (graph, { x }) => elementwise(graph, 'Mul', [x, x]),
  Rsqrt: (graph, { x }) => elementwise(graph, 'Reciprocal', [elementwise(graph, 'Sqrt', [x])]),
  LeakyRelu: (graph, { x }, { alpha }: tf.LeakyReluAttrs) => leakyRelu(graph, x, alpha),
  Step: (graph, { x }, { alpha }: tf.StepAttrs) => step(graph, x, alpha),
  ClipByValue: (graph, { x }, limits: tf.ClipByValueAttrs) => clip(graph, x, limits.clipValueMin, limits.clipValueMax),
  Cast: (graph, { x }, { dtype }: { dtype: ElementType }) =>
    dtype === x.node.type ? x : elementwise(graph, 'Cast', [x], {}, dtype),

  Add: arithmetic('Add'),
  Sub: arithmetic('Sub'),
  Multiply: arithmetic('Mul'),
  RealDiv: arithmetic('Div'),
  AddN: (graph, terms) => elementwise(graph, 'Sum', Object.values(terms)),
  Pow: binary('Pow'),
  Maximum: binary('Max'),
  Minimum: binary('Min'),
  SquaredDifference: (graph, { a, b }) => {
    const difference = elementwise(graph, 'Sub', [a, b]);
    return elementwise(graph, 'Mul', [difference, difference]);
  },

  Equal: binary('Equal', 'bool'),
  Greater: binary('Greater', 'bool'),
  GreaterEqual: binary('GreaterOrEqual', 'bool'),
  Less: binary('Less', 'bool'),
  LessEqual: binary('LessOrEqual', 'bool'),
  LogicalAnd: binary('And'),
  LogicalNot: unary('Not'),
  Select: select,

  BatchMatMul: matMul,
  Sum: reduce('ReduceSum'),
  Mean: reduce('ReduceMean'),
  Max: (graph, inputs, { reductionIndices, keepDims }: tf.MaxAttrs) =>
    reduce('ReduceMax')(graph, inputs, { axis: reductionIndices, keepDims } as never),
  Min: reduce('ReduceMin'),

  Identity: (_, { x }) => x,
  Fill: (graph, _, { shape, value, dtype }: { shape: Shape; value: number; dtype?: ElementType }) => ({
    node: graph.scalar(value, dtype),
    shape,
  }),
  ZerosLike: (graph, { x }) => ({ node: graph.scalar(0, x.node.type), shape: x.shape }),
  OnesLike: (graph, { x }) => ({ node: graph.scalar(1, x.node.type), shape: x.shape }),
  Reshape: (graph, { x }, { shape }: tf.ReshapeAttrs) =>
    reshape(graph, x, tf.util.inferFromImplicitShape(shape, sizeOf(x.shape))),
  ExpandDims: (graph, { input }, { dim }: tf.ExpandDimsAttrs) => reshape(graph, input, withAxis(input.shape, dim)),
  Transpose: (graph, { x }, { perm }: tf.TransposeAttrs) => whole(transpose(graph, inFull(graph, x), perm)),
  Tile: tile,
  PadV2: pad,
  Slice: (graph, { x }, { begin, size }: tf.SliceAttrs) => {
    const [starts, shape] = tf.slice_util.parseSliceParams(x as unknown as tf.TensorInfo, begin, size);
    tf.slice_util.assertParamsValid(x as unknown as tf.TensorInfo, starts, shape);
    return slice(graph, x, starts, shape);
  },
  SplitV: (graph, { x }, { numOrSizeSplits, axis }: tf.SplitVAttrs) => {
    const [along] = axesOf(axis, x.shape);
    const lengths = tf.backend_util.prepareSplitSize(x as unknown as tf.TensorInfo, numOrSizeSplits, along);
    return split(graph, x, along, lengths);
  },
  Concat: (graph, parts, { axis }: tf.ConcatAttrs) =>
    concat(graph, Object.values(parts), axesOf(axis, parts[0].shape)[0]),
  Pack: (graph, parts, { axis }: tf.PackAttrs) => {
    const shape = withAxis(parts[0].shape, axis);
    const layers = Object.values(parts).map((part) => reshape(graph, part, shape));
    return concat(graph, layers, axesOf(axis, shape)[0]);
  },
  Unpack: (graph, { value }, { axis }: tf.UnpackAttrs) => {
    const [along] = axesOf(axis, value.shape);
    const layers = split(graph, value, along, Array<number>(value.shape[along]).fill(1));
    return layers.map((layer) => reshape(graph, layer, value.shape.toSpliced(along, 1)));
  },
};
