// From latents to observations: the model's generator or the benchmark's mixing, and then noise.
import { pointText, rounded } from '../../analysis/wording.js';
import type { Random } from '../../math/random.js';
import { InputError } from '../../model/input-error.js';
import type { Generator, Model } from '../../model/model.js';
import { Program } from '../../model/program.js';
import { randomMixing } from './random-mixing.js';

export function observe(model: Model, z: Float32Array, width: number, random: Random): Float32Array {
  const { generator, latents, observationNoise } = model;
  const x = generator ? generate(model, generator, z) : randomMixing(z, latents.length, width, random);
  if (observationNoise > 0) for (let i = 0; i < x.length; i++) x[i] += observationNoise * random.normal();
  return x;
}

function generate(model: Model, generator: Generator, z: Float32Array): Float32Array {
  const [latents, width] = [model.latents.length, generator.outputNames.length];
  const render = renderer(model, generator);
  const x = new Float32Array((z.length / latents) * width);
  const frame = new Float64Array(latents);
  for (let zAt = 0, xAt = 0; zAt < z.length; zAt += latents, xAt += width) {
    for (let i = 0; i < latents; i++) frame[i] = z[zAt + i];
    const values = render(frame);
    for (let i = 0; i < width; i++) {
      x[xAt + i] = values[i];
      if (Number.isFinite(x[xAt + i])) continue;
      const point = pointText(Object.fromEntries(model.latents.map(({ name }, k) => [name, rounded(frame[k], 4)])));
      throw new InputError(
        `${generator.outputNames[i]} is ${x[xAt + i]} at ${point}. Keep the latents away from there with \`where\`.`,
      );
    }
  }
  return x;
}

function renderer(model: Model, generator: Generator): (frame: Float64Array) => Float64Array {
  if (generator.kind === 'network') {
    const { network, inputs } = generator;
    return (frame) =>
      network.derivatives(
        inputs.map((latent) => frame[latent]),
        [[]],
      )[0].values;
  }
  const variables = model.latents.map((_, index) => ({ kind: 'latent', index, lag: 1 }) as const);
  const program = new Program(model.expressions, generator.outputs, variables);
  const values = new Float64Array(generator.outputs.length);
  return (frame) => program.run(frame, values);
}
