import { toNumber } from '../math/rational.js';
import { Op, variableKey, type ExpressionGraph, type NodeId, type Variable } from './expression-graph.js';

/** Scratch for laying out, by node. Kept, since a large model makes thousands of small programs. */
let registerOf = new Int32Array(0);

/**
 * Some expressions, laid out to be evaluated many times in plain doubles. It bounds no errors, so it serves simulation
 * and the search for points, never a verdict. Where an expression has no value, the result is NaN.
 */
export class Program {
  private readonly registers: Float64Array;
  /** Four numbers a step: the operation, then the registers of its result and operands. */
  private readonly steps: Int32Array;
  /** Pairs of a register and the position of its value in the input. */
  private readonly loads: number[] = [];
  private readonly results: Int32Array;

  /** `inputs` gives the order of the values passed to `run`, and must cover every variable of the roots. */
  constructor(graph: ExpressionGraph, roots: readonly NodeId[], inputs: readonly Variable[]) {
    const nodes = graph.reachableFrom(roots);
    if (registerOf.length < graph.size) registerOf = new Int32Array(2 * graph.size);
    const positionOf = new Map(inputs.map((variable, position) => [variableKey(variable), position]));
    const steps: number[] = [];
    this.registers = new Float64Array(nodes.length);
    nodes.forEach((id, register) => {
      registerOf[id] = register;
      const constant = graph.constantValue(id);
      const variable = graph.variableAt(id);
      if (variable) this.loads.push(register, positionOf.get(variableKey(variable))!);
      else if (graph.isLeaf(id)) this.registers[register] = constant ? toNumber(constant) : Math.PI;
      else steps.push(graph.op(id), register, registerOf[graph.left(id)], registerOf[graph.right(id)]);
    });
    this.steps = Int32Array.from(steps);
    this.results = Int32Array.from(roots, (id) => registerOf[id]);
  }

  /** The operations in one run. */
  get size(): number {
    return this.registers.length;
  }

  run(input: ArrayLike<number>, output: Float64Array = new Float64Array(this.results.length)): Float64Array {
    const { registers, steps, loads, results } = this;
    for (let i = 0; i < loads.length; i += 2) registers[loads[i]] = input[loads[i + 1]];
    for (let i = 0; i < steps.length; i += 4) {
      registers[steps[i + 1]] = operate(steps[i], registers[steps[i + 2]], registers[steps[i + 3]]);
    }
    for (let i = 0; i < results.length; i++) output[i] = registers[results[i]];
    return output;
  }
}

export function operate(op: number, a: number, b: number): number {
  switch (op) {
    case Op.add:
      return a + b;
    case Op.multiply:
      return a * b;
    case Op.divide:
      return a / b;
    case Op.power:
      return b === 2 ? a * a : a ** b;
    case Op.gate:
      return a > 0 ? b : a <= 0 ? 0 : NaN;
    case Op.negate:
      return -a;
    case Op.sin:
      return Math.sin(a);
    case Op.cos:
      return Math.cos(a);
    case Op.exp:
      return Math.exp(a);
    case Op.log:
      return Math.log(a);
    case Op.sqrt:
      return Math.sqrt(a);
    case Op.tanh:
      return Math.tanh(a);
    case Op.sigmoid:
      return 1 / (1 + Math.exp(-a));
    default:
      return Math.max(a, 0) + Math.log1p(Math.exp(-Math.abs(a)));
  }
}
