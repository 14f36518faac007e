import type { Rational } from '../../math/rational.js';
import { Op, type NodeId } from '../../model/expression-graph.js';
import { FUNCTIONS, type FunctionName } from '../builtin-names.js';
import { LIMITS } from '../limits.js';
import { ALREADY_REPORTED, count, Problem, quote } from '../problem.js';
import type { Call } from '../syntax/tree.js';
import { applyOperator, elementwise, mapItems } from './arithmetic.js';
import { constantOf } from './constants.js';
import type { Context } from './context.js';
import type { Evaluator } from './evaluator.js';
import { warnOfHeader } from './header-row.js';
import { loadedTensor } from './labels.js';
import { randomLayer, randomMatrix } from './random-weights.js';
import { lookUp, type Scope } from './scope.js';
import { itemsOf, transpose, type Value } from './values.js';

export function call(evaluator: Evaluator, node: Call, scope: Scope): Value {
  if (node.callee.binding) return callDefined(evaluator, node, scope);
  const { context } = evaluator;
  const { graph } = context;
  const name = checkArguments(node);
  const operand = (position: number) => evaluator.value(node.operands[position], scope);
  const each = (change: (item: NodeId) => NodeId) => mapItems(context, operand(0), node, change);
  const pairs = (combine: (a: NodeId, b: NodeId) => NodeId) =>
    elementwise(context, operand(0), operand(1), node, combine);
  const constant = (item: NodeId): Rational => constantOf(context, item, node);
  switch (name) {
    case 'sum':
      if (node.loops.length > 0) return sumOverLoops(evaluator, node, scope);
      return context.sum(itemsOf(operand(0)), node);
    case 'min':
    case 'max':
      return extreme(evaluator, name, node, scope);
    case 'log':
      if (node.operands.length === 1) return each((item) => graph.apply('log', item));
      return pairs((item, base) => graph.divide(graph.apply('log', item), graph.apply('log', base)));
    case 'leaky_relu':
      return pairs((item, slope) => graph.leakyRelu(item, slope));
    case 'transpose':
      return transpose(operand(0), node);
    case 'lag':
      return lag(evaluator, node, scope);
    case 'random_matrix':
      return randomMatrix(evaluator, node, scope);
    case 'random_layer':
      return randomLayer(evaluator, node, scope);
    case 'nonzero':
      return each((item) => (constant(item).n === 0n ? graph.zero : graph.one));
    case 'floor':
    case 'ceil':
      return each((item) => graph.constant(constant(item)[name]()));
    case 'mod':
      return pairs((a, b) =>
        graph.subtract(a, graph.multiply(b, graph.constant(constant(graph.divide(a, b)).floor()))),
      );
    case 'load': {
      const matrix = remembered(evaluator, `load ${pathOf(node)}`, () => load(context, node));
      warnOfHeader(context, matrix, node);
      return matrix;
    }
    case 'onnx':
      throw new Problem(
        'bad-network',
        `A network is a whole generator. Write it alone: observe x = ${FUNCTIONS.onnx.usage}.`,
        node,
      );
    default:
      return each((item) => graph.apply(name, item));
  }
}

export function checkArguments({ callee, operands, loops }: Call): FunctionName {
  const name = callee.text as FunctionName;
  const { usage, least, most } = FUNCTIONS[name];
  if (loops.length > 0 && !['sum', 'min', 'max'].includes(name)) {
    throw new Problem('wrong-arguments', "Only sum, min and max take a 'for'. Close the bracket before it.", loops[0]);
  }
  if (operands.length >= least && operands.length <= (loops.length > 0 ? 1 : most)) return name;
  throw new Problem(
    'wrong-arguments',
    `'${name}' is given ${count(operands.length, 'argument')}. Call it as ${usage}.`,
    callee,
  );
}

export function pathOf({ callee, operands: [path] }: Call): string {
  if (path.kind === 'string') return path.text;
  const { usage } = FUNCTIONS[callee.text as FunctionName];
  throw new Problem('wrong-arguments', `Expected a path in quotes, as in ${usage}.`, path);
}

