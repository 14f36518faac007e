// How to probe the actions' effects without leaving the settings that the data hold. A derivative would mean nothing
// for a switch, or for one flag of a set of regimes.
import { range } from '../../../math/partition.js';
import type { Random } from '../../../math/random.js';
import type { Problem } from './problem.js';

export interface Contrast {
  readonly action: number;
  /** In regimes without a control, the other regime that this one is compared with. */
  readonly against?: number;
  /** Its share of one edge. */
  readonly weight: number;
  /** Turns two copies of one step's actions into the pair of settings to compare. */
  set(from: Float32Array, to: Float32Array, random: Random): void;
}

const SAMPLED = 20_000;

export function contrastsOf({ actions, driving }: Pick<Problem, 'actions' | 'driving'>): Contrast[] {
  const rows = range(actions > 0 ? Math.min(SAMPLED, driving.length / actions) : 0);
  const sorted = range(actions).map((action) =>
    Float32Array.from(rows, (row) => driving[row * actions + action]).sort(),
  );
  const [off, on] = [sorted.map((values) => values[0]), sorted.map((values) => values.at(-1)!)];
  const isFlag = (action: number) =>
    off[action] < on[action] && sorted[action].every((v) => v === off[action] || v === on[action]);
  const isOn = (row: number, flag: number) => driving[row * actions + flag] === on[flag];

  const groups: number[][] = [];
  for (const flag of range(actions).filter(isFlag)) {
    const excludes = (other: number) => !rows.some((row) => isOn(row, flag) && isOn(row, other));
    const group = groups.find((flags) => flags.every(excludes));
    if (group) group.push(flag);
    else groups.push([flag]);
  }

  const regimes = groups.flatMap((flags) => {
    const compare = (action: number, against?: number): Contrast => ({
      action,
      against,
      weight: against === undefined ? 1 : 2 / (flags.length - 1),
      set(from, to) {
        for (const flag of flags)
          [from[flag], to[flag]] = [(flag === against ? on : off)[flag], (flag === action ? on : off)[flag]];
      },
    });
    const hasControl = rows.some((row) => !flags.some((flag) => isOn(row, flag)));
    return flags.flatMap((flag, i) =>
      hasControl ? [compare(flag)] : flags.slice(0, i).map((other) => compare(flag, other)),
    );
  });

  // Any other action moves to a value that it takes in the data, not far off in rank, since actions may be correlated.
  const moves = range(actions)
    .filter((action) => !isFlag(action))
    .map((action): Contrast => {
      const values = sorted[action];
      const rankOf = (value: number, tied: boolean) => {
        let [low, high] = [0, values.length];
        while (low < high) {
          const middle = (low + high) >> 1;
          if (values[middle] < value || (tied && values[middle] === value)) low = middle + 1;
          else high = middle;
        }
        return low;
      };
      return {
        action,
        weight: 1,
        set(from, to, random) {
          const jump = random.index(values.length / 4);
          const [below, above] = [rankOf(from[action], false) - 1 - jump, rankOf(from[action], true) + jump];
          const rank = above >= values.length || (below >= 0 && random.uniform() < 0.5) ? below : above;
          to[action] = values[Math.max(0, rank)];
        },
      };
    });
  return [...moves, ...regimes];
}
