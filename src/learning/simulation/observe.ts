// From latents to observations: the model's generator or the benchmark's mixing, and then noise.
import { pointText, rounded } from '../../analysis/wording.js';
import { addNormalNoise } from '../../math/normal-noise.js';
import { Random } from '../../math/random.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import { Renderer } from '../../model/renderer.js';
import { firstNotFinite } from '../data/value-checks.js';
import { randomMixing } from './random-mixing.js';
import { STREAMS } from './streams.js';

/** Of all the frames of a simulation. */
export function observe(model: Model, z: Float32Array, width: number, seed: number): Float32Array {
  if (model.generator) return observer(model, seed)(z);
  const random = new Random(seed, STREAMS.mixing);
  const x = randomMixing(z, model.latents.length, width, random);
  addNormalNoise(x, 0, x.length, model.observationNoise, random);
  return x;
}

/** For a model with `observe`. `frames` numbers the rows of `z`: a frame is the same whatever is rendered with it. */
export function observer(model: Model, seed: number): (z: Float32Array, frames?: ArrayLike<number>) => Float32Array {
  const [renderer, random, width] = [new Renderer(model), new Random(seed), model.generator!.outputNames.length];
  return (z, frames) => {
    const x = renderer.render(z);
    requireValues(model, z, x);
    for (let row = 0; model.observationNoise > 0 && row * width < x.length; row++) {
      random.restart(STREAMS.firstFrame + (frames ? frames[row] : row));
      addNormalNoise(x, row * width, (row + 1) * width, model.observationNoise, random);
    }
    return x;
  };
}

function requireValues({ latents, generator }: Model, z: Float32Array, x: Float32Array): void {
  const [at, { outputNames }] = [firstNotFinite(x), generator!];
  if (at === undefined) return;
  const from = Math.floor(at / outputNames.length) * latents.length;
  const point = pointText(Object.fromEntries(latents.map(({ name }, k) => [name, rounded(z[from + k], 4)])));
  throw new InputError(
    `${outputNames[at % outputNames.length]} is ${x[at]} at ${point}. Keep the latents away from there with \`where\`.`,
  );
}
