import type { Edit } from '../../language/edits.js';
import { writeName } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind, type Name, type Statement, type Target } from '../../language/syntax/tree.js';
import { statementAt } from '../features/lookup.js';
import { writeLatents, writeVariables } from './write-variables.js';

/**
 * Keeps the meaning of all that names the factors of these statements, which are about to go. A plain list names the
 * latents instead. Where a loop or an expression needs the name, it lives on as a `let`.
 */
export function keepUses(
  reading: Reading,
  statements: ReadonlySet<Statement>,
): { edits: Edit[]; lines: string[] } | undefined {
  const { source } = reading;
  const [edits, lines]: [Edit[], string[]] = [[], []];
  for (const binding of new Set(ofKind([...statements], 'factor').map(({ target }) => target.name.binding!))) {
    const declarations = ofKind(binding.statements, 'factor').map(({ target }) => target);
    const uses = binding.uses.filter((use) => !declarations.some(({ name }) => name === use));
    const targetAt = (use: Name) => {
      const statement = statementAt(source, use.start)!;
      return (statements.has(statement) ? [] : plainTargetsOf(statement)).find(({ name }) => name === use) ?? [];
    };
    const targets = uses.flatMap(targetAt);
    if (targets.length === uses.length) {
      for (const target of targets)
        edits.push({
          start: target.start,
          end: target.end,
          text: writeVariables(reading, reading.variablesOf(target)),
        });
      continue;
    }
    // Several factors together are one long vector, but several elements of a `let` are a matrix.
    const takesOne = (use: Name) => /^\s*\[[^[\].:]*\]/.test(source.text.slice(use.end));
    const isArray = declarations[0].indices.length > 0;
    if (isArray && !uses.every((use) => takesOne(use) || targets.some(({ name }) => name === use))) return undefined;
    for (const { name, latents } of reading.membersOf(binding))
      lines.push(`let ${writeName(name)} = ${writeVector(reading, latents)}`);
  }
  return { edits, lines };
}

function plainTargetsOf(statement: Statement): readonly Target[] {
  if (statement.loops.length > 0) return [];
  if (statement.kind === 'edge') return [...statement.parents, ...statement.children];
  return 'targets' in statement ? statement.targets : [];
}

function writeVector(reading: Reading, latents: readonly number[]): string {
  const list = writeLatents(reading, latents);
  const isSlice = latents.length > 1 && !list.includes(',');
  return isSlice ? list : `[${latents.map((latent) => writeLatents(reading, [latent])).join(', ')}]`;
}