function callDefined(evaluator: Evaluator, node: Call, outer: Scope): Value {
  const { callee, operands, loops } = node;
  const binding = callee.binding!;
  const [definition] = binding.statements;
  if (definition.kind !== 'let' || evaluator.context.names.faulty.has(definition)) throw ALREADY_REPORTED;
  const parameters = definition.parameters!;
  if (operands.length !== parameters.length || loops.length > 0) {
    const usage = `${callee.text}(${parameters.map(({ text }) => text).join(', ')})`;
    throw new Problem(
      'wrong-arguments',
      `${quote(callee.text)} takes ${count(parameters.length, 'argument')}. Call it as ${usage}.`,
      callee,
    );
  }
  if (lookUp(outer, binding)) {
    const message = `${quote(callee.text)} calls itself, so it would never end. Build each element of 'let h[i]' on the one before.`;
    throw new Problem('circular-definition', message, callee);
  }
  evaluator.foresight.checkCall(node);
  const values = operands.map((operand) => evaluator.value(operand, outer));
  evaluator.context.spend(STEPS_PER_CALL, callee);
  const key = values.every((value) => typeof value === 'number') && `${definition.start} ${values.join()}`;
  const { repeats } = outer;
  let scope: Scope = { binding, repeats, outer };
  parameters.forEach(({ binding }, position) => (scope = { binding, value: values[position], repeats, outer: scope }));
  const compute = () => evaluator.value(definition.value, scope);
  return key ? remembered(evaluator, key, compute) : compute();
}

function remembered({ calls }: Evaluator, key: string, compute: () => Value): Value {
  let result = calls.get(key);
  if (result === undefined) calls.set(key, (result = compute()));
  return result;
}

function load(context: Context, node: Call): Value {
  const path = pathOf(node);
  const matrix = context.open(node.operands[0], (files) => files.matrix(path));
  return loadedTensor(context, path, matrix, node);
}

const STEPS_PER_CALL = 15;

function sumOverLoops(evaluator: Evaluator, node: Call, outer: Scope): Value {
  const { context } = evaluator;
  const [term] = node.operands;
  const numbers: NodeId[] = [];
  let arrays: Value = context.graph.zero;
  evaluator.eachTurn(node.loops, outer, (scope) => {
    // Once the term is known to be a number, `G[i, j] * ...` need not be built where G is zero.
    const value =
      numbers.length > 0 && term.kind === 'chain' ? evaluator.chain(term, scope, true) : evaluator.value(term, scope);
    if (typeof value === 'number') numbers.push(value);
    else arrays = applyOperator(context, '+', arrays, value, node);
  });
  return applyOperator(context, '+', arrays, context.sum(numbers, node), node);
}

/** Of one array or a loop, the least or greatest entry; of several values, entry by entry, so `max(v, 0)` is relu. */
function extreme(evaluator: Evaluator, name: 'min' | 'max', node: Call, scope: Scope): Value {
  const { context } = evaluator;
  const choose = (a: NodeId, b: NodeId) => context.graph[name](a, b);
  if (node.operands.length > 1) {
    const values = node.operands.map((operand) => evaluator.value(operand, scope));
    return values.reduce((a, b) => elementwise(context, a, b, node, choose));
  }
  const items: NodeId[] = [];
  evaluator.eachTurn(node.loops, scope, (inner) => {
    const more = itemsOf(evaluator.value(node.operands[0], inner));
    context.spend(more.length, node);
    for (const item of more) items.push(item);
  });
  if (items.length === 0)
    throw new Problem('undefined-value', `'${name}' needs at least one value, but this has none.`, node);
  return items.reduce((a, b) => choose(a, b));
}

function lag(evaluator: Evaluator, { operands: [operand, steps] }: Call, scope: Scope): Value {
  const { context } = evaluator;
  const value = evaluator.value(operand, scope);
  const back = evaluator.whole(steps, scope);
  if (back < 1) {
    throw new Problem(
      'bad-lag',
      `A lag starts at 1, the step before, but this one is ${back}. The theory has no instantaneous effects.`,
      steps,
    );
  }
  if (back === 1) return value;
  const shifted = new Map<NodeId, NodeId>();
  for (const node of context.graph.reachableFrom(itemsOf(value))) {
    context.spend(10, operand);
    const variable = context.graph.variableAt(node);
    if (variable && variable.lag + back - 1 > LIMITS.lag)
      throw new Problem('too-large', `A lag may be at most ${LIMITS.lag}.`, steps);
    shifted.set(
      node,
      variable
        ? context.graph.variable(variable.kind, variable.index, variable.lag + back - 1)
        : rebuild(context, node, shifted),
    );
  }
  return mapItems(context, value, operand, (item) => shifted.get(item)!);
}

const OP_NAMES = Object.keys(Op) as (keyof typeof Op)[];

/** The same operation on the operands' replacements. */
function rebuild({ graph }: Context, node: NodeId, replacements: ReadonlyMap<NodeId, NodeId>): NodeId {
  const name = OP_NAMES[graph.op(node)];
  if (name === 'constant' || name === 'pi' || name === 'variable') return node;
  const [a, b] = [replacements.get(graph.left(node))!, replacements.get(graph.right(node))!];
  if (name === 'add' || name === 'multiply' || name === 'divide' || name === 'power' || name === 'gate')
    return graph[name](a, b);
  return name === 'negate' ? graph.negate(a) : graph.apply(name, a);
}
