// Latents whose only parents are finite actions can take few values, whatever their mechanisms are. Counting those
// refutes variability without any `next`.
import { onesInRow } from '../../math/bit-matrix.js';
import type { Budget } from '../../math/budget.js';
import { groupBy, groupsSharingMembers } from '../../math/partition.js';
import type { Variable } from '../../model/expression-graph.js';
import { MOST_SETTINGS } from '../probe.js';
import type { Workbench } from '../workbench.js';
import type { ModelGraph } from './edges.js';

/** Latents whose means are functions of these finite actions at the last step, and of nothing else. */
export interface FiniteGroup {
  readonly latents: readonly number[];
  readonly actions: readonly number[];
  /** The actions' allowed values, one list for each setting. */
  readonly settings: readonly (readonly number[])[];
}

/** Among the given latents: for each set of parents, all latents that have no others; then each connected whole. */
export function* finiteGroups(
  bench: Workbench,
  graph: ModelGraph,
  among: Iterable<number>,
  budget: Budget,
): Generator<FiniteGroup> {
  const { model } = bench;
  const members = [...among]
    .filter((latent) => onesInRow(graph.time, latent).length === 0)
    .filter((latent) => bench.graph.variablesOf(graph.parents[latent] ?? []).every(({ lag }) => lag === 1))
    .map((latent) => ({ latent, parents: onesInRow(graph.action, latent) }))
    .filter(({ parents }) => parents.every((action) => model.actions[action].domain.kind === 'finite'));
  const flag = (index: number): Variable => ({ kind: 'action', index, lag: 1 });
  const cells = members.map(({ parents }) => parents.map((action) => bench.space.cellKey(flag(action))));
  for (const positions of groupsSharingMembers(cells)) {
    const whole = positions.map((position) => members[position]);
    const parentSets = [...groupBy(whole, ({ parents }) => parents.join()).values()].map(([{ parents }]) => parents);
    for (const actions of [...parentSets, [...new Set(parentSets.flat())]]) {
      budget.spend(whole.length * actions.length);
      const latents = whole
        .filter(({ parents }) => parents.every((parent) => actions.includes(parent)))
        .map(({ latent }) => latent);
      // A lone latent fails only with a single setting, and listing a large regime for each of its flags would be slow.
      const all = bench.space.sampler(actions.map(flag)).settings(latents.length > 1 ? MOST_SETTINGS : 1);
      if (!all) continue;
      budget.spend(all.length * all[0]?.length || 1);
      const distinct = groupBy(
        all.map((point) => [...point.subarray(0, actions.length)]),
        (setting) => setting.join(),
      );
      yield { latents, actions, settings: [...distinct.values()].map(([setting]) => setting) };
    }
  }
}
