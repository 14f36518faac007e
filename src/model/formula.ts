import { formatRational } from '../math/rational.js';
import { Op, type NodeId, type Variable } from './expression-graph.js';
import type { Model } from './model.js';
import { declarationOf } from './sampling.js';

const LONGEST = 160;
const [SUM, PRODUCT, POWER, ATOM] = [0, 1, 2, 3];
const NAMES = Object.fromEntries(Object.entries(Op).map(([name, op]) => [op, name]));

type Printed = readonly [text: string, precedence: number];

export function variableName(model: Model, variable: Variable): string {
  const { name } = declarationOf(model, variable);
  return variable.lag === 1 ? name : `lag(${name}, ${variable.lag})`;
}

/** The expression in the user's names and the syntax of mathjs, or `undefined` if it is too long to help a reader. */
export function formulaOf(model: Model, root: NodeId): string | undefined {
  const graph = model.expressions;
  const printed = new Map<NodeId, Printed>();
  const operand = (id: NodeId, least: number) => {
    const [text, precedence] = printed.get(id)!;
    return precedence < least ? `(${text})` : text;
  };
  const print = (id: NodeId): Printed => {
    const [a, b, constant, variable] = [graph.left(id), graph.right(id), graph.constantValue(id), graph.variableAt(id)];
    if (constant) return [formatRational(constant), /[-/]/.test(formatRational(constant)) ? PRODUCT : ATOM];
    if (variable) return [variableName(model, variable), ATOM];
    switch (graph.op(id)) {
      case Op.pi:
        return ['pi', ATOM];
      case Op.add:
        return [`${operand(a, SUM)} + ${operand(b, SUM)}`.replace(' + -', ' - '), SUM];
      case Op.negate:
        return [`-${operand(a, POWER)}`, PRODUCT];
      case Op.multiply: {
        const [first, second] = graph.constantValue(b) ? [b, a] : [a, b];
        return [
          `${operand(first, PRODUCT)} * ${operand(second, graph.op(second) === Op.multiply ? PRODUCT : POWER)}`,
          PRODUCT,
        ];
      }
      case Op.divide:
        return [`${operand(a, PRODUCT)} / ${operand(b, POWER)}`, PRODUCT];
      case Op.power:
        return [`${operand(a, ATOM)}^${operand(b, ATOM)}`, POWER];
      case Op.gate:
        return [`(${operand(a, SUM)} > 0 ? ${operand(b, SUM)} : 0)`, ATOM];
      default:
        return [`${NAMES[graph.op(id)]}(${operand(a, SUM)})`, ATOM];
    }
  };
  for (const id of graph.reachableFrom([root])) {
    printed.set(id, print(id));
    if (printed.get(id)![0].length > LONGEST) return undefined;
  }
  return printed.get(root)![0];
}
