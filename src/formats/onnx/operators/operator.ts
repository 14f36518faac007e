import type { OnnxAttribute, OnnxNode, OnnxTensor } from '../schema.js';
import { demand, valuesOf, type Tensor } from '../taylor/tensor.js';

/** Lowers one ONNX node to steps, and gives its outputs. */
export type Operator = (call: Call) => Tensor | Tensor[];

/** A node with the tensors that feed it. Faults are clauses, as for `demand`. */
export class Call {
  constructor(
    readonly node: OnnxNode,
    private readonly tensors: readonly (Tensor | undefined)[],
    readonly opset: number,
    readonly readTensor: (tensor: OnnxTensor) => Tensor,
  ) {}

  /** The first input. */
  get x(): Tensor {
    return this.input(0);
  }

  get inputs(): Tensor[] {
    return this.tensors.map((_, position) => this.input(position));
  }

  optionalInput(position: number): Tensor | undefined {
    return this.tensors[position];
  }

  input(position: number): Tensor {
    const tensor = this.tensors[position];
    demand(tensor, `its input ${position + 1} is missing`);
    return tensor;
  }

  attribute(name: string): OnnxAttribute | undefined {
    return this.node.attribute.find((attribute) => attribute.name === name);
  }

  number(name: string, fallback?: number): number {
    const attribute = this.attribute(name);
    const value = attribute ? (attribute.f ?? attribute.i ?? 0) : fallback;
    demand(value !== undefined, `its attribute '${name}' is missing`);
    return value;
  }

  text(name: string, fallback: string): string {
    const bytes = this.attribute(name)?.s;
    return bytes ? new TextDecoder().decode(bytes) : fallback;
  }

  /** A list of settings, which early operator sets give as an attribute and later ones as an input. */
  optionalList(name: string, position = -1): number[] | undefined {
    const [attribute, tensor] = [this.attribute(name), this.tensors[position]];
    if (attribute) return [...attribute.ints, ...attribute.floats];
    const values = tensor && valuesOf(tensor);
    demand(!tensor || values, `its '${name}' must not depend on the latents`);
    return values && [...values];
  }

  list(name: string, position?: number): number[] {
    const list = this.optionalList(name, position);
    demand(list, `its '${name}' is missing`);
    return list;
  }

  /** Counts a negative axis from the end. */
  axis(axis: number, rank = this.x.shape.length): number {
    demand(axis >= -rank && axis < rank, `its input has no axis ${axis}`);
    return axis < 0 ? axis + rank : axis;
  }
}
