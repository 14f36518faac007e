// Type M: no latent's outputs lie within those of a latent in another factor. It reads the declared coordinates.
import type { Budget } from '../../math/budget.js';
import { Partition } from '../../math/partition.js';
import type { Verdict } from '../report.js';
import { Undecidable } from '../verdicts.js';
import { listed } from '../wording.js';
import { alignedSplit, irreducibility, type Split } from './splits.js';
import type { Survey } from './survey.js';
import type { View } from './view.js';
import { overlapsAt, type ColumnRelation, type Pair } from './type-graph.js';

const MOST_OUTPUTS_NAMED = 50;

export const NESTED_SUPPORTS: ColumnRelation = {
  claim: "No latent's outputs lie within those of a latent in another factor",
  failsByNonzero: false,
  *pairs(view, isWanted) {
    const { supports, shared } = overlapsAt(view);
    for (const [a, b, count] of shared)
      if (count === Math.min(supports[a].length, supports[b].length) && isWanted(a, b)) yield [a, b];
    for (const empty of [...supports.keys()].filter((latent) => supports[latent].length === 0)) {
      view.budget.spend(supports.length);
      for (const other of supports.keys()) {
        const pair: Pair = [Math.min(empty, other), Math.max(empty, other)];
        if (other !== empty && isWanted(...pair)) yield pair;
      }
    }
  },
  failure(survey, view, pair) {
    const { supports } = overlapsAt(view);
    const ordered = pair.toSorted((a, b) => supports[a].length - supports[b].length);
    const [inner, outer] = survey.latentNames(ordered);
    const outputs = supports[ordered[0]].map((row) => survey.outputName(row));
    return {
      reason:
        outputs.length === 0
          ? `${inner} moves no output at all.`
          : `Every output that ${inner} moves (${listed(outputs, 4)}) also changes with ${outer}.`,
      remedy: `Add an output that changes with ${inner} but not with ${outer}, or merge their factors.`,
      witness: { latents: [inner, outer], outputs: outputs.slice(0, MOST_OUTPUTS_NAMED) },
    };
  },
};

export function irreducibleM(survey: Survey, budget: Budget): Verdict {
  const { points, factors, tolerance } = survey;
  const verdict = irreducibility(survey, splitM, 'each have outputs of their own', budget, { points });
  if (verdict.status !== 'fails' || !tolerance.isSet) return verdict;
  // One entry on either side of the tolerance can make a split.
  const splits = [...survey.each(points, budget, (view) => factors.some(({ latents }) => splitM(view, latents)))];
  if (splits.every(Boolean)) return verdict;
  const count = `${splits.filter(Boolean).length} of ${splits.length} points`;
  throw new Undecidable(`A factor splits at only ${count}, which the tolerance alone may have caused.`);
}

function splitM<T>(view: View<T>, latents: readonly number[]): Split | undefined {
  const positions = new Map(latents.map((latent, position) => [latent, position]));
  const partition = new Partition(latents.length);
  for (const pair of NESTED_SUPPORTS.pairs(view, (a, b) => positions.has(a) && positions.has(b))) {
    partition.join(pair.map((latent) => positions.get(latent)!));
  }
  return alignedSplit(partition.groups(), latents.length);
}
