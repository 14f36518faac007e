import { BatchOp, batchSteps, type BatchSteps } from './batch-steps.js';
import { Op, type ExpressionGraph, type NodeId, type Variable } from './expression-graph.js';
import { operate } from './program.js';

/** Points that take each step together, which spreads the cost of deciding what the step is. */
const LANES = 64;

/** A `Program` for many points at once, several times quicker for each. */
export class BatchProgram {
  private readonly plan: BatchSteps;
  private readonly registers: Float64Array;
  /** One row of lanes for each output. */
  private readonly results: Float32Array;

  constructor(
    graph: ExpressionGraph,
    private readonly roots: readonly NodeId[],
    private readonly inputs: readonly Variable[],
  ) {
    this.plan = batchSteps(graph, roots, inputs);
    this.registers = new Float64Array(this.plan.registers * LANES);
    this.results = new Float32Array(roots.length * LANES);
  }

  /** [points, inputs] to [points, roots]. A point's result does not depend on the other points. */
  run(input: Float32Array, points = input.length / this.inputs.length): Float32Array {
    const width = this.roots.length;
    const output = new Float32Array(points * width);
    for (let first = 0; first < points; first += LANES) {
      const lanes = Math.min(LANES, points - first);
      this.runLanes(input.subarray(first * this.inputs.length), lanes);
      transpose(this.results, width, lanes, output.subarray(first * width));
    }
    return output;
  }

  private runLanes(input: Float32Array, lanes: number): void {
    const { registers, results, plan } = this;
    const { steps } = plan;
    for (let at = 0; at < steps.length; at += 4) {
      const op = steps[at];
      const to = steps[at + 1] * LANES;
      const first = steps[at + 2];
      const second = steps[at + 3];
      if (op === BatchOp.combine) combine(registers, lanes, to, plan, first, second);
      else if (op === Op.multiply) multiply(registers, lanes, to, first * LANES, second * LANES);
      else if (op === Op.gate) gate(registers, lanes, to, first * LANES, second * LANES);
      else if (op === Op.power) power(registers, lanes, to, first * LANES, second);
      else if (op === Op.sin) sine(registers, lanes, to, first * LANES);
      else if (op === BatchOp.store) store(registers, lanes, to, results, first * LANES);
      else if (op === BatchOp.load) load(registers, lanes, to, input, first, this.inputs.length);
      else other(registers, lanes, to, first * LANES, second * LANES, op);
    }
  }
}

/** Up to four terms a pass, so that the running sum is seldom written. */
// prettier-ignore
function combine(r: Float64Array, lanes: number, to: number, { terms, weights }: BatchSteps, k: number, end: number): void {
  const offset = weights[k++];
  if (end - k >= 2) {
    const a = terms[k] * LANES, b = terms[k + 1] * LANES, u = weights[k], v = weights[k + 1];
    for (let i = 0; i < lanes; i++) r[(to + i) | 0] = offset + u * r[(a + i) | 0] + v * r[(b + i) | 0];
    k += 2;
  } else for (let i = 0; i < lanes; i++) r[(to + i) | 0] = offset;
  for (; k + 4 <= end; k += 4) {
    const a = terms[k] * LANES, b = terms[k + 1] * LANES, c = terms[k + 2] * LANES, d = terms[k + 3] * LANES;
    const u = weights[k], v = weights[k + 1], w = weights[k + 2], x = weights[k + 3];
    for (let i = 0; i < lanes; i++) {
      r[(to + i) | 0] += u * r[(a + i) | 0] + v * r[(b + i) | 0] + (w * r[(c + i) | 0] + x * r[(d + i) | 0]);
    }
  }
  for (; k < end; k++) {
    const a = terms[k] * LANES, u = weights[k];
    for (let i = 0; i < lanes; i++) r[(to + i) | 0] += u * r[(a + i) | 0];
  }
}

function multiply(r: Float64Array, lanes: number, to: number, a: number, b: number): void {
  for (let i = 0; i < lanes; i++) r[(to + i) | 0] = r[(a + i) | 0] * r[(b + i) | 0];
}

function gate(r: Float64Array, lanes: number, to: number, a: number, b: number): void {
  for (let i = 0; i < lanes; i++) {
    const condition = r[(a + i) | 0];
    // A product, since a branch on the sign would be mispredicted half the time. It fails only for NaN and infinity.
    const product = Number(condition > 0) * r[(b + i) | 0] + 0 * condition;
    r[(to + i) | 0] = product === product ? product : operate(Op.gate, condition, r[b + i]);
  }
}

/** By squaring, which is many times quicker than `**`. */
function power(r: Float64Array, lanes: number, to: number, base: number, exponent: number): void {
  for (let bit = 30 - Math.clz32(exponent), from = base; bit >= 0; bit--, from = to) {
    multiply(r, lanes, to, from, from);
    if ((exponent >> bit) & 1) multiply(r, lanes, to, to, base);
  }
}

/** π in two parts, the first so short that its whole multiples are exact. */
const [PI_HIGH, PI_LOW] = [3.1415926534682512, 1.2154201013012384e-10];

/** By its series after taking off whole half turns: good to 1e-13, and several times quicker than `Math.sin`. */
// prettier-ignore
function sine(r: Float64Array, lanes: number, to: number, from: number): void {
  for (let i = 0; i < lanes; i++) {
    const angle = r[(from + i) | 0];
    const turns = Math.floor(angle * (1 / Math.PI) + 0.5);
    const x = angle - turns * PI_HIGH - turns * PI_LOW, y = x * x;
    const tail = 1 / 362880 - y * (1 / 39916800 - y * (1 / 6227020800 - y * (1 / 1307674368000 - y * (1 / 355687428096000))));
    const value = x - x * y * (1 / 6 - y * (1 / 120 - y * (1 / 5040 - y * tail)));
    r[(to + i) | 0] = Math.abs(turns) < 1e6 ? value * (1 - 2 * (turns & 1)) : Math.sin(angle);
  }
}

function other(r: Float64Array, lanes: number, to: number, a: number, b: number, op: number): void {
  for (let i = 0; i < lanes; i++) r[to + i] = operate(op, r[a + i], r[b + i]);
}

function load(r: Float64Array, lanes: number, to: number, input: Float32Array, position: number, width: number): void {
  for (let i = 0; i < lanes; i++) r[to + i] = input[i * width + position];
}

function store(r: Float64Array, lanes: number, from: number, results: Float32Array, to: number): void {
  for (let i = 0; i < lanes; i++) results[(to + i) | 0] = r[(from + i) | 0];
}

/** A few outputs at a time, so that what is read stays in the nearest cache. */
function transpose(results: Float32Array, width: number, lanes: number, output: Float32Array): void {
  for (let first = 0; first < width; first += 64) {
    const end = Math.min(width, first + 64);
    for (let lane = 0; lane < lanes; lane++) {
      for (let k = first, at = first * LANES + lane, row = lane * width; k < end; k++, at = (at + LANES) | 0) {
        output[(row + k) | 0] = results[at];
      }
    }
  }
}
