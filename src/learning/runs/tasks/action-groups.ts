// What values the actions take, since that decides what a learned graph identifies.
import { range } from '../../../math/partition.js';
import { formatRational } from '../../../math/rational.js';
import type { Domain, Model } from '../../../model/model.js';
import type { Observations } from '../../estimator.js';
import type { ActionGroup } from '../run-files.js';
import { LEARNED } from '../run-words.js';

/** A column with more distinct values is taken to be continuous. */
const MOST_LEVELS = 32;

export function declaredActions({ actions, regimes }: Model): ActionGroup[] {
  return actions.flatMap(({ name, domain }, index) => {
    const regime = regimes.find((regime) => regime.actions.includes(index));
    if (!regime) return { names: [name], domain: domainText(domain) };
    const names = regime.actions.map((flag) => actions[flag].name);
    return regime.actions[0] === index ? { names, domain: onehot(regime.control) } : [];
  });
}

function domainText(domain: Domain): string {
  if (domain.kind === 'finite') return `in {${domain.values.map(formatRational).join(', ')}}`;
  return domain.kind === 'real' ? '' : `in (${formatRational(domain.low)}, ${formatRational(domain.high)})`;
}

/** As the data shows them. Neighbouring flags that are never on together are one regime. */
export function observedActions({ a, actions }: Observations, header: readonly string[] = []): ActionGroup[] {
  const isUsable = new Set(header.filter((name) => name && !name.startsWith(LEARNED))).size === actions;
  const nameOf = (column: number) => (isUsable ? header[column] : `a[${column + 1}]`);
  const levels = range(actions).map((column) => {
    const seen = new Set<number>();
    for (let at = column; at < a.length && seen.size <= MOST_LEVELS; at += actions) seen.add(a[at]);
    return [...seen].sort((p, q) => p - q);
  });

  const groups: ActionGroup[] = [];
  const taken = new Uint8Array(a.length / Math.max(1, actions));
  for (let first = 0, end: number; first < actions; first = end) {
    taken.fill(0);
    const joins = (column: number) =>
      levels[column]?.join() === '0,1' && taken.every((on, row) => !on || a[row * actions + column] === 0);
    for (end = first; joins(end); end++) taken.forEach((_, row) => (taken[row] += a[row * actions + end]));
    end = Math.max(end, first + 1);
    const names = range(end - first).map((i) => nameOf(first + i));
    const values = levels[first].length > MOST_LEVELS ? '' : `in {${levels[first].map(shortest).join(', ')}}`;
    groups.push({ names, domain: names.length > 1 ? onehot(taken.includes(0)) : values });
  }
  return groups;
}

function onehot(control: boolean): string {
  return control ? 'onehot or none' : 'onehot';
}

/** The fewest digits that give this single-precision number. */
function shortest(value: number): number {
  return range(9)
    .map((digits) => Number(value.toPrecision(digits + 1)))
    .find((rounded) => Math.fround(rounded) === value)!;
}
