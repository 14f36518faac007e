// A TensorFlow.js backend that computes nothing: its kernels record a graph.
import { Graph, type ElementType, type Node } from './graph.js';
import { inFull, KERNELS, type Value } from './kernels.js';
import { mapValues, tf, type Shape, type Tensors } from './tensors.js';

export interface Trace {
  readonly inputs: Record<string, Node>;
  readonly outputs: Record<string, Node>;
}

/** Calls the function once, on placeholders of the given shapes. */
export function trace(compute: (inputs: Tensors) => Tensors, shapes: Readonly<Record<string, Shape>>): Trace {
  const graph = (backend.graph = new Graph());
  const inputs = mapValues(shapes, (shape) => graph.input(shape));
  let outputs!: Trace['outputs'];
  onBackend(BACKEND, () => {
    const placeholder = (node: Node) => tf.engine().makeTensorFromTensorInfo(describe({ node, shape: node.shape }));
    const results = compute(mapValues(inputs, placeholder));
    outputs = mapValues(results, (result) => inFull(graph, valueOf(tf.cast(result, 'float32'))));
  });
  return { inputs, outputs };
}

/** Runs on a backend that starts synchronously, and frees every tensor made meanwhile. */
export function onBackend(name: string, work: () => void): void {
  if (tf.getBackend() !== name) void tf.setBackend(name);
  tf.tidy(work);
}

const BACKEND = 'onnx-trace';

// A tensor's data id is its value, so there is no storage to manage.
const valueOf = (tensor: tf.TensorInfo) => tensor.dataId as Value;
const describe = (value: Value): tf.TensorInfo => ({
  dataId: { ...value },
  shape: [...value.shape],
  dtype: value.node.type,
});

class TracingBackend extends tf.KernelBackend {
  graph = new Graph();

  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType): Value {
    const [data, type] = [values as NonNullable<Node['data']>, dtype as ElementType];
    const uniform = data.length > 0 && data.every((value) => value === data[0]);
    return { node: uniform ? this.graph.scalar(data[0], type) : this.graph.constant(data.slice(), shape, type), shape };
  }

  override readSync(): never {
    throw new Error('A compiled function cannot read its tensors. Return the value, and decide outside.');
  }

  override disposeData = () => false;
  override incRef = () => {};
  override numDataIds = () => 0;
  override floatPrecision = () => 32 as const;
  override dispose = () => {};
}

const backend = new TracingBackend();
// Keeps TensorFlow.js from advertising its native backend on the console.
tf.env().set('PROD', true);
tf.registerBackend(BACKEND, () => backend, -1);
for (const [kernelName, record] of Object.entries(KERNELS)) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc: ({ inputs, attrs }) => {
      const values = mapValues((inputs ?? {}) as Record<string, tf.TensorInfo>, valueOf);
      const result = record(backend.graph, values, attrs as never);
      return Array.isArray(result) ? result.map(describe) : describe(result);
    },
  });
}
