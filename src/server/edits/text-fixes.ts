// Quick fixes that follow from the text alone.
import type { UnknownName } from '../../language/bind-names.js';
import { insertAfter, insertBefore } from '../../language/edits.js';
import { quoteName } from '../../language/names.js';
import { quote, type Fix } from '../../language/problem.js';
import type { Source } from '../../language/read-model.js';
import { ofKind } from '../../language/syntax/tree.js';
import type { Finding } from '../../model/model.js';
import { statementAt } from '../features/lookup.js';
import type { ModelFix } from '../worker/jobs.js';

export function textFixes(source: Source, finding: Finding): ModelFix[] {
  const { data, span } = finding;
  const { fix, unknown } = (data ?? {}) as { fix?: Fix; unknown?: UnknownName };
  const fixes = [
    ...(fix ? [{ title: fix.title, edits: [fix] }] : []),
    ...(unknown ? declarations(source, unknown, span.start) : []),
  ];
  return fixes.map((found) => ({ ...found, answers: finding }));
}

/** A new latent or action goes after the others, so that their order stays. */
function declarations(source: Source, { name, role, indexed }: UnknownName, offset: number): ModelFix[] {
  const { text, statements } = source;
  const statement = statementAt(source, offset)!;
  const declare = (kind: 'latent' | 'action' | 'param' | 'let', title: string, rest: string) => {
    const line = [`${kind} ${quoteName(name)}${rest}`];
    const last =
      ofKind(statements, kind).at(-1) ?? (kind === 'action' ? ofKind(statements, 'latent').at(-1) : undefined);
    const edit =
      last && last !== statement && kind !== 'let'
        ? insertAfter(text, last, line)
        : insertBefore(text, kind === 'let' ? statement : statements[0], line);
    return { title: `Declare ${quote(name)} as ${title}`, edits: [edit] };
  };
  if (role === 'function') return [declare('let', 'a function', '(x) = x')];
  const size = indexed ? `[${sizeNeeded(source, name)}]` : '';
  const mayVary = role !== 'index' && !['latent', 'action', 'param', 'graph', 'tolerance'].includes(statement.kind);
  return [
    ...(mayVary ? [declare('latent', 'a latent', size)] : []),
    ...(mayVary && role !== 'latent' && statement.kind !== 'observe' ? [declare('action', 'an action', size)] : []),
    ...((role === 'value' || role === 'index') && !indexed ? [declare('param', 'a constant', ' = 1')] : []),
  ];
}

/** The largest literal index that the name is used with, or the end of the loop that runs over it. */
function sizeNeeded(source: Source, name: string): string {
  const { text, names } = source;
  const ends = names.occurrences
    .filter((use) => use.text === name)
    .map((use) => {
      const index = /^\s*\[(?:[^\]]*\.\.)?([^\]]*)\]/.exec(text.slice(use.end, use.end + 80))?.[1].trim() ?? '1';
      const loop = statementAt(source, use.start)?.loops.find(({ variable }) => variable.text === index);
      return loop ? text.slice(loop.to.start, loop.to.end) : index;
    });
  const constant = ends.find((end) =>
    names.globals.some((binding) => binding.kind === 'param' && binding.name.text === end),
  );
  return (
    constant ?? String(ends.map(Number).reduce((most, end) => (Number.isInteger(end) ? Math.max(most, end) : most), 1))
  );
}
