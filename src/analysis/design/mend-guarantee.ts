// The minimum for the mask is not always enough for the guarantee, which also needs variability. This finds what else.
import { getBit, onesInRow, transposeBits, type BitMatrix } from '../../math/bit-matrix.js';
import { range } from '../../math/partition.js';
import type { Model } from '../../model/model.js';
import type { SparsityReport } from '../report.js';
import { isGuaranteed } from '../sparsity/explain.js';
import { agreeing, listed } from '../wording.js';
import type { Changes } from './write-design.js';

export interface Goal {
  readonly model: Model;
  readonly time: BitMatrix;
  readonly action: BitMatrix;
  /** That of the parts which the guarantee can use once the actions vary enough. */
  readonly mask: BitMatrix;
  readonly targets: readonly number[];
  readonly maxTargets: number;
}

export interface Attempt extends Changes {
  /** Latents that get a new action because they had no parent. */
  readonly orphans: readonly number[];
  /** Latents that get one because their means were dependent. */
  readonly dependent: readonly number[];
}

export const NO_CHANGE: Attempt = { actions: [], controls: false, modulated: [], orphans: [], dependent: [] };

/** A verdict names one culprit at a time. After this many, all that could be at fault are mended together. */
const SINGLE_MENDS = 12;

/** Adds to the separating actions until `check` finds every target covered. Failing that, the first of the best. */
export function mendGuarantee(
  goal: Goal,
  actions: Changes['actions'],
  check: (attempt: Attempt) => SparsityReport | null,
): Attempt {
  let best = { attempt: firstAttempt(goal, actions), left: Infinity };
  for (let attempt: Attempt | undefined = best.attempt; attempt;) {
    const sparsity = check(attempt);
    const left = uncovered(sparsity, goal.targets);
    if (left < best.left) best = { attempt, left };
    attempt = left > 0 && sparsity ? nextAttempt(goal, attempt, sparsity) : undefined;
  }
  return best.attempt;
}

/** How many targets the guarantee does not identify. */
export function uncovered(sparsity: SparsityReport | null, targets: readonly number[]): number {
  return targets.filter((latent) => !sparsity || !isGuaranteed(sparsity, latent)).length;
}

/** The separating actions, and a parent for each latent that has none. */
function firstAttempt(goal: Goal, actions: Changes['actions']): Attempt {
  const attempt = { ...NO_CHANGE, actions };
  const isOrphan = (latent: number) => [goal.time, goal.action].every((graph) => onesInRow(graph, latent).length === 0);
  const orphans = undriven(goal, attempt).filter(isOrphan);
  return { ...attempt, orphans, actions: drive(goal, attempt, orphans) };
}

/** Mends one assumption that the last attempt's check found failing; `undefined` if no edit can. */
function nextAttempt(goal: Goal, attempt: Attempt, { variability }: SparsityReport): Attempt | undefined {
  const { model } = goal;
  const { action, linear } = variability;
  if (action.status === 'fails' && !attempt.controls && uncontrolled(model).length > 0) {
    return { ...attempt, controls: true };
  }

  const culprits = (all: readonly number[], declared: Model['actions'], named: readonly string[] = []) => {
    const blamed = all.filter((index) => named.includes(declared[index].name));
    const isEarly = attempt.modulated.length + attempt.dependent.length < SINGLE_MENDS;
    return blamed.length > 0 && isEarly ? blamed.slice(-1) : all;
  };
  const idle = undriven(goal, attempt);
  const dependent = culprits(idle, model.latents, linear.witness?.latents);
  if (linear.status === 'fails' && dependent.length > 0) {
    return { ...attempt, dependent: [...attempt.dependent, ...dependent], actions: drive(goal, attempt, dependent) };
  }

  // An effect that is scaled by a new action's independent effects becomes independent itself.
  const children = transposeBits(goal.action);
  const plain = range(children.rows).filter((a) => !attempt.modulated.includes(a) && onesInRow(children, a).length > 0);
  const failing = culprits(plain, model.actions, action.witness?.actions);
  if (action.status !== 'fails' || failing.length === 0) return undefined;
  const moved = idle.filter((latent) => failing.some((a) => getBit(goal.action, latent, a)));
  return { ...attempt, modulated: [...attempt.modulated, ...failing], actions: drive(goal, attempt, moved) };
}

/** What an attempt holds beyond the actions that separate, in sentences. */
export function needsOf(model: Model, { orphans, controls, dependent, modulated }: Attempt): string[] {
  const latents = (chosen: readonly number[]) => listed(chosen.map((latent) => model.latents[latent].name));
  const actions = listed(modulated.map((action) => model.actions[action].name));
  return [
    orphans.length > 0 &&
      `A parent for ${latents(orphans)}: a latent without one has a constant mean, which voids the guarantee.`,
    controls && `A control for ${listed(uncontrolled(model))}: runs with no flag on, so that each can change alone.`,
    dependent.length > 0 && `A new action on ${latents(dependent)}, or the latents' means are linearly dependent.`,
    modulated.length > 0 &&
      `More varied effects of ${actions}. Where a target has a 'next', the edits let the effect change with the ` +
        `level of a new action. If your system is not like that, give ${agreeing(modulated, 'it', 'each')} more ` +
        'levels with different effects instead, or a single target.',
  ].filter((need) => need !== false);
}

function uncontrolled({ regimes }: Model): string[] {
  return regimes.filter((regime) => !regime.control).map((regime) => regime.name);
}

function undriven({ model }: Goal, { actions }: Changes): number[] {
  const driven = new Set(actions.flat());
  return range(model.latents.length).filter((latent) => !driven.has(latent));
}

/** Gives each latent a new action: one already planned, where that has room and still separates what it did. */
function drive({ mask, targets, maxTargets }: Goal, attempt: Attempt, latents: readonly number[]): number[][] {
  const actions = attempt.actions.map((action) => [...action]);
  const counts = new Int32Array(mask.rows);
  for (const latent of actions.flat()) counts[latent]++;
  const isTarget = new Set(targets);
  for (const latent of latents) {
    const isSpoiled = (other: number) => counts[other] === 1 && isTarget.has(other) && getBit(mask, other, latent);
    const host = actions.find((action) => action.length < maxTargets && !action.some(isSpoiled));
    if (host) host.push(latent);
    else actions.push([latent]);
  }
  return actions.map((action) => action.sort((a, b) => a - b));
}
