import { sizeOf } from '../../math/totals.js';
import { formatRational, ONE, rational, toNumber, ZERO, type Rational } from '../../math/rational.js';
import type { Action, Domain, Regime } from '../../model/model.js';
import type { Binding } from '../binding.js';
import { LIMITS } from '../limits.js';
import { elementName } from '../names.js';
import { count, error, Problem, quote, spanOf } from '../problem.js';
import type { DomainSyntax, StatementOf, Target } from '../syntax/tree.js';
import { constantOf } from './constants.js';
import type { Evaluator } from './evaluator.js';
import { TOP } from './scope.js';
import { allIndices, itemsOf, range, valueOf, type Value } from './values.js';

export interface Declarations {
  readonly latents: Action[];
  readonly actions: Action[];
  readonly regimes: Regime[];
  /** False where an error has cost the model latents or actions, so that sizes cannot be compared with it. */
  complete: boolean;
}

const REAL: Domain = { kind: 'real' };

/** Reads `latent` and `action`, and tells the evaluator their values. */
export function resolveDeclarations(
  evaluator: Evaluator,
  statements: readonly StatementOf<'latent' | 'action'>[],
): Declarations {
  const { context } = evaluator;
  const result: Declarations = { latents: [], actions: [], regimes: [], complete: true };
  const values = new Map<Binding, Value>();
  const taken = new Set<string>();
  for (const statement of statements) {
    const { kind, domain: syntax } = statement;
    const declared = kind === 'latent' ? result.latents : result.actions;
    const first = declared.length;
    const isFaulty = context.names.faulty.has(statement);
    const domain = (syntax && !isFaulty && context.attempt(syntax, () => readDomain(evaluator, syntax, kind))) || REAL;
    for (const target of statement.names) {
      const { binding, text } = target.name;
      if (!binding) continue;
      const shape =
        isFaulty && target.indices.length > 0
          ? undefined
          : context.attempt(target, () => readShape(evaluator, target, kind, declared.length));
      result.complete &&= shape !== undefined;
      if (!shape) continue;
      const nodes = allIndices(shape).map((indices) => {
        const name = elementName(text, indices);
        if (taken.has(name))
          context.report(error('duplicate-name', `${quote(name)} is declared twice. Rename one.`, target));
        taken.add(name);
        return context.graph.variable(kind, declared.push({ name, domain, span: spanOf(target.name) }) - 1);
      });
      values.set(binding, valueOf(shape, nodes));
    }
    if (syntax?.kind === 'onehot' && domain !== REAL && declared.length > first) {
      const name = statement.names.map((target) => target.name.text).join(', ');
      result.regimes.push({
        name,
        actions: range(first, declared.length - 1),
        control: syntax.control,
        span: spanOf(statement),
      });
    }
  }
  evaluator.variables = values;
  return result;
}

/** The sizes after a name that is being declared. */
export function readSizes(evaluator: Evaluator, target: Target, kind: string): number[] {
  return target.indices.map((index) => {
    if (index.kind === 'range') {
      throw new Problem(
        'bad-index',
        `A declaration gives a size, not a range: '${kind} z[3]' has z[1] to z[3].`,
        index,
      );
    }
    const size = evaluator.whole(index, TOP);
    if (size < 1) throw new Problem('bad-index', `A size starts at 1, but this one is ${size}.`, index);
    return size;
  });
}

function readShape(evaluator: Evaluator, target: Target, kind: string, before: number): number[] {
  const shape = readSizes(evaluator, target, kind);
  if (before + sizeOf(shape) <= LIMITS.variables) return shape;
  throw new Problem('too-large', `A model may have at most ${count(LIMITS.variables, kind)}.`, target);
}

function readDomain(evaluator: Evaluator, syntax: DomainSyntax, kind: 'latent' | 'action'): Domain {
  if (syntax.kind === 'interval') {
    const [low, high] = [evaluator.constant(syntax.low, TOP), evaluator.constant(syntax.high, TOP)];
    if (low.compare(high) >= 0) {
      const message = `The interval from ${formatRational(low)} to ${formatRational(high)} is empty. Put the smaller end first.`;
      throw new Problem('bad-domain', message, syntax);
    }
    const width = toNumber(high) - toNumber(low);
    if (width > 0 && width < Infinity) return { kind: 'interval', low, high };
    throw new Problem(
      'bad-domain',
      'This interval is too narrow or too wide to draw numbers from. Rescale it.',
      syntax,
    );
  }
  if (kind === 'latent') {
    throw new Problem(
      'bad-domain',
      "Latents are continuous. Give an interval such as 'in (0, 1)', or make this an action.",
      syntax,
    );
  }
  if (syntax.kind === 'onehot') return { kind: 'finite', values: [ZERO, ONE] };
  const values = new Map<string, Rational>();
  const checkCount = (more: number) => {
    if (values.size + more > LIMITS.levels)
      throw new Problem('too-large', `A set may have at most ${count(LIMITS.levels, 'value')}.`, syntax);
  };
  for (const entry of syntax.values) {
    let more: Rational[];
    if (entry.kind !== 'range') {
      more = itemsOf(evaluator.value(entry, TOP)).map((item) => constantOf(evaluator.context, item, entry));
    } else {
      if (!entry.from || !entry.to) throw new Problem('bad-domain', 'This range needs both ends, as in 0..3.', entry);
      const [from, to] = [evaluator.whole(entry.from, TOP), evaluator.whole(entry.to, TOP)];
      checkCount(to - from + 1);
      more = range(from, to).map((value) => rational(value));
    }
    checkCount(more.length);
    for (const value of more) values.set(value.toFraction(), value);
  }
  if (values.size === 0) throw new Problem('bad-domain', 'This set is empty. Give it values, as in {0, 1}.', syntax);
  return { kind: 'finite', values: [...values.values()] };
}
