import type { BoundedVector, Network } from '../../../model/network.js';
import { Partials } from './partials.js';
import { sizeOf, type Source, type Step, type Tensor } from './tensor.js';
import { errorsOf, zeros, type Jet } from './vector.js';

/** How many numbers the derivatives of one tensor may hold. Longer requests are answered in parts. */
const MAX_JET_SIZE = 2 ** 23;

/** The network whose output is this tensor. */
export function networkOf(output: Tensor, inputSize: number): Network {
  const steps = stepsInOrder(output.source);
  const lastUse = new Map(steps.flatMap((step) => step.inputs.map((input) => [input, step] as const)));
  const widest = steps.reduce((size, step) => Math.max(size, step.size), 1);

  const derivatives: Network['derivatives'] = (point, requested, spend = () => {}): BoundedVector[] => {
    const partials = new Partials(requested);
    if (requested.length > 1 && partials.lists.length * widest > MAX_JET_SIZE) {
      const half = requested.length >>> 1;
      return [requested.slice(0, half), requested.slice(half)].flatMap((part) => derivatives(point, part, spend));
    }
    const jets = new Map<Source, Jet>();
    const jetOf = (source: Source) => ('constant' in source ? [source.constant] : jets.get(source)!);
    for (const step of steps) {
      jets.set(step, step.run(step.inputs.map(jetOf), { point, partials, spend }));
      for (const input of step.inputs) if (lastUse.get(input) === step) jets.delete(input);
    }
    return requested.map((list) => {
      const vector = jetOf(output.source)[partials.positionOf(list)];
      if (vector) return { values: vector.values.slice(), errors: errorsOf(vector) };
      const { values, variances } = zeros(sizeOf(output.shape));
      return { values, errors: variances };
    });
  };
  return { inputSize, outputShape: output.shape, piecewise: steps.some((step) => step.piecewise), derivatives };
}

function stepsInOrder(output: Source): Step[] {
  const done = new Set<Step>();
  const isWaiting = (source: Source): source is Step => 'run' in source && !done.has(source);
  for (const stack = [output].filter(isWaiting); stack.length > 0;) {
    const waiting = stack.at(-1)!.inputs.find(isWaiting);
    if (waiting) stack.push(waiting);
    else done.add(stack.pop()!);
  }
  return [...done];
}
