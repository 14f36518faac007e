// The generator's derivatives, whether it is written as expressions or is a trained network.
import type { Arithmetic } from '../../math/arithmetic/arithmetic.js';
import { Ladder } from '../../math/arithmetic/ladder.js';
import type { Budget } from '../../math/budget.js';
import { ifEvaluable, type Point } from '../../model/evaluator.js';
import { expandsToZero } from '../../model/expansion.js';
import { Op, type NodeId } from '../../model/expression-graph.js';
import type { ExpressionGenerator, NetworkGenerator } from '../../model/model.js';
import type { Workbench } from '../workbench.js';
import type { Column } from '../../math/arithmetic/columns.js';

/** The latents that a derivative is taken along, in increasing order and with repeats. */
export type Partial = readonly number[];

export interface GeneratorSource {
  readonly ladder: Ladder;
  readonly isPiecewise: boolean;
  /** Whether a point costs so much that few are looked at. */
  readonly isLarge: boolean;
  /** The latents along which this derivative may still change. */
  dependencies(partial: Partial, budget: Budget): Iterable<number>;
  /** A point's first values are the latents, in order. */
  columns<T>(field: Arithmetic<T>, point: Point, partials: readonly Partial[], budget: Budget): Column<T>[];
  /** What is known from the formulas. A network has none. */
  readonly symbolic?: ExpressionSource;
}

export function sourceOf(bench: Workbench): GeneratorSource {
  const generator = bench.model.generator!;
  return generator.kind === 'network' ? networkSource(generator) : new ExpressionSource(bench, generator);
}

/** The derivatives of an order that are not known to vanish, made as they are asked for. */
export function* partialsOf(
  source: GeneratorSource,
  order: number,
  budget: Budget,
  start: Partial = [],
): Generator<Partial> {
  budget.spend(20);
  if (start.length === order) {
    yield start;
    return;
  }
  const latents = [...source.dependencies(start, budget)].filter((latent) => latent >= (start.at(-1) ?? 0));
  for (const latent of latents.sort((a, b) => a - b)) yield* partialsOf(source, order, budget, [...start, latent]);
}

const LARGE_NODES = 4000;
const LARGE_OUTPUTS = 400;

class ExpressionSource implements GeneratorSource {
  readonly symbolic = this;
  readonly ladder: Ladder;
  readonly isPiecewise: boolean;
  /** Whether it is free of divisions, and so of poles and jumps. */
  readonly isContinuous: boolean;
  readonly isLarge: boolean;
  private readonly known = new Map<string, Column<NodeId>>();
  /** For each derivative, the positions in its column that mention each latent. */
  private readonly mentions = new Map<string, Map<number, number[]>>();

  constructor(
    private readonly bench: Workbench,
    readonly generator: ExpressionGenerator,
  ) {
    const { outputs } = generator;
    const operations = bench.graph.reachableFrom(outputs).map((id) => bench.graph.op(id));
    this.ladder = bench.ladder;
    this.isPiecewise = operations.includes(Op.gate);
    this.isContinuous = !operations.includes(Op.divide);
    this.isLarge = operations.length > LARGE_NODES || outputs.length > LARGE_OUTPUTS;
    this.known.set('', { rows: [...outputs.keys()], values: outputs });
  }

  /** The entries of a derivative that are not zero by structure. */
  nodes(partial: Partial, budget: Budget): Column<NodeId> {
    const key = partial.join();
    if (!this.known.has(key)) {
      const { graph, derivatives } = this.bench;
      const [before, latent] = [partial.slice(0, -1), partial[partial.length - 1]];
      const [parent, variable] = [this.nodes(before, budget), graph.variable('latent', latent)];
      const entries = (this.mentionsIn(before, budget).get(latent) ?? [])
        .map((position) => ({
          row: parent.rows[position],
          node: derivatives.of(parent.values[position], variable, budget),
        }))
        .filter(({ node }) => node !== graph.zero);
      this.known.set(key, { rows: entries.map(({ row }) => row), values: entries.map(({ node }) => node) });
    }
    return this.known.get(key)!;
  }

  /** The same without those that multiply out to zero. */
  unprovedNodes(partial: Partial, budget: Budget): Column<NodeId> {
    const { rows, values } = this.nodes(partial, budget);
    const kept = [...rows.keys()].filter((i) => this.isLarge || !expandsToZero(this.bench.graph, values[i], budget));
    return { rows: kept.map((i) => rows[i]), values: kept.map((i) => values[i]) };
  }

  dependencies(partial: Partial, budget: Budget): Iterable<number> {
    return this.mentionsIn(partial, budget).keys();
  }

  columns<T>(field: Arithmetic<T>, point: Point, partials: readonly Partial[], budget: Budget): Column<T>[] {
    return partials.map((partial) => {
      const { rows, values } = this.nodes(partial, budget);
      const evaluator = this.bench.evaluate(field, point);
      budget.spend(rows.length);
      return { rows, values: values.map((node) => evaluator.value(node)) };
    });
  }

  /** Whether the generator is smooth at the point: not at a kink, and with all its slopes. */
  isSmoothAt(point: Point, budget: Budget): boolean {
    return this.ladder.inDoubles(budget, (field) => {
      const columns = ifEvaluable(() => this.columns(field, point, [[], ...partialsOf(this, 1, budget)], budget));
      return columns !== undefined && !this.bench.evaluate(field, point).metSingularity;
    });
  }

  private mentionsIn(partial: Partial, budget: Budget): Map<number, number[]> {
    const key = partial.join();
    if (!this.mentions.has(key)) {
      const mentions = new Map<number, number[]>();
      this.nodes(partial, budget).values.forEach((node, position) => {
        for (const variable of this.bench.derivatives.variablesIn(node)) {
          const { index } = this.bench.graph.variableAt(variable)!;
          if (!mentions.has(index)) mentions.set(index, []);
          mentions.get(index)!.push(position);
          budget.spend();
        }
      });
      this.mentions.set(key, mentions);
    }
    return this.mentions.get(key)!;
  }
}

function networkSource({ network, inputs, outputNames }: NetworkGenerator): GeneratorSource {
  const rows = [...outputNames.keys()];
  /** A latent that feeds several inputs has a derivative that sums over them; one that feeds none has no terms. */
  const termsOf = (partial: Partial): number[][] =>
    partial.reduce<number[][]>(
      (terms, latent) =>
        terms.flatMap((term) =>
          inputs.flatMap((fed, input) => (fed === latent ? [[...term, input].sort((a, b) => a - b)] : [])),
        ),
      [[]],
    );
  return {
    ladder: new Ladder(),
    isPiecewise: network.piecewise,
    isLarge: true,
    dependencies: () => new Set(inputs),
    columns(field, point, partials, budget) {
      const terms = partials.map(termsOf);
      const input = inputs.map((latent) => point.values[latent]);
      // Its loops run on typed arrays, many times faster than one operation of an arithmetic.
      const results = network.derivatives(input, terms.flat(), (steps) => budget.spend(steps / 20));
      return terms.map((own) => {
        const parts = results.splice(0, own.length);
        const entry = (row: number) =>
          parts.reduce(
            (sum, { values, errors }) => field.add(sum, field.measured(values[row], errors[row])),
            field.zero,
          );
        return { rows, values: rows.map(entry) };
      });
    },
  };
}
