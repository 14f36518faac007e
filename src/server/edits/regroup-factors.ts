import type { TypeReport, Witness } from '../../analysis/report.js';
import { listed } from '../../analysis/wording.js';
import { insertAfter, replaceStatement, type Edit } from '../../language/edits.js';
import { quoteName, splitElement, writeName } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind } from '../../language/syntax/tree.js';
import { groupBy, Partition } from '../../math/partition.js';
import type { Factor, Model } from '../../model/model.js';
import { statementAt } from '../features/lookup.js';
import { keepUses } from './keep-uses.js';
import { writeLatents } from './write-variables.js';

type Groups = readonly (readonly number[])[];

/** Other ways to group the latents, by one type's finest factors: merged, split, and both. */
export function regroupings(reading: Reading, results: Partial<TypeReport>): { title: string; edits: Edit[] }[] {
  const { latents, factors } = reading.model;
  const positions = new Map(latents.map(({ name }, position) => [name, position]));
  const joined = (groups: Groups) => {
    const partition = new Partition(latents.length);
    for (const group of groups) partition.join(group);
    return partition.groups();
  };
  const declared = factors.map((factor) => factor.latents);
  // Parts that need new coordinates share latents, so they stay together.
  const finest = joined(finestParts(reading.model, results).map((part) => part.map((name) => positions.get(name)!)));
  const merged = results.independent?.status === 'fails' ? joined([...declared, ...finest]) : declared;
  const split = results.irreducible?.status === 'fails' || merged !== declared ? finest : declared;
  const seen = new Set([JSON.stringify(declared)]);
  return [merged, split].flatMap((groups) => {
    if (seen.has(JSON.stringify(groups))) return [];
    seen.add(JSON.stringify(groups));
    return regroup(reading, groups) ?? [];
  });
}

/** Where the finest factors are not known, the type's graph or a witness still gives a step towards them. */
function finestParts({ latents, factors }: Model, results: Partial<TypeReport>): readonly (readonly string[])[] {
  const known = results.finest?.map((part) => part.latents) ?? results.components;
  if (known) return known;
  const namesOf = (factor: Factor) => factor.latents.map((latent) => latents[latent].name);
  const [dependent, reducible] = [results.independent?.witness, results.irreducible?.witness];
  const isIn = (witness?: Witness) => (factor: Factor) => witness?.factors?.includes(factor.name);
  if (dependent) return [...factors.map(namesOf), factors.filter(isIn(dependent)).flatMap(namesOf)];
  if (!reducible?.parts || reducible.matrix) return factors.map(namesOf);
  return [...factors.filter((factor) => !isIn(reducible)(factor)).map(namesOf), ...reducible.parts];
}

function regroup(reading: Reading, groups: Groups): { title: string; edits: Edit[] } | undefined {
  const { model, source } = reading;
  const [wanted, present] = [groups, model.factors.map(({ latents }) => latents)].map(
    (list) => new Set(list.map(String)),
  );
  const dropped = model.factors.filter(({ latents }) => !wanted.has(String(latents)));
  const added = groups.filter((group) => !present.has(String(group)));
  const write = (group: readonly number[]) => writeLatents(reading, group);
  const statementOf = ({ span }: Factor) => statementAt(source, span.start)!;
  const rewritten = new Set(dropped.map(statementOf).filter(({ kind }) => kind === 'factor'));
  const nameFor = namer(reading, dropped);
  const newLines = added
    .filter((group) => group.length > 1)
    .map((group) => `factor ${nameFor(group)} = ${write(group)}`);

  const kept = groupBy(
    model.factors.filter(({ latents }) => wanted.has(String(latents))),
    statementOf,
  );
  const uses = keepUses(reading, rewritten);
  if (!uses) return undefined;

  // A loop's other factors are written out one by one, and the new ones take the place of the last statement.
  const edits = [...rewritten].map((statement, position) => {
    const lines = (kept.get(statement) ?? []).map(
      ({ name, latents }) => `factor ${writeName(name)} = ${write(latents)}`,
    );
    const more = position === rewritten.size - 1 ? [...newLines, ...uses.lines] : [];
    return replaceStatement(source.text, statement, [...lines, ...more]);
  });
  if (rewritten.size === 0)
    edits.push(insertAfter(source.text, ofKind(source.statements, 'latent', 'factor').at(-1)!, newLines));
  edits.push(...uses.edits);

  const names = listed(
    dropped.map(({ name }) => name),
    4,
  );
  const into = listed(
    added.map((group) => (group.length > 1 ? `{${write(group)}}` : write(group))),
    4,
  );
  const isWithin = (part: readonly number[], whole: readonly number[]) =>
    part.every((latent) => whole.includes(latent));
  if (added.every((group) => dropped.some(({ latents }) => isWithin(group, latents))))
    return { title: `Split ${names} into ${into}`, edits };
  if (!dropped.every(({ latents }) => added.some((group) => isWithin(latents, group))))
    return { title: `Regroup ${names} as ${into}`, edits };
  return { title: `Merge ${names} into ${added.length === 1 ? 'one factor' : into}`, edits };
}

/** Names a new factor after those that it comes from: `ball_arm` or `s_1_2`, and for parts `ball_1` and `ball_2`. */
function namer({ source }: Reading, dropped: readonly Factor[]): (group: readonly number[]) => string {
  const taken = new Set(source.names.occurrences.map(({ text }) => text));
  return (group) => {
    const members = new Set(group);
    const origins = dropped.filter(({ latents }) => latents.some((latent) => members.has(latent)));
    const words = origins.flatMap(({ name }) => {
      const element = splitElement(name);
      return element ? [element.array, ...element.indices] : name;
    });
    const stem = origins.length > 3 ? 'group' : [...new Set(words)].join('_');
    let name = stem;
    for (let number = 1; taken.has(name); number++) name = `${stem}_${number}`;
    taken.add(name);
    return quoteName(name);
  };
}
