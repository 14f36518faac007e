// WebGPU takes any adapter, also a driver that imitates a GPU on the processor, tens of times slower than `--device cpu`.
// ONNX Runtime does not say which it took, so the imitation is known by the processor time that it burns.
import { InputError } from '../../model/input-error.js';
import type { Engine } from './engine.js';
import { tf } from './tensors.js';

const SIDE = 512;
const PRODUCTS = 16;
/** In operations for each microsecond of processor time. SwiftShader reaches 300, and Mesa's lavapipe 3,000. */
const LEAST_RATE = 15_000;

/** Refuses an engine on WebGPU that has no working GPU behind it. */
export async function requireGpu(engine: Engine): Promise<void> {
  const square = await engine
    .compile(({ a }) => ({ product: tf.matMul(a, a) }), { a: [SIDE, SIDE] })
    .catch((error: Error) => {
      // What comes before is a place in ONNX Runtime's source.
      throw noGpu(error.message.replace(/^.* was false\. /s, '').trim());
    });
  try {
    const a = new Float32Array(SIDE * SIDE).fill(1);
    // The first run also compiles the shader, which takes processor time on any adapter.
    const { product } = await square.run({ a });
    if (product.some((value) => value !== SIDE)) throw noGpu('the adapter got a matrix product wrong');
    const start = process.cpuUsage();
    for (let done = 0; done < PRODUCTS; done++) {
      await square.run({ a });
      const { user, system } = process.cpuUsage(start);
      if (user + system > (PRODUCTS * 2 * SIDE ** 3) / LEAST_RATE) {
        throw noGpu('the adapter is a software one, which computes on the processor');
      }
    }
  } finally {
    await square.dispose();
  }
}

const noGpu = (cause: string) =>
  new InputError(
    `--device gpu found no GPU to use (${cause}). Install the GPU's graphics driver, or leave the option out.`,
    'usage',
  );
