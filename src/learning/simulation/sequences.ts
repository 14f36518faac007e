// Draws latents and actions. First steps come from the domains, later ones from the mechanisms; `where` holds in all.
import { listed, pointText, rounded } from '../../analysis/wording.js';
import { addNormalNoise } from '../../math/normal-noise.js';
import type { Random } from '../../math/random.js';
import { toNumber } from '../../math/rational.js';
import type { Variable } from '../../model/expression-graph.js';
import { variableName } from '../../model/formula.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import { Space, type Sampler } from '../../model/sampling.js';
import type { Dynamics } from './dynamics.js';

/** A step that `where` forbids is drawn again this often, and then the whole sequence. */
const TRIES_A_STEP = 10;
const TRIES_A_SEQUENCE = 5000;
/** Sequences that are drawn side by side. The first blocks are smaller, so that a hopeless `where` shows at once. */
const BLOCK = 512;

/** How far one sequence has come. */
interface Place {
  readonly sample: number;
  step: number;
  failures: number;
  restarts: number;
}

export function drawSequences(model: Model, dynamics: Dynamics, samples: number, steps: number, random: Random) {
  const [latents, actions] = [model.latents.length, model.actions.length];
  const actionSteps = Math.max(1, steps - 1);
  const z = new Float32Array(samples * steps * latents);
  const a = new Float32Array(samples * actionSteps * actions);
  const { latentDomain, actionDomain, allowsLatents, allowsTogether } = restrictions(model);
  const { program, inputs, lags } = dynamics;
  // Of a variable, from the start of the latents being drawn or of the latest actions.
  const offsets = inputs.map(
    ({ kind, index, lag }) => index - (kind === 'latent' ? lag * latents : (lag - 1) * actions),
  );
  const sources = inputs.map(({ kind }) => (kind === 'latent' ? z : a));
  const [frame, action] = [new Float64Array(latents), new Float64Array(actions)];
  const startsNormal =
    program && model.constraints.length === 0 && model.latents.every(({ domain }) => domain.kind === 'real');
  const zAt = ({ sample, step }: Place) => (sample * steps + step) * latents;
  const aAt = ({ sample, step }: Place) => (sample * actionSteps + Math.max(0, step - 1)) * actions;
  const hasAction = ({ step }: Place) => actions > 0 && (steps === 1 || step > 0);

  function drawFrom(domain: Sampler, point: Float64Array, into: Float32Array, at: number): void {
    if (!domain.draw(random, point)) throw tooRare();
    for (let i = 0; i < point.length; i++) into[at + i] = point[i];
  }

  function start(at: number): void {
    if (startsNormal) addNormalNoise(z, at, at + latents, 1, random);
    else drawFrom(latentDomain, frame, z, at);
  }

  function advance(places: readonly Place[]): void {
    const [causes, noise] = [inputs.length, latents].map((width) => new Float32Array(places.length * width));
    for (let k = 0, to = 0; k < places.length; k++) {
      const [inZ, inA] = [zAt(places[k]), aAt(places[k])];
      for (let i = 0; i < inputs.length; i++) causes[to++] = sources[i][(sources[i] === z ? inZ : inA) + offsets[i]];
    }
    const moments = program!.run(causes, places.length);
    addNormalNoise(noise, 0, noise.length, 1, random);
    for (let k = 0; k < places.length; k++) {
      for (let i = 0, to = zAt(places[k]), from = 2 * k * latents; i < latents; i++, to++, from++) {
        z[to] = moments[from] + moments[from + latents] * noise[k * latents + i];
        if (Number.isFinite(z[to]) && moments[from + latents] >= 0) continue;
        throw noValue(model, i, moments.subarray(2 * k * latents), inputs, causes.subarray(k * inputs.length));
      }
    }
  }

  function isAllowed(place: Place): boolean {
    const at = zAt(place);
    if (allowsLatents?.(z.subarray(at, at + latents)) === false) return false;
    if (!allowsTogether || !hasAction(place)) return true;
    // An action is taken in the state before the one that it leads to.
    const [state, taken] = [steps === 1 ? at : at - latents, aAt(place)];
    return allowsTogether([...z.subarray(state, state + latents), ...a.subarray(taken, taken + actions)]);
  }

  /** Whether the sequence still has a step to draw. */
  function moveOn(place: Place): boolean {
    if (isAllowed(place)) {
      place.step++;
      place.failures = 0;
    } else if (++place.failures === TRIES_A_STEP) {
      if (++place.restarts === TRIES_A_SEQUENCE) throw tooRare();
      place.step = place.failures = 0;
    }
    return place.step < steps;
  }

  for (let next = 0; next < samples;) {
    let places: Place[] = [];
    for (const end = Math.min(samples, next + BLOCK, 2 * next + 1); next < end; next++) {
      places.push({ sample: next, step: 0, failures: 0, restarts: 0 });
    }
    for (; places.length > 0; places = places.filter(moveOn)) {
      const later: Place[] = [];
      for (const place of places) {
        if (hasAction(place)) drawFrom(actionDomain, action, a, aAt(place));
        if (program && place.step >= lags) later.push(place);
        else start(zAt(place));
      }
      if (later.length > 0) advance(later);
    }
  }
  return { z, a };
}

