import { sizeOf } from '../../math/totals.js';
import type { Span } from '../../model/model.js';
import type { Binding } from '../binding.js';
import { LIMITS } from '../limits.js';
import { elementName } from '../names.js';
import { ALREADY_REPORTED, count, Problem, quote } from '../problem.js';
import type { Index, StatementOf } from '../syntax/tree.js';
import { checkConstant } from './constants.js';
import type { Evaluator } from './evaluator.js';
import { evaluateIndices, select } from './indexing.js';
import { OnDemand, type Lazy } from './on-demand.js';
import type { Scope } from './scope.js';
import { latentsOf } from './targets.js';
import {
  combinations,
  describeShape,
  itemsOf,
  range,
  selectedShape,
  shapeOf,
  stack,
  type Selection,
  type Value,
} from './values.js';

export type Definition = StatementOf<'param' | 'let' | 'observe' | 'factor'>;

/** One element of a defined name. A name that is defined as a whole has one, without indices. */
export interface Element extends Lazy<Value> {
  readonly indices: readonly number[];
  readonly statement: Definition;
}

interface Table {
  readonly elements: Map<string, Element>;
  /** The largest index on each axis. */
  readonly extent: number[];
  /** False where an error has cost it elements. */
  complete: boolean;
}

/** Making an element costs about as much as this many operations. */
const STEPS_PER_ELEMENT = 20;

/** The values of `param`, `let`, `factor` and `observe`, each worked out once, when it is first needed. */
export class Definitions {
  private readonly entries = new Map<Binding, { table: Lazy<Table>; whole: Lazy<Value> }>();
  private readonly onDemand: OnDemand;

  constructor(private readonly evaluator: Evaluator) {
    this.onDemand = new OnDemand(evaluator.context);
  }

  hasElements({ kind, statements: [first] }: Binding): boolean {
    return kind !== 'observe' && kind !== 'local' && 'target' in first && first.target.indices.length > 0;
  }

  whole(binding: Binding, at: Span): Value {
    const { table, whole } = this.entry(binding);
    return this.onDemand.get(this.onDemand.get(table, at).elements.get('') ?? whole, at);
  }

  /** Only the elements asked for are worked out, so one element may build on others. */
  elements(binding: Binding, indices: readonly Index[], scope: Scope, at: Span): Value {
    const table = this.onDemand.get(this.entry(binding).table, at);
    const rank = table.extent.length;
    if (indices.length < rank) return select(this.evaluator, this.whole(binding, at), indices, scope, binding.name);
    const selection = evaluateIndices(
      this.evaluator,
      indices.slice(0, rank),
      scope,
      binding.name,
      table.complete ? table.extent : undefined,
    );
    return select(this.evaluator, this.gather(binding, table, selection, at), indices.slice(rank), scope, at);
  }

  /** Every element that has a value, in the order written. It reports the errors of those that nothing else uses. */
  all(binding: Binding): { element: Element; value: Value }[] {
    const get = <Result>(lazy: Lazy<Result>) =>
      this.evaluator.context.attempt(lazy.at, () => this.onDemand.get(lazy, lazy.at));
    const failed = new Set<Definition>();
    return [...(get(this.entry(binding).table)?.elements.values() ?? [])].flatMap((element) => {
      const value = failed.has(element.statement) ? undefined : get(element);
      if (value === undefined) failed.add(element.statement);
      return value === undefined ? [] : [{ element, value }];
    });
  }

  private entry(binding: Binding) {
    let entry = this.entries.get(binding);
    if (entry) return entry;
    const [name, at] = [() => binding.name.text, binding.name];
    const table: Lazy<Table> = { name, at, compute: () => this.tabulate(binding) };
    const compute = () => {
      const known = this.onDemand.get(table, at);
      if (!known.complete) throw ALREADY_REPORTED;
      const isSparse = sizeOf(known.extent) > 2 * known.elements.size + 1000;
      if (isSparse)
        throw new Problem(
          'bad-index',
          `${quote(name())} is used as a whole, but most of its elements are not defined.`,
          at,
        );
      return this.gather(
        binding,
        known,
        known.extent.map((length) => range(1, length)),
        at,
      );
    };
    this.entries.set(binding, (entry = { table, whole: { name, at, compute } }));
    return entry;
  }

