// Other values for a model's constants, as a change to its text, so that whatever is saved from it stands alone.
import { InputError } from '../model/input-error.js';
import { describeKind } from './binding.js';
import { applyEdits, type Edit } from './edits.js';
import { closestName, readName } from './names.js';
import { quote } from './problem.js';
import { readSource, type Source } from './read-model.js';
import { parse } from './syntax/parse.js';
import type { Expression } from './syntax/tree.js';

/** By a `param`'s name: a number, or a constant expression such as `1/3` or `[1, 0; 0, 1]`. */
export type ParamValues = Readonly<Record<string, string | number>>;

const MOST_LISTED = 12;

/** The text with these values, and every other statement on the line where it was. Throws an `InputError`. */
export function setParams(text: string, values: ParamValues): string {
  if (Object.keys(values).length === 0) return text;
  const source = readSource(text);
  const edits = new Map<Expression, Edit>();
  for (const [name, value] of Object.entries(values)) {
    const old = valueOfParam(source, readName(name.trim()));
    const lineEnds = text.slice(old.start, old.end).replace(/[^\r\n]/g, '');
    edits.set(old, { start: old.start, end: old.end, text: oneExpression(name, String(value).trim()) + lineEnds });
  }
  return applyEdits(text, [...edits.values()]);
}

function valueOfParam({ names, statements }: Source, name: string): Expression {
  const params = names.globals.filter(({ kind }) => kind === 'param');
  const [definition] = params.find((binding) => binding.name.text === name)?.statements ?? [];
  if (definition?.kind === 'param') {
    if (definition.target.indices.length + definition.loops.length === 0) return definition.value;
    throw cannotSet(name, 'it is defined element by element.');
  }
  if (statements.some((statement) => statement.kind === 'broken' && statement.declares[0]?.text === name))
    throw cannotSet(name, "its statement has an error, which 'untangle check' shows.");
  const other = names.globals.find((binding) => binding.name.text === name);
  if (other) throw cannotSet(name, `it is ${describeKind(other)}, not a 'param'.`);
  const known = params.map((binding) => binding.name.text);
  const meant = closestName(name, known);
  const listed = `It has ${known.slice(0, MOST_LISTED).join(', ') || 'none'}${known.length > MOST_LISTED ? ' and more' : ''}.`;
  throw cannotSet(name, `the model has no such 'param'. ${meant ? `Did you mean ${quote(meant)}?` : listed}`);
}

/** The parser decides: a line end, a comment or a `for` would reach beyond the value. */
function oneExpression(name: string, value: string): string {
  const start = 'param value = ';
  const [statement] = parse(start + value).statements;
  const isWhole = statement?.kind === 'param' && statement.value.end === start.length + value.length;
  if (isWhole && !/[\r\n]/.test(value)) return value;
  const seen = quote(JSON.stringify(value).slice(1, -1));
  throw cannotSet(name, `${seen} is not one expression on one line, such as 5, 1/3 or [1, 0; 0, 1].`);
}

function cannotSet(name: string, cause: string): InputError {
  return new InputError(`Cannot set ${quote(name)}: ${cause}`, 'usage');
}
