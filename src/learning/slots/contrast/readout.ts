// Extends a decoder that was trained on some columns to all of them, by least squares on its last hidden layer.
import { inverse, Matrix } from 'ml-matrix';
import { tf, type HostTensors } from '../../engine/tensors.js';
import { lastHidden } from '../../training/perceptron.js';
import type { ContrastFit } from './contrast-fit.js';
import { toTensor } from './linear-maps.js';

const RIDGE = 1e-4;

export async function fitReadout(fit: ContrastFit): Promise<HostTensors> {
  const { sample, engine } = fit;
  const { observed } = sample;
  const { latents } = fit.settings;
  const decoder = fit.standardDecoder();
  const { samples } = sample.surveyed;
  const values = await fit.apply('features', await fit.latentsOf(samples), latents, decoder, (codes, weights) =>
    tf.concat([codes, lastHidden(weights, 'decoder', codes, fit.bend.value), tf.ones([codes.shape[0], 1])], 1),
  );
  const count = values.length / samples.length;
  const features = Matrix.from1DArray(samples.length, count, values);
  const ridge = Matrix.eye(count)
    .mul(RIDGE * samples.length)
    .set(count - 1, count - 1, 0);
  const shares = toTensor(features.mmul(inverse(features.transpose().mmul(features).add(ridge)))).data;

  // Differences from one frame, so that a large offset costs no digits.
  const first = sample.data.read([samples[0]]);
  const size = Math.min(samples.length, sample.framesARead);
  const adding = await engine.compile(
    ({ sums, part, frames, origin }) => ({ sums: tf.add(sums, tf.matMul(part, tf.sub(frames, origin), true)) }),
    { sums: [count, observed], part: [size, count], frames: [size, observed], origin: [observed] },
  );
  let sums: Float32Array = new Float32Array(count * observed);
  sums.set(first, (count - 1) * observed);
  for (const { start, frames: read } of sample.read(samples)) {
    const [part, frames] = [new Float32Array(size * count), new Float32Array(size * observed)];
    part.set(shares.subarray(start * count, (start + size) * count));
    frames.set(read);
    ({ sums } = await adding.run({ sums, part, frames, origin: first }));
  }
  await adding.dispose();
  const rows = (from: number, to: number) => ({
    shape: [to - from, observed],
    data: sums.slice(from * observed, to * observed),
  });
  return {
    ...decoder,
    'decoder.skip': rows(0, latents),
    'decoder.last': rows(latents, count - 1),
    'decoder.offset': { ...rows(count - 1, count), shape: [observed] },
  };
}
