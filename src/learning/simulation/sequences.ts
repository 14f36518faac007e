// Draws latents and actions. First steps come from the domains, later ones from the mechanisms; `where` holds in all.
import { listed, pointText, rounded } from '../../analysis/wording.js';
import type { Random } from '../../math/random.js';
import { toNumber } from '../../math/rational.js';
import type { Variable } from '../../model/expression-graph.js';
import { variableName } from '../../model/formula.js';
import { InputError } from '../../model/input-error.js';
import type { Model } from '../../model/model.js';
import { Space } from '../../model/sampling.js';
import type { Dynamics } from './dynamics.js';

/** A step that `where` forbids is drawn again this often, and then the whole sequence. */
const TRIES_A_STEP = 10;
const TRIES_A_SEQUENCE = 5000;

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
  const isLatent = inputs.map(({ kind }) => kind === 'latent');
  const [frame, action, causes, moments] = [latents, actions, inputs.length, 2 * latents].map(
    (n) => new Float64Array(n),
  );

  function advance(zAt: number, aAt: number): void {
    for (let i = 0; i < causes.length; i++) causes[i] = isLatent[i] ? z[zAt + offsets[i]] : a[aAt + offsets[i]];
    program!.run(causes, moments);
    for (let i = 0; i < latents; i++) {
      frame[i] = Math.fround(moments[i] + moments[latents + i] * random.normal());
      if (!Number.isFinite(frame[i]) || moments[latents + i] < 0) throw noValue(model, i, moments, inputs, causes);
    }
  }

  function drawStep(sample: number, step: number): boolean {
    const zAt = (sample * steps + step) * latents;
    const aAt = (sample * actionSteps + Math.max(0, step - 1)) * actions;
    const acted = steps === 1 || step > 0;
    if (acted && !actionDomain.draw(random, action)) throw tooRare();
    if (acted) for (let i = 0; i < actions; i++) a[aAt + i] = action[i];
    if (program && step >= lags) advance(zAt, aAt);
    else if (!latentDomain.draw(random, frame)) throw tooRare();
    for (let i = 0; i < latents; i++) z[zAt + i] = frame[i];
    if (allowsLatents?.(frame) === false) return false;
    // An action is taken in the state before the one that it leads to.
    const stateAt = steps === 1 ? zAt : zAt - latents;
    return !acted || (allowsTogether?.([...z.subarray(stateAt, stateAt + latents), ...action]) ?? true);
  }

  for (let sample = 0; sample < samples; sample++) {
    for (let step = 0, failures = 0, restarts = 0; step < steps;) {
      if (drawStep(sample, step)) {
        step++;
        failures = 0;
      } else if (++failures === TRIES_A_STEP) {
        if (++restarts === TRIES_A_SEQUENCE) throw tooRare();
        step = failures = 0;
      }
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
  moments: Float64Array,
  inputs: readonly Variable[],
  causes: Float64Array,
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
