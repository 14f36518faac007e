import { elementName, quoteName } from '../../language/names.js';
import { lookUp } from '../../language/resolve/scope.js';
import { latentsOf } from '../../language/resolve/targets.js';
import { isLine, shapeOf } from '../../language/resolve/values.js';
import { ofKind, type StatementOf } from '../../language/syntax/tree.js';
import { range } from '../../math/partition.js';
import type { Draft } from './draft.js';

/** What one turn of a statement's loops gains. */
interface Turn {
  readonly loopValues: readonly number[];
  /** `0` where it gains nothing. */
  readonly addend: string;
}

/** Adds a term to the `next` of some latents. A statement that covers several latents reads its terms from a `let`. */
export function extendMechanisms(draft: Draft, terms: ReadonlyMap<number, string>): void {
  for (const statement of ofKind(draft.reading.source.statements, 'next')) {
    const turns = turnsOf(draft, statement, terms);
    if (turns.every(({ addend }) => addend === '0')) continue;
    const isSingle = turns.length === 1 && !turns[0].addend.startsWith('[');
    draft.append(statement.value, ` + ${isSingle ? turns[0].addend : define(draft, statement, turns)}`);
  }
}

function turnsOf({ evaluator }: Draft, statement: StatementOf<'next'>, terms: ReadonlyMap<number, string>): Turn[] {
  const turns: Turn[] = [];
  evaluator.eachTurnOf(statement, (scope) => {
    const latents = statement.targets.flatMap((target) => latentsOf(evaluator, target, scope, ''));
    const entries = latents.map((latent) => terms.get(latent) ?? '0');
    const isArray = entries.length > 1 && latents.some((latent) => terms.has(latent));
    turns.push({
      loopValues: statement.loops.map((loop) => lookUp(scope, loop.variable.binding)!.whole!),
      addend: isArray ? arrayText(entries, shapeOf(evaluator.value(statement.value, scope))) : (entries[0] ?? '0'),
    });
  });
  return turns;
}

/** A vector pairs with a number, a row or a column; anything else needs its own shape. */
function arrayText(entries: readonly string[], shape: readonly number[]): string {
  const nested = (items: readonly string[], [length, ...inner]: readonly number[]): string => {
    const size = items.length / length;
    const part = (k: number) => nested(items.slice(k * size, (k + 1) * size), inner);
    return `[${(inner.length === 0 ? items : range(length).map(part)).join(', ')}]`;
  };
  if (shape.length > 1 && !isLine(shape)) return nested(entries, shape);
  const line = `[${entries.join(', ')}]`;
  return line.length <= 80 ? line : `[\n  ${entries.join(',\n  ')}\n]`;
}

/** Writes a `let` with an element for each turn, and gives the expression that reads it within the statement. */
function define(draft: Draft, { loops }: StatementOf<'next'>, turns: readonly Turn[]): string {
  const name = draft.freshName('effect');
  // Indices start at 1, and loops need not.
  const shifts = loops.map((_, k) => turns.reduce((shift, turn) => Math.max(shift, 1 - turn.loopValues[k]), 0));
  const indicesOf = (turn: Turn) => turn.loopValues.map((value, k) => value + shifts[k]);
  for (let first = 0, last = 0; first < turns.length; first = ++last) {
    const row = (turn: Turn) => turn.loopValues.slice(0, -1).join();
    const continuesZeros = (turn?: Turn) => turn?.addend === '0' && row(turn) === row(turns[first]);
    while (continuesZeros(turns[last]) && continuesZeros(turns[last + 1])) last++;
    const indices: (number | string)[] = indicesOf(turns[first]);
    if (last > first) indices.push(`${indices.pop()}..${indicesOf(turns[last]).at(-1)}`);
    draft.lines.push(`let ${elementName(name, indices)} = ${turns[first].addend}`);
  }
  const indices = loops.map(({ variable }, k) => quoteName(variable.text) + (shifts[k] > 0 ? ` + ${shifts[k]}` : ''));
  return elementName(name, indices);
}
