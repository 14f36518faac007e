// A split of some latents' space into independent parts: as the witness that a factor is reducible, and as the finest factors.
import { subtractProduct } from '../../math/arithmetic/arithmetic.js';
import { UNCHECKED } from '../../math/arithmetic/unchecked.js';
import type { Budget } from '../../math/budget.js';
import { range } from '../../math/partition.js';
import type { Factor } from '../../model/model.js';
import type { FinestFactor, Verdict } from '../report.js';
import { attempt, proved } from '../verdicts.js';
import { combinationText, listed, rounded } from '../wording.js';
import type { Condition, Failure, Survey } from './survey.js';
import type { View } from './view.js';

/** Each part is a list of directions, and each direction has a number for each of the latents. */
export type Split = readonly (readonly (readonly number[])[])[];

/** The finest split of the latents at a point, or `undefined` if they do not split. */
export type Splitter = <T>(view: View<T>, latents: readonly number[]) => Split | undefined;

/** Numbers this far below a direction's largest are rounding noise. */
const NOISE = 1e-8;
/** The finest factors are advice, and not worth a dense elimination beyond this size. */
const MOST_LATENTS_SPLIT = 40;

/** For the types under which a single latent never splits. `how` completes "it splits into parts that …". */
export function irreducibility(
  survey: Survey,
  splitter: Splitter,
  how: string,
  budget: Budget,
  options: Partial<Condition> = {},
): Verdict {
  const wide = survey.factors.filter(({ latents }) => latents.length > 1);
  if (wide.length === 0) return proved('Every factor is a single latent.');
  const failureAt = <T>(view: View<T>) => {
    for (const factor of wide) {
      const split = splitter(view, factor.latents);
      if (split) return splitFailure(survey, factor, split, how);
    }
    return undefined;
  };
  return survey.everywhere(
    { claim: `No factor splits into parts that ${how}`, points: survey.fewPoints, failureAt, ...options },
    budget,
  );
}

export function splitFailure(survey: Survey, factor: Factor, split: Split, how: string): Failure {
  const names = survey.latentNames(factor.latents);
  const parts = tidy(split);
  const texts = parts.map((part) => part.map((direction) => combinationText(direction, names)));
  const reason = `${factor.name} splits into parts that ${how}: ${listed(
    texts.map((part) => `{${part.join(', ')}}`),
    4,
  )}.`;
  const witness = { factors: [factor.name], latents: names, parts: texts };
  if (parts.every(isAligned)) return { reason, witness, remedy: 'Declare the parts as factors of their own.' };
  const columns = parts.flatMap((part, p) =>
    part.map((_, k) => `${String.fromCharCode(117 + (p % 6))}${p < 6 ? '' : p}${part.length > 1 ? `.${k + 1}` : ''}`),
  );
  let next = 0;
  const matrix = {
    caption: `A basis of ${factor.name} in which it splits.`,
    rows: names,
    columns,
    values: names.map((_, i) => parts.flat().map((direction) => direction[i])),
  };
  return {
    reason,
    witness: { ...witness, matrix, parts: parts.map((part) => part.map(() => columns[next++])) },
    remedy:
      'Write the generator in those directions and declare them as factors, or add an output that ties them together.',
  };
}

/** The `groups` of latents, each split further where the splitter can. `undefined` if that could not be worked out. */
export function finestFactors(
  survey: Survey,
  groups: readonly (readonly number[])[],
  splitter: Splitter | undefined,
  budget: Budget,
): FinestFactor[] | undefined {
  const points = survey.fewPoints.filter((point) => point !== survey.origin);
  const refine = (latents: readonly number[]): FinestFactor[] => {
    const names = survey.latentNames(latents);
    const splits: Split[] = [];
    for (const split of splitter && latents.length > 1
      ? survey.each(points, budget, (view) => splitter(view, latents))
      : []) {
      if (!split) return [{ latents: names }];
      splits.push(tidy(split));
    }
    if (splits.length === 0) return [{ latents: names }];
    const signature = (split: Split) =>
      split.map((part) => part.map((direction) => combinationText(direction, names)).join()).join(';');
    const isLocal = splits.some((split) => signature(split) !== signature(splits[0]));
    return splits[0].map((part) => ({
      latents: names.filter((_, i) => part.some((direction) => direction[i] !== 0)),
      ...(splits[0].every(isAligned) ? {} : { directions: part.map((direction) => combinationText(direction, names)) }),
      ...(isLocal ? { local: true as const } : {}),
    }));
  };
  if (splitter && groups.some(({ length }) => length > MOST_LATENTS_SPLIT)) return undefined;
  return attempt<FinestFactor[] | undefined>(
    () => groups.flatMap(refine),
    () => undefined,
  );
}

/** The split into these groups of coordinates. */
export function alignedSplit(groups: readonly (readonly number[])[], size: number): Split | undefined {
  return groups.length < 2
    ? undefined
    : groups.map((group) => group.map((position) => range(size).map((i) => Number(i === position))));
}

/** The one basis of the span in reduced echelon form, so that equal spans read the same and coordinates show as such. */
export function canonicalBasis(directions: readonly (readonly number[])[]): number[][] {
  const largest = Math.max(...directions.map((direction) => Math.max(...direction.map(Math.abs))));
  let rest = directions.map((direction) => direction.map((entry) => entry / largest));
  let basis: number[][] = [];
  for (let column = 0; column < directions[0].length && rest.length > 0; column++) {
    const best = rest.reduce((a, b) => (Math.abs(b[column]) > Math.abs(a[column]) ? b : a));
    if (Math.abs(best[column]) < NOISE) continue;
    const unit = best.map((entry, i) => (i < column ? 0 : entry / best[column]));
    const clear = (row: number[]) => row.map((entry, i) => subtractProduct(UNCHECKED, entry, row[column], unit[i]));
    rest = rest.filter((row) => row !== best).map(clear);
    basis = [...basis.map(clear), unit];
  }
  return basis;
}

function tidy(split: Split): Split {
  const leading = (part: Split[number]) => part[0].findIndex((entry) => entry !== 0);
  const readable = (part: Split[number]) => {
    const basis = part.length > 1 ? canonicalBasis(part) : part;
    return (basis.length === part.length ? basis : part).map((direction) => direction.map((entry) => rounded(entry)));
  };
  return split.map(readable).sort((a, b) => leading(a) - leading(b) || (a.join() < b.join() ? -1 : 1));
}

function isAligned(part: Split[number]): boolean {
  return part.every((direction) => direction.filter((entry) => entry !== 0).length === 1);
}
