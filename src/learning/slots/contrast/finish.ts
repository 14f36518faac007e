// A trained autoencoder as a result: the latents of all samples, the figures in the user's units, and the ONNX files.
import { Matrix } from 'ml-matrix';
import { range } from '../../../math/partition.js';
import { constant, mapValues, type HostTensors } from '../../engine/tensors.js';
import { exportOnnx } from '../../engine/write-onnx.js';
import type { Fit } from '../../estimator.js';
import { localContrast } from './basis-descent.js';
import { POINTS, type ContrastFit } from './contrast-fit.js';
import { whiteDirections } from './linear-maps.js';

export async function finish(fit: ContrastFit): Promise<Fit> {
  const { observed } = fit.sample;
  fit.stage = { title: 'Encoding the data', from: fit.stage.to, to: 1 };
  const latents = await encodeAll(fit);
  const decoder = await fit.wholeDecoder();
  const { problems, measures } = fit.position.quality!;
  return {
    latents,
    quality: { problems, measures: { ...(await measureWhole(fit, decoder)), ...measures } },
    networks: {
      encoder: exportOnnx(({ x }) => ({ z: fit.exportedEncoder(x) }), { x: [observed] }),
      decoder: exportOnnx(({ z }) => ({ x: fit.decode(mapValues(decoder, constant), z) }), {
        z: [fit.settings.latents],
      }),
      note: 'The encoder gives the learned latents: no refinement is left out.',
    },
  };
}

const READS_A_REPORT = 8;

async function encodeAll(fit: ContrastFit): Promise<Float32Array> {
  const { samples } = fit.sample.data;
  const { latents } = fit.settings;
  const stride = READS_A_REPORT * fit.sample.framesARead;
  const result = new Float32Array(samples * latents);
  for (let start = 0; start < samples; start += stride) {
    await fit.report(start / samples);
    const part = range(Math.min(stride, samples - start)).map((i) => start + i);
    result.set(await fit.latentsOf(part), start * latents);
  }
  return result;
}

/** Larger latents would lower the contrast for nothing, so it is taken with each slot white. */
async function measureWhole(fit: ContrastFit, decoder: HostTensors) {
  const { heldOut, observed } = fit.sample;
  const { slots, latents } = fit.settings;
  const codes = await fit.latentsOf(heldOut.samples);
  let [squares, contrast] = [0, 0];
  for (const { start, frames } of fit.sample.read(heldOut.samples)) {
    const rebuilt = await fit.decoded(
      decoder,
      codes.subarray(start * latents, (start + frames.length / observed) * latents),
    );
    for (let i = 0; i < frames.length; i++) squares += (frames[i] - rebuilt[i]) ** 2;
  }
  const points = Matrix.from1DArray(heldOut.samples.length, latents, codes);
  const white = whiteDirections(points, slots);
  for await (const rows of fit.gradients(decoder, points)) {
    contrast += (localContrast(rows.along(white), slots, 0).contrast * rows.count) / POINTS;
  }
  return { rmse: Math.sqrt(squares / (heldOut.samples.length * observed)), contrast };
}
