import type { Variable } from '../../model/expression-graph.js';
import { DEFAULT_NOISE, type Expression, type Model } from '../../model/model.js';
import type { Binding } from '../binding.js';
import { Problem } from '../problem.js';
import { ofKind, type Statement, type StatementOf, type Target } from '../syntax/tree.js';
import { resolveClaim } from './claims.js';
import { resolveConstraints } from './constraints.js';
import type { Context } from './context.js';
import { resolveDeclarations } from './declarations.js';
import { resolveArrows, resolveGraph } from './edges.js';
import { Evaluator } from './evaluator.js';
import { resolveFactors } from './factors.js';
import { resolveGenerator, resolveTolerance } from './generator.js';
import { loadBehind } from './header-row.js';
import { resolveMechanism, resolveObservationNoise } from './mechanisms.js';
import { TOP } from './scope.js';
import { variablesOf } from './targets.js';
import { boxOf, compareIndices, itemsOf, type Value } from './values.js';

export interface Resolved {
  readonly model: Model;
  /** The value of each latent, action, `param` and `let` that has one as a whole. */
  readonly values: ReadonlyMap<Binding, Value>;
  readonly namedInFiles: Context['namedInFiles'];
  /** What a name in a list stands for, in a statement without loops or errors. */
  readonly variablesOf: (target: Target) => Variable[];
  /** The factors that a name declares, each with its latents in the order written. */
  readonly membersOf: (factor: Binding) => { name: string; latents: number[] }[];
}

/** A statement with an error is left out, and the rest make the model. */
export function resolveModel(context: Context, statements: readonly Statement[]): Resolved {
  const evaluator = new Evaluator(context);
  const sound = statements.filter((statement) => !context.names.faulty.has(statement));
  const each = <Kind extends Statement['kind'], Result>(
    kinds: Kind[],
    resolve: (statement: StatementOf<Kind>) => Result | Result[],
  ) => ofKind(sound, ...kinds).flatMap((statement) => context.attempt(statement, () => resolve(statement)) ?? []);
  const given = new Set<string>();
  const once = (name: string, statement: Statement) => {
    if (given.has(name)) throw new Problem('duplicate-definition', `'${name}' is given twice. Keep one.`, statement);
    given.add(name);
  };

  for (const load of ofKind(sound, 'graph').flatMap(({ value }) => loadBehind(value) ?? []))
    context.graphLoads.add(load);
  const declared = resolveDeclarations(evaluator, ofKind(statements, 'latent', 'action'));
  if (ofKind(statements, 'broken').some(({ keyword }) => keyword === 'latent' || keyword === 'action'))
    declared.complete = false;

  const values = new Map(evaluator.variables);
  for (const binding of context.names.globals.filter(({ kind }) => kind === 'param' || kind === 'let')) {
    const elements = evaluator.definitions.all(binding);
    const shape = boxOf(elements.map(({ element }) => element.indices));
    if (shape?.length === 0) values.set(binding, elements[0].value);
    else if (shape && elements.every(({ value }) => typeof value === 'number')) {
      elements.sort((a, b) => compareIndices(a.element.indices, b.element.indices));
      values.set(binding, { shape, items: elements.flatMap(({ value }) => itemsOf(value)) });
    }
  }

  const edges = each(['edge', 'graph'], (statement) => {
    if (statement.kind === 'edge') return resolveArrows(evaluator, statement);
    once(`graph ${statement.of}`, statement);
    return resolveGraph(evaluator, statement, declared);
  });

  const mechanisms = { next: new Map<number, Expression>(), noise: new Map<number, Expression>() };
  const [observationNoise = DEFAULT_NOISE] = each(['next', 'noise'], (statement) => {
    if (statement.targets.length > 0) {
      resolveMechanism(evaluator, statement, declared.latents, mechanisms[statement.kind]);
      return [];
    }
    once('noise observe', statement);
    return [resolveObservationNoise(evaluator, statement)];
  });

  const [tolerance] = each(['tolerance'], (statement) => {
    once('tolerance', statement);
    return resolveTolerance(evaluator, statement);
  });

  const model: Model = {
    expressions: context.graph,
    latents: declared.latents.map((latent, index) => ({
      ...latent,
      mean: mechanisms.next.get(index),
      noise: mechanisms.noise.get(index),
    })),
    actions: declared.actions,
    regimes: declared.regimes,
    factors: resolveFactors(evaluator, declared.latents),
    edges,
    generator: resolveGenerator(evaluator, ofKind(sound, 'observe')),
    observationNoise,
    tolerance,
    constraints: each(['where'], (statement) => resolveConstraints(evaluator, statement)),
    claims: each(['identified', 'independent', 'identifiable'], (statement) =>
      resolveClaim(evaluator, statement, declared.latents.length),
    ),
  };
  return {
    model,
    values,
    namedInFiles: context.namedInFiles,
    variablesOf: (target) => variablesOf(evaluator, target, TOP, 'A latent or an action is needed'),
    membersOf: (factor) =>
      evaluator.definitions.all(factor).map(({ element, value }) => ({
        name: element.name(),
        latents: itemsOf(value).map((item) => context.graph.variableAt(item)!.index),
      })),
  };
}
