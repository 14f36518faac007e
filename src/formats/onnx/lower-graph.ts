import { InputError } from '../../model/input-error.js';
import { ELEMENTWISE } from './operators/elementwise.js';
import { Call, type Operator } from './operators/operator.js';
import { PRODUCTS } from './operators/products.js';
import { REDUCTIONS } from './operators/reductions.js';
import { RESIZING } from './operators/resize.js';
import { SEQUENCES, SHAPES } from './operators/shapes.js';
import { WINDOWS } from './operators/windows.js';
import type { OnnxGraph, OnnxNode, OnnxTensor } from './schema.js';
import { isSoftplusGuard } from './smooth-softplus.js';
import { pastLimit, withAllowance } from './taylor/allowance.js';
import { demand, sizeOf, type Tensor } from './taylor/tensor.js';

const OPERATORS = new Map<string, Operator>(
  Object.entries({ ...ELEMENTWISE, ...PRODUCTS, ...REDUCTIONS, ...RESIZING, ...SEQUENCES, ...SHAPES, ...WINDOWS }),
);

/** Over all weights and the results of all nodes. */
const MAX_TOTAL_SIZE = 2 ** 27;

export interface Lowering {
  readonly opset: number;
  readonly readTensor: (tensor: OnnxTensor) => Tensor;
  /** Replacements for some operators. */
  readonly operators?: Readonly<Record<string, Operator>>;
}

/** The graph's outputs, given its inputs by name. Faults are clauses that name the node. */
export function lowerGraph(graph: OnnxGraph, inputs: ReadonlyMap<string, Tensor>, lowering: Lowering): Tensor[] {
  const tensors = new Map(inputs);
  const operators = new Map([...OPERATORS, ...Object.entries(lowering.operators ?? {})]);
  // Exporters branch on shapes, which are known here.
  operators.set('If', (call) => {
    const branch = call.attribute(call.list('condition', 0)[0] ? 'then_branch' : 'else_branch')?.g;
    demand(branch, 'a branch is missing');
    return lower(branch);
  });

  const counted = new Set<Tensor['source']>();
  let total = 0;
  function define(name: string, tensor: Tensor): void {
    if (counted.size < counted.add(tensor.source).size) total += sizeOf(tensor.shape);
    if (total > MAX_TOTAL_SIZE) throw new InputError(pastLimit('its layers together are', MAX_TOTAL_SIZE));
    tensors.set(name, tensor);
  }

  function named(name: string): Tensor {
    const tensor = tensors.get(name);
    demand(tensor, `nothing gives '${name}' a value`);
    return tensor;
  }

  function lower({ initializer, node: nodes, output }: OnnxGraph): Tensor[] {
    const unsupported = nodes.filter((node) => !operators.has(operatorName(node)));
    demand(unsupported.length === 0, unsupportedFault(unsupported));
    for (const weights of initializer) define(weights.name ?? '', lowering.readTensor(weights));
    const producers = new Map(nodes.map((node) => [node.output[0], node]));
    for (const node of nodes) {
      try {
        const given = node.input.map((name) => (name === '' ? undefined : named(name)));
        const call = new Call(node, given, lowering.opset, lowering.readTensor);
        const operator = operators.get(operatorName(node))!;
        const results = isSoftplusGuard(node, producers, named) ? [call.input(2)] : [operator(call)].flat();
        results.slice(0, node.output.length).forEach((result, position) => define(node.output[position], result));
      } catch (error) {
        // A node whose inputs have the wrong rank fails in many ways that no check here foresees.
        const fault = error instanceof InputError ? error.message : 'its inputs or attributes are not valid';
        throw new InputError(`at ${describe(node)}, ${fault}`, error instanceof InputError ? error.kind : 'content');
      }
    }
    return output.map(({ name = '' }) => named(name));
  }
  return withAllowance(() => lower(graph));
}

function operatorName({ domain, opType = '' }: OnnxNode): string {
  return domain && domain !== 'ai.onnx' ? `${domain}.${opType}` : opType;
}

function describe(node: OnnxNode): string {
  return `${operatorName(node)} (node '${node.name || node.output[0]}')`;
}

function unsupportedFault(nodes: readonly OnnxNode[]): string {
  const firsts = [...new Map(nodes.toReversed().map((node) => [operatorName(node), node])).values()].reverse();
  const advice = firsts.some((node) => /^Random|Bernoulli/.test(operatorName(node)))
    ? 'Export the decoder alone, without sampling'
    : 'Export the decoder without that layer, or write it with other operations';
  const subject = firsts.length === 1 ? 'the operator' : 'the operators';
  return `${subject} ${firsts.map(describe).join(', ')} ${firsts.length === 1 ? 'is' : 'are'} not supported. ${advice}`;
}
