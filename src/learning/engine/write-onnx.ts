// Turns a trace into the bytes of an ONNX file that uses standard operators only.
import {
  ATTRIBUTE_TYPE,
  DATA_TYPE,
  encodeModel,
  type Draft,
  type OnnxAttribute,
  type OnnxNode,
  type OnnxTensor,
} from '../../formats/onnx/schema.js';
import { ancestors, type Node } from './graph.js';
import { mapValues, type Shape, type Tensors } from './tensors.js';
import { trace, type Trace } from './trace.js';

/** A function of batches as an ONNX file whose first axis is free. `shapes` leave that axis out. */
export function exportOnnx(compute: (inputs: Tensors) => Tensors, shapes: Readonly<Record<string, Shape>>): Uint8Array {
  const batched = mapValues(shapes, (shape) => [BATCH, ...shape]);
  return writeOnnx(trace(compute, batched), { freeBatch: true });
}

/** An export is traced at this size: a prime, so that the lengths that depend on the batch are its multiples. */
const BATCH = 10_007;

/** ONNX takes these as inputs, in the order in which the kernels give them. */
const OPERANDS = new Set(['starts', 'ends', 'axes', 'repeats']);

export function writeOnnx({ inputs, outputs }: Trace, { freeBatch = false } = {}): Uint8Array {
  const nodes: Draft<OnnxNode>[] = [];
  const initializer: Draft<OnnxTensor>[] = [];
  const names = new Map(Object.entries(inputs).map(([name, node]) => [node, name]));
  // Results are written straight into their outputs where they can be, since an `Identity` would copy them.
  for (const [name, node] of Object.entries(outputs)) if (!names.has(node) && !node.data) names.set(node, name);
  const nameOf = (node: Node) => names.get(node) ?? `%${node.id}`;
  const isFree = (length: number) => freeBatch && length > 0 && length % BATCH === 0;

  function integers(values: Shape): string {
    const name = `%integers${initializer.length}`;
    initializer.push({ name, dims: [values.length], dataType: DATA_TYPE.int64, int64Data: [...values] });
    return name;
  }

  function helper(opType: string, input: string[], attribute: Draft<OnnxAttribute>[] = []): string {
    const name = `%shape${nodes.length}`;
    nodes.push({ opType, input, output: [name], attribute });
    return name;
  }

  function shapeOperand({ op, shape }: Node): string {
    const free = shape.filter(isFree).length;
    if (free === 0 || (free === 1 && op === 'Reshape')) return integers(shape.map((n) => (isFree(n) ? -1 : n)));
    const batch = helper('Shape', [Object.keys(inputs)[0]], [attributeOf('end', 1)]);
    const multiples = helper('Mul', [batch, integers(shape.map((n) => (isFree(n) ? n / BATCH : 0)))]);
    return helper('Add', [multiples, integers(shape.map((n) => (isFree(n) ? 0 : n)))]);
  }

  for (const node of ancestors(Object.values(outputs))) {
    if (node.data) {
      const rawData = new Uint8Array(node.data.buffer, node.data.byteOffset, node.data.byteLength);
      initializer.push({ name: nameOf(node), dims: [...node.shape], dataType: DATA_TYPE[node.type], rawData });
    } else if (node.op !== 'Input') {
      const input = node.inputs.map(nameOf);
      const attribute = node.op === 'Cast' ? [attributeOf('to', DATA_TYPE[node.type])] : [];
      if (node.op === 'Reshape' || node.op === 'Expand') input.push(shapeOperand(node));
      for (const [name, value] of Object.entries(node.attributes)) {
        if (OPERANDS.has(name)) input.push(integers(value as Shape));
        else attribute.push(attributeOf(name, value));
      }
      nodes.push({ opType: node.op, input, output: [nameOf(node)], attribute });
    }
  }
  for (const [name, node] of Object.entries(outputs)) {
    if (nameOf(node) !== name) nodes.push({ opType: 'Identity', input: [nameOf(node)], output: [name] });
  }

  const dimension = (n: number) => (!isFree(n) ? { dimValue: n } : n === BATCH ? { dimParam: 'batch' } : {});
  const declare = (values: Record<string, Node>) =>
    Object.entries(values).map(([name, { shape }]) => ({
      name,
      type: { tensorType: { elemType: DATA_TYPE.float32, shape: { dim: shape.map(dimension) } } },
    }));
  return encodeModel({
    irVersion: 8,
    producerName: 'untangle',
    opsetImport: [{ domain: '', version: 18 }],
    graph: { name: 'untangle', node: nodes, initializer, input: declare(inputs), output: declare(outputs) },
  });
}

function attributeOf(name: string, value: number | Shape): Draft<OnnxAttribute> {
  if (typeof value !== 'number') return { name, type: ATTRIBUTE_TYPE.ints, ints: [...value] };
  return name === 'alpha'
    ? { name, type: ATTRIBUTE_TYPE.float, f: value }
    : { name, type: ATTRIBUTE_TYPE.int, i: value };
}
