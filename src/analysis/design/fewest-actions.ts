import type { BitMatrix } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { range } from '../../math/partition.js';
import { balance, type CappedProblem } from './balance.js';
import {
  chainPartition,
  connectedGroups,
  heaviestChain,
  latentsOf,
  openBlocks,
  type Assignment,
  type Block,
} from './blocks.js';
import { chainsFit, EdgeBounds } from './bounds.js';
import { SEARCH_LIMITS, searchCapped } from './capped-search.js';
import { Effort } from './effort.js';
import { assignmentOf, greedyLayout, searchLayout, type Layout } from './profiles.js';

export interface SearchOptions {
  /** The latents to identify; all by default. */
  readonly targets?: readonly number[];
  /** The most latents that one action may act on. */
  readonly maxTargets?: number;
  /** How long to search before settling for a gap, as a multiple of the default. It is counted in steps, not time. */
  readonly effort?: number;
  readonly budget: Budget;
}

export interface Design {
  /** The latents that each new action acts on. */
  readonly actions: readonly (readonly number[])[];
  /** Whether fewer are proved not to do. */
  readonly optimal: boolean;
  readonly lowerBound: number;
}

const DEFAULT_STEPS = 4e8;

/**
 * The fewest new actions such that, wherever the mask lets a target depend on another latent, some action acts on the
 * target and not on the other. The actions always do that, however soon the search is stopped.
 */
export function fewestActions(mask: BitMatrix, options: SearchOptions): Design {
  const { targets = range(mask.rows), maxTargets: cap = Infinity } = options;
  const effort = new Effort(options.budget, DEFAULT_STEPS * (options.effort ?? 1));
  const groups = connectedGroups(openBlocks(mask, targets));
  let { actions, lowerBound } = withoutCap(groups, effort);
  if (actions.some((action) => action.length > cap)) {
    ({ actions, lowerBound } = withCap({ mask, groups, cap }, lowerBound, effort));
  }
  return { actions, optimal: actions.length === lowerBound, lowerBound };
}

/** Groups share actions freely, so the hardest one decides. */
function withoutCap(groups: readonly Block[][], effort: Effort) {
  let lowerBound = 0;
  for (const group of groups) while (!chainsFit(group, lowerBound)) lowerBound++;
  let count = lowerBound;
  const layouts = groups.map((group) => {
    for (; ; count++) {
      const greedy = greedyLayout(group, count);
      const layout = greedy.size === group.length ? greedy : settle(group, greedy, count, effort);
      if (layout) return layout;
      if (layout === null) lowerBound = count + 1;
    }
  });
  return { actions: actionsOf(assignmentOf(new Map(layouts.flatMap((layout) => [...layout])))), lowerBound };
}

/** Where the greedy layout got stuck, a small part of the group is usually enough to show that none exists. */
function settle(group: readonly Block[], stuck: Layout, actions: number, effort: Effort): Layout | null | undefined {
  const beneath = new Set([group[stuck.size]]);
  for (const block of beneath) for (const lower of block.below) beneath.add(lower);
  const part = group.filter((block) => beneath.has(block));
  const chains = [1, 2].map((power) => heaviestChain(part, (block) => block.latents.length ** power));
  for (const blocks of [...chains.map(onTheirOwn), part]) {
    if (effort.attempt(0.1, (spend) => searchLayout(blocks, actions, spend)) === null) return null;
  }
  return effort.attempt(0.1, (spend) => searchLayout(group, actions, spend));
}

function onTheirOwn(chain: readonly Block[]): Block[] {
  const blocks: Block[] = [];
  for (const { latents } of chain) blocks.push({ latents, below: blocks.slice(-1) });
  return blocks;
}

/** Groups compete for the actions' targets, so they are solved together. */
function withCap(problem: CappedProblem, lowerBound: number, effort: Effort) {
  const { cap } = problem;
  const blocks = problem.groups.flat();
  const latents = latentsOf(blocks);
  const chains = chainPartition(blocks);
  lowerBound = Math.max(lowerBound, Math.ceil(latents.length / cap));
  for (let passes = latents.length; lowerBound < passes;) {
    const count = (lowerBound + passes) >>> 1;
    if (new EdgeBounds(blocks, count, cap).ofChains(chains) > count * cap) lowerBound = count + 1;
    else passes = count;
  }

  function solve(count: number): Assignment | null | undefined {
    const bounds = new EdgeBounds(blocks, count, cap);
    const layout = greedyLayout(blocks, count, (block) => bounds.ofBlock(block).singletons);
    const walk = (fraction: number) =>
      layout.size < blocks.length
        ? undefined
        : effort.attempt(fraction, (spend) => balance(problem, assignmentOf(layout), count, spend));
    if (count > SEARCH_LIMITS.actions || latents.length > SEARCH_LIMITS.latents) return walk(0.25);
    // Small cases end quickly one way or the other, so each method gets a short turn before its long one.
    for (const fraction of [0.005, 0.25]) {
      const searched = effort.attempt(fraction, (spend) => searchCapped(problem, count, spend));
      const found = searched === undefined ? walk(fraction) : searched;
      if (found !== undefined) return found;
    }
    return undefined;
  }

  // One action for each latent always does. Try the bound first, then ever longer strides from the last miss.
  let actions = latents.toSorted((a, b) => a - b).map((latent) => [latent]);
  for (let untried = lowerBound, misses = 0; untried < actions.length;) {
    const count = Math.min(
      untried + Math.floor(2 ** (misses - 1)) - Math.sign(misses),
      (untried + actions.length) >>> 1,
    );
    const found = solve(count);
    if (found) actions = actionsOf(found);
    else untried = count + 1;
    if (found === null) lowerBound = untried;
    if (found === undefined) misses++;
  }
  return { actions, lowerBound };
}

function actionsOf(assignment: Assignment): number[][] {
  const actions: number[][] = [];
  for (const [latent, set] of [...assignment].sort(([a], [b]) => a - b)) {
    for (const action of set) (actions[action] ??= []).push(latent);
  }
  return Object.values(actions).sort((a, b) => a[0] - b[0]);
}
