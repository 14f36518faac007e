// Mechanism sparsity in under a minute: fit a dense model, solve for its sparsest basis, refit, and solve again.
import { inverse, Matrix } from 'ml-matrix';
import { openEngine } from '../../engine/engine.js';
import { constant, mapValues, tf, type Tensors } from '../../engine/tensors.js';
import { exportOnnx } from '../../engine/write-onnx.js';
import type { Estimator, Networks } from '../../estimator.js';
import { Fitting } from './fitting.js';
import { inferLatents } from './inference.js';
import { decode } from './networks.js';
import { prepare } from './problem.js';
import { project, restore } from '../../training/projection.js';
import { judge } from './quality.js';
import { runStages } from './stages.js';

export const estimateFast: Estimator = async (data, settings, observe, resumeFrom) => {
  const engine = await openEngine(settings);
  try {
    const fit = new Fitting(engine, data, await prepare(engine, data, settings), settings, observe);
    if (resumeFrom) fit.restore(resumeFrom);
    await runStages(fit);
    const { graph } = fit.position.selections.at(-1)!;
    return { latents: await encodeAll(fit), graph, quality: judge(fit), networks: exportNetworks(fit) };
  } finally {
    await engine.dispose();
  }
};

const FRAMES_A_REPORT = 16_384;

async function encodeAll(fit: Fitting): Promise<Float32Array> {
  const { x, observed } = fit.data;
  const frames = x.length / observed;
  const latents = new Float32Array(frames * fit.problem.latents);
  fit.stage = { title: 'Encoding the data', from: fit.stage.to, to: 1 };
  for (let start = 0; start < frames; start += FRAMES_A_REPORT) {
    await fit.report(start / frames);
    const rows = x.subarray(start * observed, (start + FRAMES_A_REPORT) * observed);
    latents.set(await fit.latentsOf(rows, 'observed'), start * fit.problem.latents);
  }
  return latents;
}

function exportNetworks(fit: Fitting): Networks {
  const { problem, data, position } = fit;
  const weights = (): Tensors => mapValues({ ...fit.weightsOf('encoder', 'decoder'), basis: fit.basis }, constant);
  const toCodes = inverse(new Matrix(position.basis)).transpose().to2DArray();
  return {
    encoder: exportOnnx(({ x }) => ({ z: inferLatents(problem, weights(), project(problem.projection, x)) }), {
      x: [data.observed],
    }),
    decoder: exportOnnx(({ z }) => ({ x: restore(problem.projection, decode(weights(), tf.matMul(z, toCodes))) }), {
      z: [problem.latents],
    }),
    note: 'The encoder leaves nothing out: it holds the corrections and the Gauss-Newton step through the decoder that gave the latents.',
  };
}
