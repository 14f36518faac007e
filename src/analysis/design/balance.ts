import { getBit, type BitMatrix } from '../../math/bit-matrix.js';
import { Random } from '../../math/random.js';
import { latentsOf, type Assignment, type Block } from './blocks.js';
import type { Spend } from './effort.js';

export interface CappedProblem {
  readonly mask: BitMatrix;
  readonly groups: readonly (readonly Block[])[];
  readonly cap: number;
}

interface Temper {
  /** The chance of accepting a move that adds one target too many, times the number of actions. */
  readonly uphill: number;
  /** What an edge costs beside a target too many. */
  readonly edgeCost: number;
  /** The share of moves that add or remove an edge. The first sizes are often right, and are easily lost. */
  readonly resizing: number;
}

const TEMPERS: readonly Temper[] = [
  { uphill: 0.02, edgeCost: 0, resizing: 0 },
  { uphill: 0.02, edgeCost: 0.3, resizing: 0.3 },
  { uphill: 0.2, edgeCost: 0.05, resizing: 0.3 },
];

/**
 * Moves edges from action to action until none has more targets than the cap: ever longer seeded random walks, on
 * which every pair stays separated. It cannot tell that there is no way, so only `spend` stops it then.
 */
export function balance(problem: CappedProblem, start: Assignment, actions: number, spend: Spend): Assignment {
  const random = new Random(1);
  for (let moves = 40 * start.size; ; moves *= 3) {
    for (const temper of TEMPERS) {
      const found = walk(problem, start, actions, { ...temper, moves, random, spend });
      if (found) return found;
    }
  }
}

function walk(
  { mask, groups, cap }: CappedProblem,
  start: Assignment,
  actions: number,
  { uphill, edgeCost, resizing, moves, random, spend }: Temper & { moves: number; random: Random; spend: Spend },
): Assignment | undefined {
  const pick = <T>(items: readonly T[]) => items[random.index(items.length)];
  const latents = [...start.keys()];
  const sets = Array.from({ length: mask.rows }, (_, latent) => start.get(latent) ?? []);
  const targets = Array.from({ length: actions }, () => [] as number[]);
  for (const latent of latents) for (const action of sets[latent]) targets[action].push(latent);
  const groupOf = new Int32Array(mask.rows);
  groups.forEach((group, position) => latentsOf(group).forEach((latent) => (groupOf[latent] = position)));

  const over = (action: number, change = 0) => Math.max(0, targets[action].length + change - cap);
  const costOf = (action: number, change: number) => over(action, change) - over(action) + edgeCost * change;
  const accepts = (cost: number) => cost < 1e-9 || random.uniform() < (uphill / actions) ** cost;
  let excess = targets.reduce((total, _, action) => total + over(action), 0);

  const shared = new Int32Array(mask.rows);
  function staysSeparated(latent: number, set: readonly number[]): boolean {
    let separated = set.length > 0;
    for (const action of set) for (const other of targets[action]) shared[other]++;
    for (const action of set) {
      spend(2 * targets[action].length);
      for (const other of targets[action]) {
        const within = shared[other] === set.length && getBit(mask, latent, other);
        const around = shared[other] === sets[other].length && getBit(mask, other, latent);
        if (other !== latent && (within || around)) separated = false;
        shared[other] = 0;
      }
    }
    return separated;
  }

  function assign(latent: number, set: number[]): void {
    for (const action of sets[latent]) {
      excess += over(action, -1) - over(action);
      targets[action].splice(targets[action].indexOf(latent), 1);
    }
    for (const action of set) {
      excess += over(action, 1) - over(action);
      targets[action].push(latent);
    }
    sets[latent] = set;
  }

  function findAction(wanted: (load: number) => boolean): number {
    const first = random.index(actions);
    let step = 0;
    while (step < actions && !wanted(targets[(first + step) % actions].length)) step++;
    spend(step >> 2);
    return (first + step) % actions;
  }

  /** Exchanging two actions throughout a group separates the same pairs. */
  function exchange(group: number, from: number, to: number): void {
    const [leaving, coming] = [from, to].map((action) => targets[action].filter((other) => groupOf[other] === group));
    const moved = leaving.length - coming.length;
    spend(targets[from].length + targets[to].length);
    if (moved === 0 || !accepts(costOf(from, -moved) + costOf(to, moved))) return;
    for (const latent of new Set([...leaving, ...coming])) {
      spend(sets[latent].length * targets[from].length);
      const exchanged = sets[latent].map((action) => (action === from ? to : action === to ? from : action));
      assign(latent, exchanged);
    }
  }

  while (excess > 0) {
    if (moves-- === 0) return undefined;
    spend(100);
    const from = random.uniform() < 0.5 ? findAction((load) => load > cap) : pick(sets[pick(latents)]);
    const latent = pick(targets[from]);
    const to = random.uniform() < 0.5 ? findAction((load) => load < cap) : random.index(actions);
    if (random.uniform() < 0.05) {
      exchange(groupOf[latent], from, to);
      continue;
    }
    const kind = random.uniform() < resizing ? pick(['remove', 'add', 'split'] as const) : 'move';
    const removes = kind !== 'add';
    const added = kind === 'remove' ? [] : kind === 'split' ? [...new Set([to, random.index(actions)])] : [to];
    if (added.some((action) => sets[latent].includes(action))) continue;
    if (!accepts(added.reduce((cost, action) => cost + costOf(action, 1), removes ? costOf(from, -1) : 0))) continue;
    const set = [...sets[latent].filter((action) => !removes || action !== from), ...added];
    if (staysSeparated(latent, set)) assign(latent, set);
  }
  return new Map(latents.map((latent) => [latent, sets[latent]]));
}