  private gather(binding: Binding, table: Table, selection: Selection, at: Span): Value {
    const parts = combinations(selection).map((indices) => {
      const element = table.elements.get(indices.join());
      if (element) return this.onDemand.get(element, at);
      if (!table.complete) throw ALREADY_REPORTED;
      throw new Problem(
        'bad-index',
        `${quote(elementName(binding.name.text, indices))} is needed, but no statement defines it.`,
        at,
      );
    });
    const shape = selectedShape(selection);
    if (shape.length === 0) return parts[0];
    this.evaluator.context.spend(
      parts.reduce<number>((size, part) => size + sizeOf(shapeOf(part)), 0),
      at,
    );
    // Factors may differ in size, and only their latents matter.
    return binding.kind === 'factor' ? vector(parts.flatMap(itemsOf)) : stack(shape, parts, at);
  }

  private tabulate(binding: Binding): Table {
    const { context } = this.evaluator;
    const statements = binding.statements as Definition[];
    const extent = statements[0].target.indices.map(() => 0);
    const table: Table = { elements: new Map(), extent, complete: !binding.incomplete || extent.length === 0 };
    for (const statement of statements) {
      const added =
        !context.names.faulty.has(statement) &&
        context.attempt(statement, () => {
          this.evaluator.eachTurnOf(statement, (scope) => this.addElements(table, statement, scope));
          return true;
        });
      if (!added) table.complete = false;
    }
    return table;
  }

  private addElements({ elements, extent }: Table, statement: Definition, scope: Scope): void {
    const { context } = this.evaluator;
    const { target } = statement;
    if (target.indices.length !== extent.length) {
      const message = `${quote(target.name.text)} has ${count(extent.length, 'index', 'indices')} where it is first defined. Give it as many here.`;
      throw new Problem('bad-index', message, target);
    }
    const selection = evaluateIndices(this.evaluator, target.indices, scope, target.name);
    const size = sizeOf(selectedShape(selection));
    if (Math.max(scope.repeats, elements.size + size) > LIMITS.elements) {
      throw new Problem('too-large', `A name may be defined for at most ${count(LIMITS.elements, 'element')}.`, target);
    }
    context.spend(STEPS_PER_ELEMENT * size, target);
    const compute = () => this.compute(statement, scope);
    const shared = selection.some((axis) => typeof axis !== 'number') && {
      name: () => target.name.text,
      at: statement,
      compute,
    };
    combinations(selection).forEach((indices, position) => {
      const name = () => elementName(target.name.text, indices);
      if (elements.has(indices.join())) {
        const advice =
          statement.loops.length > 0 ? 'Give each turn of the loop its own index.' : 'Remove one of the definitions.';
        throw new Problem('duplicate-definition', `${quote(name())} is defined twice. ${advice}`, target);
      }
      const part = shared && (() => fit(this.onDemand.get(shared, target), size, target)(position));
      elements.set(indices.join(), { name, at: statement, indices, statement, compute: part || compute });
      indices.forEach((index, axis) => (extent[axis] = Math.max(extent[axis], index)));
    });
  }

  private compute(statement: Definition, scope: Scope): Value {
    const { evaluator } = this;
    const { context } = evaluator;
    if (statement.kind === 'factor') {
      const latents = statement.members.flatMap((member) =>
        latentsOf(evaluator, member, scope, 'A factor groups latents'),
      );
      return vector(latents.map((index) => context.graph.variable('latent', index)));
    }
    const value = evaluator.value(statement.value, scope);
    if (statement.kind === 'param') for (const item of itemsOf(value)) checkConstant(context, item, statement.value);
    return value;
  }
}

const vector = (items: readonly number[]): Value => ({ shape: [items.length], items });

/** Shares a value out among `size` names: an entry each, or the same number for all. */
export function fit(value: Value, size: number, at: Span): (position: number) => number {
  if (typeof value === 'number') return () => value;
  if (value.items.length === size) return (position) => value.items[position];
  const message = `The left side names ${count(size, 'element')}, but the right side is ${describeShape(value.shape)}.`;
  throw new Problem('shape-mismatch', message, at);
}
