// The VAE's encoder and decoder in the data's own units.
import type { ColumnScales } from '../../column-scales.js';
import type { Engine } from '../../engine/engine.js';
import type { Stepper } from '../../engine/stepper.js';
import { constant, mapValues, tf, type HostTensors, type Tensors } from '../../engine/tensors.js';
import { exportOnnx } from '../../engine/write-onnx.js';
import type { Networks } from '../../estimator.js';
import type { Vae } from './vae-model.js';

const FRAMES_A_RUN = 1024;

/** Gives a function from any number of frames to their latents, under the weights of that moment. */
export async function compileEncoder(engine: Engine, vae: Vae, stepper: Stepper, scales: ColumnScales) {
  const [{ observed }, { latents }] = [vae.shape, vae.settings];
  const compiled = await engine.compile((inputs) => ({ z: encode(vae, inputs, scales, inputs.x) }), {
    ...mapValues(weightsOf(stepper, 'encoder'), ({ shape }) => shape),
    x: [FRAMES_A_RUN, observed],
  });
  return async (frames: Float32Array): Promise<Float32Array> => {
    const result = new Float32Array((frames.length / observed) * latents);
    const x = new Float32Array(FRAMES_A_RUN * observed);
    for (let first = 0; first * observed < frames.length; first += FRAMES_A_RUN) {
      x.set(frames.subarray(first * observed, (first + FRAMES_A_RUN) * observed));
      const { z } = await compiled.run({ ...stepper.arrays, x });
      result.set(z.subarray(0, result.length - first * latents), first * latents);
    }
    return result;
  };
}

export function exportNetworks(vae: Vae, stepper: Stepper, scales: ColumnScales): Networks {
  const fixed = (network: string) => mapValues(weightsOf(stepper, network), constant);
  const decode = (z: tf.Tensor) =>
    tf.add(tf.mul(vae.decode(fixed('decoder'), z), row(scales.deviations)), row(scales.means));
  return {
    encoder: exportOnnx(({ x }) => ({ z: encode(vae, fixed('encoder'), scales, x) }), { x: [vae.shape.observed] }),
    decoder: exportOnnx(({ z }) => ({ x: decode(z) }), { z: [vae.settings.latents] }),
    note: 'The encoder gives the posterior means, which are the learned latents: no refinement is left out.',
  };
}

function encode(vae: Vae, weights: Tensors, { means, deviations }: ColumnScales, x: tf.Tensor): tf.Tensor {
  return vae.encode(weights, tf.div(tf.sub(x, row(means)), row(deviations))).mean;
}

function weightsOf(stepper: Stepper, network: string): HostTensors {
  return Object.fromEntries(Object.entries(stepper.state).filter(([name]) => name.startsWith(`${network}.`)));
}

function row(values: Float64Array): tf.Tensor {
  return tf.tensor(Float32Array.from(values));
}
