// A generator's derivatives at one point, each computed once. Knows no condition, and chooses no points.
import type { Arithmetic } from '../../math/arithmetic/arithmetic.js';
import { keepEntries, type Column } from '../../math/arithmetic/columns.js';
import type { Budget } from '../../math/budget.js';
import { range } from '../../math/partition.js';
import type { Point } from '../../model/evaluator.js';
import type { GeneratorSource, Partial } from './generator-source.js';
import type { Tolerance } from './tolerance.js';

/** The generator at one point, in one arithmetic. */
export interface View<T> {
  readonly field: Arithmetic<T>;
  readonly budget: Budget;
  readonly point: Point;
  readonly tolerance: Tolerance;
  /** Without the entries that the tolerance counts as zero. */
  columns(partials: readonly Partial[]): Column<T>[];
  /** One column for each latent. */
  jacobian(): Column<T>[];
  /** The same before any tolerance. */
  rawJacobian(): Column<T>[];
  /** Computes once for this point and arithmetic. */
  remember<R>(key: string, compute: () => R): R;
}

export class Views {
  private readonly memories = new Map<unknown, Map<Point, Map<string, { value: unknown; beliefs: number }>>>();

  constructor(
    private readonly source: GeneratorSource,
    private readonly tolerance: Tolerance,
    private readonly latents: number,
  ) {}

  at<T>(field: Arithmetic<T>, point: Point, budget: Budget): View<T> {
    const { source, tolerance } = this;
    const { meter } = source.ladder;
    if (!this.memories.has(field)) this.memories.set(field, new Map());
    const memories = this.memories.get(field)!;
    if (!memories.has(point)) memories.set(point, new Map());
    const memory = memories.get(point)!;
    const remember = <R>(key: string, compute: () => R): R => {
      const before = meter.beliefs;
      if (!memory.has(key)) memory.set(key, { value: compute(), beliefs: meter.beliefs - before });
      // What was taken on trust the first time is taken on trust again.
      meter.beliefs = before + memory.get(key)!.beliefs;
      return memory.get(key)!.value as R;
    };
    const evaluate = (partials: readonly Partial[]) =>
      source
        .columns(field, point, partials, budget)
        .map((column) => keepEntries(column, (value) => value !== field.zero));
    const firstOrder = range(this.latents).map((latent) => [latent]);
    const rawJacobian = () => remember('raw', () => evaluate(firstOrder));
    const columns = (partials: readonly Partial[]) => {
      // A network shares work between the derivatives of one call.
      const missing = partials.filter((partial) => partial.length > 1 && !memory.has(partial.join()));
      const fresh = new Map((missing.length > 0 ? evaluate(missing) : []).map((column, i) => [missing[i], column]));
      return partials.map((partial) =>
        remember(partial.join(), () =>
          tolerance.apply(field, partial, fresh.get(partial) ?? rawJacobian()[partial[0]], rawJacobian),
        ),
      );
    };
    return {
      field,
      budget,
      point,
      tolerance,
      columns,
      rawJacobian,
      remember,
      jacobian: () => remember('jacobian', () => tolerance.applyToJacobian(field, rawJacobian(), budget)),
    };
  }
}
