// The default engine: traces a function once, and runs the graph on ONNX Runtime.
import { sizeOf } from '../../math/totals.js';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { InputError } from '../../model/input-error.js';
import { checkInputs, type Compiled, type Engine, type Machine, type Shapes } from './engine.js';
import { loadRuntime, type Runtime } from './onnx-runtime.js';
import { requireGpu } from './require-gpu.js';
import { tf, type Arrays, type Tensors } from './tensors.js';
import { trace } from './trace.js';
import { writeOnnx } from './write-onnx.js';

/** A process keeps the adapter that it first got. */
let gpuChecked: Promise<void> | undefined;

export async function openOnnxEngine({ threads, device }: Machine): Promise<Engine> {
  const runtime = await loadRuntime(threads);
  if (device !== 'gpu') return onnxEngine(runtime, runtime.fallback ? 'wasm' : 'cpu', threads);
  if (runtime.fallback) throw new InputError(`${runtime.fallback}, and --device gpu needs it.`, 'usage');
  const engine = onnxEngine(runtime, 'webgpu', threads);
  await (gpuChecked ??= requireGpu(engine));
  return engine;
}

export function onnxEngine(runtime: Runtime, provider: 'cpu' | 'wasm' | 'webgpu', threads: number): Engine {
  const options: InferenceSession.SessionOptions = {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // Each session has threads of its own, which must not go on spinning while another one runs.
    extra: { session: { force_spinning_stop: '1' } },
  };
  const open = new Set<Compiled>();
  return {
    async compile(compute, shapes) {
      const { run, session } = await compileSession(runtime, options, compute, shapes);
      const compiled: Compiled = {
        run,
        dispose: async () => void (open.delete(compiled) && (await session.release())),
      };
      open.add(compiled);
      return compiled;
    },
    async dispose() {
      for (const compiled of open) await compiled.dispose();
    },
  };
}

/** Handing a tensor over costs more than copying this many numbers, so smaller ones travel together in one array. */
const SMALL = 16_384;

interface Packing {
  readonly small: { name: string; start: number; size: number }[];
  readonly large: string[];
  size: number;
}

function pack(shapes: Shapes): Packing {
  const packing: Packing = { small: [], large: [], size: 0 };
  for (const [name, shape] of Object.entries(shapes)) {
    const size = sizeOf(shape);
    if (size > SMALL) packing.large.push(name);
    else {
      packing.small.push({ name, start: packing.size, size });
      packing.size += size;
    }
  }
  return packing;
}

async function compileSession(
  runtime: Runtime,
  options: InferenceSession.SessionOptions,
  compute: (inputs: Tensors) => Tensors,
  shapes: Shapes,
) {
  const given = pack(shapes);
  let returned!: Packing;
  const packedShapes = Object.fromEntries(given.large.map((name) => [`in ${name}`, shapes[name]]));
  const traced = trace(
    (packed) => {
      const inputs = Object.fromEntries(given.large.map((name) => [name, packed[`in ${name}`]]));
      for (const { name, start, size } of given.small) {
        inputs[name] = tf.reshape(tf.slice(packed.in, start, size), [...shapes[name]]);
      }
      const outputs = compute(Object.fromEntries(Object.keys(shapes).map((name) => [name, inputs[name]])));
      returned = pack(Object.fromEntries(Object.entries(outputs).map(([name, { shape }]) => [name, shape])));
      const small = returned.small.map(({ name }) => tf.reshape(tf.cast(outputs[name], 'float32'), [-1]));
      const results = Object.fromEntries(returned.large.map((name) => [`out ${name}`, outputs[name]]));
      return small.length > 0 ? { ...results, out: tf.concat(small) } : results;
    },
    { ...packedShapes, in: [given.size] },
  );
  const session = await runtime.InferenceSession.create(writeOnnx(traced), options);
  const together = new Float32Array(given.size);

  async function run(inputs: Readonly<Arrays>): Promise<Arrays> {
    checkInputs(inputs, shapes);
    const feeds: Record<string, Tensor> = { in: new runtime.Tensor(together, [given.size]) };
    for (const { name, start } of given.small) together.set(inputs[name], start);
    for (const name of given.large) feeds[`in ${name}`] = new runtime.Tensor(inputs[name], shapes[name]);
    // Unlike the native binary, WebAssembly would give signals and messages no turn between steps.
    if (runtime.fallback) await new Promise(setImmediate);
    const results = await session.run(feeds);
    const read = (name: string) => results[name].data as Float32Array;
    const outputs: Arrays = {};
    for (const { name, start, size } of returned.small) outputs[name] = read('out').subarray(start, start + size);
    for (const name of returned.large) outputs[name] = read(`out ${name}`);
    return outputs;
  }
  return { run, session };
}