/** Sorts the `where` statements by what they read, since latents and actions are drawn at different moments. */
function restrictions(model: Model) {
  const all = (kind: Variable['kind'], list: readonly unknown[]) => list.map((_, index) => ({ kind, index, lag: 1 }));
  const [latents, actions] = [all('latent', model.latents), all('action', model.actions)];
  const reading = (...kinds: Variable['kind'][]) =>
    model.constraints.filter(({ node }) => {
      const read = new Set(model.expressions.variablesOf([node]).map(({ kind }) => kind));
      return read.size === kinds.length && kinds.every((kind) => read.has(kind));
    });
  // An interval bounds what is drawn from it. Cutting a mechanism off there would make its noise other than Gaussian.
  const unbounded = model.latents.map((latent) => ({ ...latent, domain: { kind: 'real' } as const }));
  const check = (constraints: Model['constraints'], variables: Variable[]) => {
    if (constraints.length === 0) return undefined;
    const sampler = new Space({ ...model, latents: unbounded, constraints }).sampler(variables);
    return (point: ArrayLike<number>) => sampler.allows(point);
  };
  return {
    latentDomain: new Space({ ...model, constraints: reading('latent') }).sampler(latents),
    actionDomain: new Space({ ...model, constraints: reading('action') }).sampler(actions),
    allowsLatents: check(reading('latent'), latents),
    allowsTogether: check(reading('latent', 'action'), [...latents, ...actions]),
  };
}

/** Says which latents their mechanisms carried out of their intervals, if any. */
export function escapeNote({ latents }: Model, z: Float32Array): string[] {
  const escaped = latents.filter(({ domain }, i) => {
    if (domain.kind !== 'interval') return false;
    const [low, high] = [Math.fround(toNumber(domain.low)), Math.fround(toNumber(domain.high))];
    for (let at = i; at < z.length; at += latents.length) if (z[at] < low || z[at] > high) return true;
    return false;
  });
  const names = listed(escaped.map(({ name }) => name));
  return names ? [`The mechanisms take ${names} outside the declared interval. Add a \`where\` to forbid that.`] : [];
}

function tooRare(): InputError {
  return new InputError('Almost nothing that was drawn satisfies `where`. Loosen it, or declare narrower intervals.');
}

function noValue(
  model: Model,
  latent: number,
  moments: Float32Array,
  inputs: readonly Variable[],
  causes: Float32Array,
) {
  const { name, mean, noise } = model.latents[latent];
  const deviation = moments[model.latents.length + latent];
  const [what, value, expression] =
    deviation >= 0 && deviation < Infinity ? ['mean', moments[latent], mean] : ['noise', deviation, noise];
  const read = model.expressions.variablesOf(expression ? [expression.node] : []);
  const point = read.map((variable) => [variableName(model, variable), rounded(causes[inputs.indexOf(variable)], 4)]);
  const place = point.length > 0 ? ` at ${pointText(Object.fromEntries(point) as Record<string, number>)}` : '';
  return new InputError(
    `The ${what} of ${name} is ${rounded(value, 4)}${place}. Change the expression, restrict what it reads, or take fewer steps.`,
  );
}
