import { toNumber } from '../../math/rational.js';
import { sizeOf } from '../../math/totals.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { ExpressionGenerator, Generator, NetworkGenerator } from '../../model/model.js';
import { LIMITS } from '../limits.js';
import { elementName } from '../names.js';
import { count, error, Problem, quote, spanOf } from '../problem.js';
import type { Call, StatementOf } from '../syntax/tree.js';
import { Reads } from './context.js';
import { readSizes } from './declarations.js';
import type { Definition } from './definitions.js';
import type { Evaluator } from './evaluator.js';
import { checkArguments, pathOf } from './functions.js';
import { TOP } from './scope.js';
import { allIndices, boxOf, compareIndices, isLine, itemsOf, shapeOf } from './values.js';

type Observe = StatementOf<'param' | 'let' | 'observe'>;

interface Coordinate {
  readonly indices: readonly number[];
  readonly node: NodeId;
}

export function resolveGenerator(evaluator: Evaluator, statements: readonly Observe[]): Generator | undefined {
  const { context } = evaluator;
  const network = statements.find(
    ({ value }) => value.kind === 'call' && value.callee.text === 'onnx' && !value.callee.binding,
  );
  if (!network) return fromExpressions(evaluator, statements);
  for (const other of statements.filter((statement) => statement !== network)) {
    const message = "A model with onnx(...) has no other 'observe'. Export one network that gives all outputs.";
    context.report(error('bad-network', message, other));
  }
  return context.attempt(network, () => fromNetwork(evaluator, network));
}

export function resolveTolerance(evaluator: Evaluator, { value }: StatementOf<'tolerance'>): number {
  const fraction = toNumber(evaluator.constant(value, TOP));
  if (fraction >= 0 && fraction < 1) return fraction;
  const message = `A tolerance is a fraction from 0 to below 1, such as 0.05, but this one is ${fraction}.`;
  throw new Problem('bad-tolerance', message, value);
}

function fromNetwork(evaluator: Evaluator, { target, loops, value }: Observe): NetworkGenerator {
  const { context } = evaluator;
  const call = value as Call;
  if (loops.length > 0) {
    throw new Problem(
      'bad-network',
      "A network gives all outputs at once. Leave out the indices and the 'for'.",
      target,
    );
  }
  checkArguments(call);
  const path = pathOf(call);
  const inputs = call.operands.slice(1).flatMap((operand) =>
    itemsOf(evaluator.value(operand, TOP)).map((item) => {
      const variable = context.graph.variableAt(item);
      if (variable?.kind === 'latent' && variable.lag === 1) return variable.index;
      throw new Problem(
        'bad-network',
        `A network's inputs are plain latents, but ${context.source(operand)} is not.`,
        operand,
      );
    }),
  );
  const given = spanOf(call.operands[1], call.operands.at(-1));
  if (new Set(inputs).size < inputs.length)
    throw new Problem('bad-network', 'A latent feeds the network twice. List each once.', given);
  const network = context.open(call.operands[0], (files) => files.network(path));
  if (network.inputSize !== inputs.length) {
    const message = `${quote(path)} takes ${count(network.inputSize, 'input')}, but is given ${count(inputs.length, 'latent')}.`;
    throw new Problem('shape-mismatch', message, given);
  }
  const name = target.name.text;
  const shape = target.indices.length > 0 ? readSizes(evaluator, target, 'observe') : network.outputShape;
  if (sizeOf(shape) !== sizeOf(network.outputShape)) {
    const message = `${quote(path)} gives ${count(sizeOf(network.outputShape), 'output')}, but these sizes make ${sizeOf(shape)}.`;
    throw new Problem('shape-mismatch', message, target);
  }
  if (sizeOf(shape) > LIMITS.outputs) throw tooManyOutputs(target);
  const outputNames = allIndices(shape).map((indices) => elementName(name, indices));
  return { kind: 'network', network, inputs, outputNames, arrays: [{ name, shape, span: spanOf(target.name) }] };
}

/** Statements in a row that define one name make one array, ordered by index. */
function fromExpressions(evaluator: Evaluator, statements: readonly Observe[]): ExpressionGenerator | undefined {
  const coordinates = coordinatesByStatement(evaluator, statements);
  const runs: { first: Observe; parts: Coordinate[][] }[] = [];
  for (const statement of statements) {
    const part = coordinates.get(statement);
    if (!part?.length) continue;
    if (runs.at(-1)?.first.target.name.binding === statement.target.name.binding) runs.at(-1)!.parts.push(part);
    else runs.push({ first: statement, parts: [part] });
  }
  const outputs: NodeId[] = [];
  const outputNames: string[] = [];
  const arrays = runs.map(({ first: { target }, parts }) => {
    const all = parts.flat().sort((a, b) => compareIndices(a.indices, b.indices));
    for (const { indices, node } of all) {
      outputs.push(node);
      outputNames.push(elementName(target.name.text, indices));
    }
    const shape = boxOf(all.map(({ indices }) => indices)) ?? [all.length];
    return { name: target.name.text, shape, span: spanOf(target.name) };
  });
  return outputs.length === 0 ? undefined : { kind: 'expressions', outputs, outputNames, arrays };
}

function coordinatesByStatement(
  evaluator: Evaluator,
  statements: readonly Observe[],
): Map<Definition, Coordinate[] | undefined> {
  const { context } = evaluator;
  const result = new Map<Definition, Coordinate[] | undefined>(statements.map((statement) => [statement, []]));
  let total = 0;
  for (const binding of new Set(statements.map(({ target }) => target.name.binding!))) {
    for (const { element, value } of evaluator.definitions.all(binding)) {
      const statement = element.statement as Observe;
      const list = result.get(statement);
      const checked =
        list &&
        context.attempt(statement, () => {
          const items = itemsOf(value);
          if (total + items.length > LIMITS.outputs) throw tooManyOutputs(statement.target);
          total += items.length;
          context.dotProducts.warnIfSpread(items, statement);
          const inner = allIndices(isLine(shapeOf(value)) ? [items.length] : shapeOf(value));
          items.forEach((node, position) => {
            checkReads(context.reads(node), statement);
            list.push({ indices: [...element.indices, ...inner[position]], node });
          });
          return list;
        });
      result.set(statement, checked);
    }
  }
  return result;
}

function checkReads(reads: number, { value }: Observe): void {
  if (reads & Reads.action) {
    const message =
      'An observation depends on latents only, but this one reads an action. Let the action act on a latent.';
    throw new Problem('wrong-kind', message, value);
  }
  if (reads & Reads.lag) {
    throw new Problem(
      'bad-lag',
      "An observation shows the latents of its own step. lag(...) belongs in 'next' and 'noise'.",
      value,
    );
  }
}

function tooManyOutputs(at: Observe['target']): Problem {
  return new Problem('too-large', `A model may observe at most ${count(LIMITS.outputs, 'value')}.`, at);
}
