import { applyEdits, type Edit } from '../../language/edits.js';
import { quoteName, readName } from '../../language/names.js';
import { quote } from '../../language/problem.js';
import { readSource, type Source } from '../../language/read-model.js';
import type { Binding } from '../../language/binding.js';
import type { Fact } from '../worker/facts.js';

/** The edits, or the reason why not. A name that needs backticks gets them. */
export function rename(source: Source, binding: Binding, typed: string, fact?: Fact): Edit[] | string {
  const trimmed = typed.trim();
  const name = /^`.*`$/.test(trimmed) ? readName(trimmed) : trimmed.normalize();
  if (name === '') return 'A name cannot be empty.';
  if (!source.complete) return 'This file has too many errors for its names to be found.';
  if (fact?.namedIn) {
    const cause = `The rows or columns of ${quote(fact.namedIn)} are matched to ${quote(binding.name.text)} by name`;
    return `${cause}, so renaming it only here could change the model. Edit both by hand.`;
  }
  const edits = binding.uses.map(({ start, end }) => ({ start, end, text: quoteName(name) }));
  if (meanings(readSource(applyEdits(source.text, edits))) === meanings(source)) return edits;
  return `${quote(name)} already means something else in this model. Choose another name.`;
}

/** Which names stand for the same thing. If a renaming keeps that, it has neither hidden nor captured any. */
function meanings({ names }: Source): string {
  const numbers = new Map<Binding | undefined, number>([[undefined, 0]]);
  for (const { binding } of names.occurrences) if (!numbers.has(binding)) numbers.set(binding, numbers.size);
  return names.occurrences.map(({ binding }) => numbers.get(binding)).join();
}
