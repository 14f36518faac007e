import { formatRational } from '../../math/rational.js';
import type { EdgeGroup, Span } from '../../model/model.js';
import { describeKind } from '../binding.js';
import { ALREADY_REPORTED, count, Problem, quote, replaceWith, spanOf } from '../problem.js';
import type { StatementOf } from '../syntax/tree.js';
import { constantOf } from './constants.js';
import type { Declarations } from './declarations.js';
import type { Evaluator } from './evaluator.js';
import { withoutHeader } from './header-row.js';
import type { Label } from './labels.js';
import { TOP } from './scope.js';
import { latentsOf, variablesOf } from './targets.js';
import { describeShape, itemsOf, sameList, shapeOf } from './values.js';

type Kind = EdgeGroup['kind'];
interface GrowingGroup extends EdgeGroup {
  readonly parents: number[];
  readonly children: number[];
}

const STEPS_PER_GROUP = 30;

/** Turns that share their parents or their children become one group, so a dense double loop stays small. */
export function resolveArrows(evaluator: Evaluator, statement: StatementOf<'edge'>): EdgeGroup[] {
  const span = spanOf(statement);
  const groups: GrowingGroup[] = [];
  const latest: Partial<Record<Kind, GrowingGroup>> = {};
  const add = (kind: Kind, parents: number[], children: number[]) => {
    const last = latest[kind];
    if (parents.length === 0 || children.length === 0) return;
    if (last && sameList(last.children, children)) for (const parent of parents) last.parents.push(parent);
    else if (last && sameList(last.parents, parents)) for (const child of children) last.children.push(child);
    else {
      evaluator.context.spend(STEPS_PER_GROUP, statement);
      groups.push((latest[kind] = { kind, parents, children: [...children], exhaustive: false, span }));
    }
  };
  let turns = 0;
  evaluator.eachTurnOf(statement, (scope) => {
    const [latents, actions, children]: number[][] = [[], [], []];
    for (const target of statement.parents) {
      for (const { kind, index } of variablesOf(evaluator, target, scope, 'An edge starts at a latent or an action')) {
        (kind === 'latent' ? latents : actions).push(index);
      }
    }
    for (const target of statement.children) {
      for (const child of latentsOf(evaluator, target, scope, 'An edge ends at a latent')) children.push(child);
    }
    add('time', latents, children);
    add('action', actions, children);
    turns++;
  });
  if (turns > 0 && groups.length === 0) {
    evaluator.context.warn(
      'no-effect',
      'This gives no edge, because a range in it is empty. A range counts upwards.',
      statement,
    );
  }
  return groups.map((group) => ({
    ...group,
    parents: [...new Set(group.parents)],
    children: [...new Set(group.children)],
  }));
}

export function resolveGraph(
  evaluator: Evaluator,
  statement: StatementOf<'graph'>,
  declared: Declarations,
): EdgeGroup[] {
  const { context } = evaluator;
  const { of: kind, value: at } = statement;
  const given = evaluator.value(at, TOP);
  if (!declared.complete) throw ALREADY_REPORTED;
  const parentKind = kind === 'time' ? 'latent' : 'action';
  const [rows, columns] = [declared.latents.length, (kind === 'time' ? declared.latents : declared.actions).length];
  const value = withoutHeader(given, at, rows, columns);
  const [shape, items] = [shapeOf(value), itemsOf(value)];
  const wrap = (name: string) =>
    replaceWith(at, `${name}(${context.text.slice(at.start, at.end)})`, `Wrap in ${name}(...)`);
  if (typeof value !== 'number' && value.labels) {
    checkLabels(evaluator, value.labels.rows, 'latent', `The rows of ${quote(value.labels.path)}`, at);
    checkLabels(evaluator, value.labels.columns, parentKind, `The columns of ${quote(value.labels.path)}`, at);
  }
  const isFlat = shape.length < 2 && (rows === 1 || columns === 1) && items.length === rows * columns;
  if (!isFlat && !sameList(shape, [rows, columns])) {
    const isTransposed = sameList(shape, [columns, rows]);
    const message = `'graph ${kind}' needs a row for each latent and a column for each ${parentKind}, so ${rows} × ${columns}, but this is ${describeShape(shape)}.${isTransposed ? ' If its rows are the parents, use transpose(...).' : ''}`;
    throw new Problem('shape-mismatch', message, at, isTransposed ? wrap('transpose') : undefined);
  }
  const span = spanOf(statement);
  return declared.latents.map((_, row) => {
    const parents: number[] = [];
    for (let column = 0; column < columns; column++) {
      const item = items[row * columns + column];
      if (item === context.graph.one) parents.push(column);
      else if (item !== context.graph.zero) {
        const entry = formatRational(constantOf(context, item, at));
        const message = `A graph holds only 0 and 1, but row ${row + 1}, column ${column + 1} is ${entry}. If every weight that is not zero is an edge, use nonzero(...).`;
        throw new Problem('bad-graph', message, at, wrap('nonzero'));
      }
    }
    return { kind, parents, children: [row], exhaustive: true, span };
  });
}

/** Names that have nothing to do with the model's, such as 0, 1, 2, leave the order as it is. Else all must fit. */
function checkLabels(
  evaluator: Evaluator,
  labels: readonly Label[] | undefined,
  kind: string,
  side: string,
  at: Span,
): void {
  if (!labels?.some((label) => label.binding)) return;
  const fail = (seen: string) =>
    new Problem('label-mismatch', `${side} are matched to ${kind}s by name, but ${seen}`, at);
  const places = new Set<string>();
  const counts = new Map<NonNullable<Label['binding']>, number>();
  for (const { text, binding, place } of labels) {
    if (!binding) throw fail(`${quote(text)} is not declared. Use the same names in the file and in the model.`);
    if (binding.kind !== kind)
      throw fail(
        `${quote(text)} is ${describeKind(binding)}. Rows are children; transpose(...) serves the other convention.`,
      );
    if (places.has(place.join())) throw fail(`${quote(text)} comes twice.`);
    places.add(place.join());
    counts.set(binding, (counts.get(binding) ?? 0) + 1);
  }
  for (const [binding, seen] of counts) {
    const size = itemsOf(evaluator.global(binding, at)).length;
    if (seen !== size)
      throw fail(`${quote(binding.name.text)} has ${count(size, 'element')} and the file has ${seen}.`);
  }
}
