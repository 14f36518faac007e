import type { Arithmetic } from '../math/arithmetic/arithmetic.js';
import { Ladder } from '../math/arithmetic/ladder.js';
import { toScaledNumber, type Rational } from '../math/rational.js';
import { Derivatives } from '../model/derivatives.js';
import { Evaluator, type Point } from '../model/evaluator.js';
import type { ExpressionGraph } from '../model/expression-graph.js';
import { variableName } from '../model/formula.js';
import type { Model } from '../model/model.js';
import { Space } from '../model/sampling.js';

/** The tools that one check of one model shares. Knows no condition of either theory. */
export class Workbench {
  readonly graph: ExpressionGraph;
  readonly derivatives: Derivatives;
  readonly space: Space;
  readonly ladder: Ladder;
  private readonly evaluators = new Map<unknown, Evaluator<unknown>>();

  constructor(
    readonly model: Model,
    readonly seed: number,
  ) {
    this.graph = model.expressions;
    this.derivatives = new Derivatives(this.graph);
    this.space = new Space(model);
    this.ladder = new Ladder(decadesFromOne(model));
  }

  evaluate<T>(field: Arithmetic<T>, point: Point): Evaluator<T> {
    if (!this.evaluators.has(field)) this.evaluators.set(field, new Evaluator(this.model, field));
    return (this.evaluators.get(field) as Evaluator<T>).at(point);
  }

  /** The point in the user's names. */
  describe({ variables, values }: Point): Record<string, number> {
    return Object.fromEntries(variables.map((variable, i) => [variableName(this.model, variable), values[i]]));
  }
}

/** How many powers of ten the model's most extreme constant or domain lies from 1. */
function decadesFromOne({ expressions, latents, actions }: Model): number {
  let decades = 0;
  const see = (value: Rational | undefined) => {
    if (!value || value.n === 0n) return;
    const { mantissa, exponent } = toScaledNumber(value);
    decades = Math.max(decades, Math.abs(Math.log10(Math.abs(mantissa)) + exponent * Math.log10(2)));
  };
  for (let id = 0; id < expressions.size; id++) see(expressions.constantValue(id));
  for (const { domain } of [...latents, ...actions]) if (domain.kind === 'interval') see(domain.high.sub(domain.low));
  return decades;
}
