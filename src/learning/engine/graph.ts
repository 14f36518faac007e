// The graph that a trace records. It knows ONNX's operator names, and nothing of TensorFlow.js.
import { sizeOf } from '../../math/totals.js';
import { type Shape } from './tensors.js';

export type ElementType = 'float32' | 'int32' | 'bool';
export type Attributes = Readonly<Record<string, number | Shape>>;

/**
 * One value. `op` is an ONNX operator, `Input` or `Constant`. `attributes` also holds the whole-number operands that
 * ONNX takes as inputs.
 */
export interface Node {
  readonly id: number;
  readonly op: string;
  readonly inputs: readonly Node[];
  readonly attributes: Attributes;
  readonly shape: Shape;
  readonly type: ElementType;
  readonly data?: Float32Array | Int32Array | Uint8Array;
}

const sameShape = (a: Shape, b: Shape): boolean => a.length === b.length && a.every((n, i) => n === b[i]);

/** The number that a constant of one element holds. */
export const scalarOf = (node: Node): number | undefined => (node.data?.length === 1 ? node.data[0] : undefined);

/** Records each distinct computation once. Inputs always have smaller ids than their users. */
export class Graph {
  private count = 0;
  private readonly known = new Map<string, Node>();

  input(shape: Shape): Node {
    return { id: this.count++, op: 'Input', inputs: [], attributes: {}, shape, type: 'float32' };
  }

  constant(data: NonNullable<Node['data']>, shape: Shape, type: ElementType): Node {
    return { id: this.count++, op: 'Constant', inputs: [], attributes: {}, shape, type, data };
  }

  scalar(value: number, type: ElementType = 'float32'): Node {
    const Elements = { float32: Float32Array, int32: Int32Array, bool: Uint8Array }[type];
    return this.once(`${type} ${value}`, () => this.constant(new Elements([value]), [], type));
  }

  add(op: string, inputs: readonly Node[], shape: Shape, attributes: Attributes = {}, type = inputs[0].type): Node {
    const key = JSON.stringify([op, inputs.map((input) => input.id), shape, attributes, type]);
    return this.once(key, () => ({ id: this.count++, op, inputs, attributes, shape, type }));
  }

  reshape(node: Node, shape: Shape): Node {
    if (node.op === 'Reshape') return this.reshape(node.inputs[0], shape);
    return sameShape(node.shape, shape) ? node : this.add('Reshape', [node], shape);
  }

  /** Broadcasts to the shape. */
  expand(node: Node, shape: Shape): Node {
    return sizeOf(node.shape) === sizeOf(shape) ? this.reshape(node, shape) : this.add('Expand', [node], shape);
  }

  private once(key: string, make: () => Node): Node {
    let node = this.known.get(key);
    if (!node) this.known.set(key, (node = make()));
    return node;
  }
}

/** All that the outputs need, each after its inputs. */
export function ancestors(outputs: readonly Node[]): Node[] {
  const found = new Set(outputs);
  for (const node of found) for (const input of node.inputs) found.add(input);
  return [...found].sort((a, b) => a.id - b.id);
}
