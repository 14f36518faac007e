import { Random } from '../../math/random.js';
import { sum } from '../../math/totals.js';
import { InputError } from '../../model/input-error.js';
import type { Network } from '../../model/network.js';
import { MEBIBYTE, requireAtMost } from '../byte-source.js';
import { lowerGraph, type Lowering } from './lower-graph.js';
import { withBatchOfOne } from './operators/shapes.js';
import {
  decodeModel,
  hasMorePartsThan,
  type OnnxGraph,
  type OnnxModel,
  type OnnxTensor,
  type OnnxValueInfo,
} from './schema.js';
import { pastLimit } from './taylor/allowance.js';
import { expand, reshape, slice } from './taylor/layout.js';
import { networkOf } from './taylor/program.js';
import { demand, inputVector, sizeOf } from './taylor/tensor.js';
import { isFloat, readWeights, type ReadExternal } from './weights.js';

export const MAX_NETWORK_BYTES = 256 * MEBIBYTE;
const MAX_PARTS = 500_000;
/** Every layer repeats a fixed batch, so a huge one would use up the other limits slowly. */
const MAX_INPUT_SIZE = 2 ** 20;

/**
 * Reads an .onnx file as a function of one sample. The first axis of an input with several is the batch; the others are
 * flattened, and several inputs are joined in order. `name` is what messages call the file.
 */
export function readNetwork(bytes: Uint8Array, readExternal: ReadExternal, name = 'The network'): Network {
  requireAtMost(name, bytes.length, MAX_NETWORK_BYTES);
  const { graph, opsetImport } = decode(bytes, name);
  const readFile = once(readExternal);
  const readTensor = once((tensor: OnnxTensor) => readWeights(tensor, readFile));
  const opset = opsetImport.find(({ domain }) => !domain || domain === 'ai.onnx')?.version ?? 1;
  try {
    return networkOfGraph(graph, { opset, readTensor });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${name} cannot be read: ${error.message.replace(/\.$/, '')}.`, error.kind);
  }
}

function once<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}

function decode(bytes: Uint8Array, name: string): OnnxModel & { graph: OnnxGraph } {
  const damaged = new InputError(
    `${name} is not an ONNX file, or is cut short or damaged. A checkpoint from torch.save holds no operations: ` +
      'export the decoder with torch.onnx.export(decoder.eval(), (z,), "decoder.onnx").',
  );
  try {
    const parts = `${MAX_PARTS.toLocaleString('en')} nodes, attributes and other parts`;
    demand(!hasMorePartsThan(bytes, MAX_PARTS), `${name} has more than ${parts}, which is the limit.`);
    const { graph, ...model } = decodeModel(bytes);
    if (graph && model.opsetImport.length > 0) return { graph, ...model };
  } catch (error) {
    if (error instanceof InputError) throw error;
  }
  throw damaged;
}

function networkOfGraph(graph: OnnxGraph, lowering: Lowering): Network {
  const stored = new Set(graph.initializer.map((tensor) => tensor.name));
  const inputs = new Map(
    graph.input.filter(({ name }) => !stored.has(name)).map((input) => [input.name ?? '', shapeOf(input)]),
  );
  const shapes = [...inputs.values()];
  demand(shapes.length > 0, 'it has no input');
  demand(sum(shapes.map(sizeOf)) <= MAX_INPUT_SIZE, pastLimit('its input, with the batch, is', MAX_INPUT_SIZE));
  const outputs = graph.output.map(({ name }) => `'${name}'`);
  demand(
    outputs.length === 1,
    `it has ${outputs.length} outputs (${outputs.join(', ')}). Export a module that returns only the observation`,
  );

  /** With a batch, every sample is given the same point and the first one's result is kept. */
  function build(batch: number | undefined, operators?: Lowering['operators']): Network | undefined {
    const samples = shapes.map((shape) => (batch ? shape.with(0, 1) : shape));
    const inputSize = sum(samples.map(sizeOf));
    const point = inputVector(sizeOf([inputSize]));
    let end = 0;
    const tensors = [...inputs.keys()].map((name, position) => {
      const size = sizeOf(samples[position]);
      const sample = reshape(slice(point, 0, (end += size) - size, size), samples[position]);
      return [name, batch ? expand(sample, sample.shape.with(0, batch)) : sample] as const;
    });
    const [output] = lowerGraph(graph, new Map(tensors), { ...lowering, operators });
    if (batch && output.shape[0] === batch) {
      return networkOf(reshape(slice(output, 0, 0, 1), output.shape.slice(1)), inputSize);
    }
    return batch ? undefined : networkOf(output, inputSize);
  }

  const batch = shapes.every((shape) => shape.length > 1 && shape[0] === shapes[0][0]) ? shapes[0][0] : undefined;
  const batched = batch && build(batch);
  // An output that does not keep the first axis shows that it was no batch: it may be slots that are added up.
  if (!batched) return build(undefined)!;
  if (batch === 1) return batched;
  // The shapes in the file spell the batch size out. Shrinking them is a guess, so it must give the same values.
  try {
    const single = build(1, withBatchOfOne(batch));
    return single && agree(single, batched) ? single : batched;
  } catch (error) {
    if (error instanceof InputError) return batched;
    throw error;
  }
}

/** A first axis of open length gets the length 1. */
function shapeOf({ name, type }: OnnxValueInfo): number[] {
  const { elemType, shape } = type?.tensorType ?? {};
  demand(isFloat(elemType), `its input '${name}' is not made of floats. Export a module that takes only the latents`);
  const lengths = shape?.dim.map(({ dimValue = 0 }, axis, all) =>
    dimValue > 0 ? dimValue : +(axis === 0 && all.length > 1),
  );
  demand(lengths && !lengths.includes(0), `its input '${name}' has no fixed size. Make only the batch axis dynamic`);
  return lengths;
}

function agree(a: Network, b: Network): boolean {
  const random = new Random(1);
  const point = Array.from({ length: a.inputSize }, () => random.uniform());
  const [[x], [y]] = [a, b].map((network) => network.derivatives(point, [[]]));
  return (
    a.outputShape.join() === b.outputShape.join() &&
    x.values.every((value, i) => Math.abs(value - y.values[i]) <= x.errors[i] + y.errors[i])
  );
}
